// The entries of a Matrix Market file, and the public readers.
#include <algorithm>
#include <cmath>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <symplan/matrix_market.hpp>

#include "src/io/assemble.hpp"
#include "src/io/fields.hpp"
#include "src/io/header.hpp"
#include "src/io/input_file.hpp"
#include "src/io/line_reader.hpp"
#include "src/io/mirror_check.hpp"

namespace symplan {
namespace io {
namespace {

using std::to_string;

std::string count_fault(const Header& header, const std::string& found) {
  return "wrong entry count: " + to_string(header.entries) + " declared, " + found + " found";
}

void expect_no_more_entries(LineReader& reader, const Header& header) {
  constexpr std::int64_t kMaxSurplusCounted = 1'000'000;  // The input may never end.
  if (!reader.next_data()) return;
  const std::int64_t line = reader.line();
  std::int64_t surplus = 1;
  while (surplus < kMaxSurplusCounted && reader.next_data()) ++surplus;
  const std::string bound = surplus == kMaxSurplusCounted ? "at least " : "";
  reader.fail_at(line, count_fault(header, bound + to_string(header.entries + surplus)));
}

// The declared count only caps the growth: memory follows the entries that have really come.
template <class Item>
void make_room(std::vector<Item>& items, const Header& header, const LineReader& reader) {
  constexpr std::int64_t kFirstCapacity = 1 << 20;
  try {
    items.reserve(std::min(header.entries, std::max(kFirstCapacity, 4 * std::ssize(items))));
  } catch (const std::bad_alloc&) {
    reader.fail("too large: out of memory after " + to_string(items.size()) + " of " +
                to_string(header.entries) + " entries");
  }
}

// Returns parse(fields) for each line of data, of which there must be as many as declared.
template <class Item, class Parse>
std::vector<Item> read_items(LineReader& reader, const Header& header, Parse parse) {
  std::vector<Item> items;
  while (std::ssize(items) < header.entries) {
    const auto line = reader.next_data();
    if (!line) reader.fail(count_fault(header, to_string(items.size())));
    if (items.size() == items.capacity()) make_room(items, header, reader);
    Fields fields(*line, reader);
    items.push_back(parse(fields));
    fields.expect_end();
  }
  expect_no_more_entries(reader, header);
  return items;
}

std::int32_t take_index(Fields& fields, const char* what, std::int64_t count,
                        const LineReader& reader) {
  const std::int64_t index = fields.integer(what);
  if (index < 1 || index > count)
    reader.fail(std::string(what) + " " + to_string(index) + " is out of range: " + what +
                "s run from 1 to " + to_string(count));
  return static_cast<std::int32_t>(index - 1);
}

double take_value(Fields& fields, Field field, const LineReader& reader) {
  if (field == Field::pattern) return 1;
  const double value = fields.real("value");
  if (field == Field::integer && std::trunc(value) != value)
    reader.fail("bad number: the value is not an integer; declare the matrix real");
  return value;
}

std::vector<Entry> read_coordinate_entries(LineReader& reader, const Header& header) {
  MirrorCheck mirrors(header.symmetry, reader);
  auto entries = read_items<Entry>(reader, header, [&](Fields& fields) {
    const Entry entry{take_index(fields, "row", header.rows, reader),
                      take_index(fields, "column", header.columns, reader),
                      take_value(fields, header.field, reader)};
    mirrors.add(entry);
    return entry;
  });
  mirrors.finish(entries);
  return entries;
}

std::vector<double> read_array_values(LineReader& reader, const Header& header) {
  return read_items<double>(
      reader, header, [&](Fields& fields) { return take_value(fields, header.field, reader); });
}

// An array lists its columns in order; with a symmetry, only their parts in the lower triangle.
std::vector<Entry> read_array_entries(LineReader& reader, const Header& header) {
  check_dense_size(header, reader);
  const std::vector<double> values = read_array_values(reader, header);
  std::vector<Entry> entries;
  entries.reserve(values.size());
  for (std::int32_t column = 0; column < header.columns; ++column) {
    const std::int32_t below = header.symmetry == Symmetry::skew ? column + 1 : column;
    const std::int32_t first = header.symmetry == Symmetry::general ? 0 : below;
    for (std::int32_t row = first; row < header.rows; ++row)
      entries.push_back({row, column, values[entries.size()]});
  }
  return entries;
}

SparseMatrix<double> read_body(LineReader& reader, const Header& header) {
  return assemble(header, header.format == Format::array ? read_array_entries(reader, header)
                                                         : read_coordinate_entries(reader, header));
}

SparseMatrix<double> read_sparse(Input input) {
  LineReader reader(std::move(input));
  const Header header = read_header(reader);
  return read_body(reader, header);
}

DenseMatrix read_dense(Input input) {
  LineReader reader(std::move(input));
  const Header header = read_header(reader);
  check_dense_size(header, reader);
  if (header.format == Format::array && header.symmetry == Symmetry::general)
    return {header.rows, header.columns, read_array_values(reader, header)};

  const SparseMatrix<double> sparse = read_body(reader, header);
  DenseMatrix dense{header.rows, header.columns, std::vector<double>(header.rows * header.columns)};
  const MatrixView<double> cells = dense.view();
  sparse.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    cells(row, column) = sparse.values()[entry];
  });
  return dense;
}

}  // namespace
}  // namespace io

SparseMatrix<double> read_matrix_market(const std::filesystem::path& path) {
  return io::read_sparse(io::open_input(path));
}

SparseMatrix<double> read_matrix_market(std::istream& stream, const std::string& name) {
  return io::read_sparse(io::open_input(stream, name));
}

DenseMatrix read_dense_matrix_market(const std::filesystem::path& path) {
  return io::read_dense(io::open_input(path));
}

DenseMatrix read_dense_matrix_market(std::istream& stream, const std::string& name) {
  return io::read_dense(io::open_input(stream, name));
}

}  // namespace symplan
