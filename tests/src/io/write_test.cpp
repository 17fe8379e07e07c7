// What the writers put into a file.
#include <bit>
#include <cmath>
#include <limits>
#include <locale>
#include <random>

#include "tests/src/io/support.hpp"

namespace symplan::testing {
namespace {

std::vector<std::uint64_t> bits_of(std::span<const double> values) {
  std::vector<std::uint64_t> bits;
  for (const double value : values) bits.push_back(std::bit_cast<std::uint64_t>(value));
  return bits;
}

template <class Matrix>
std::string text_of(const Matrix& matrix) {
  std::ostringstream stream;
  write_matrix_market(stream, matrix);
  return stream.str();
}

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

TEST_CASE("M4: values read back to the same bits, even under a decimal comma") {
  using Limits = std::numeric_limits<double>;
  std::vector<double> values{0.1 + 0.2, -0.0, Limits::denorm_min(), Limits::lowest(),
                             Limits::infinity()};
  std::mt19937_64 random(1);
  while (values.size() < 20'000)
    if (const auto value = std::bit_cast<double>(random()); !std::isnan(value))
      values.push_back(value);

  const std::locale previous = std::locale::global({std::locale(), new DecimalComma});
  const std::string array = text_of(MatrixView<const double>(values.data(), 10'000, 2));
  CHECK(bits_of(parse_dense(array).values) == bits_of(values));
  CHECK(bits_of(parse_dense(text_of(parse_sparse(array))).values) == bits_of(values));
  std::locale::global(previous);
}

TEST_CASE("an array is written by columns, without its padding") {
  const std::vector<double> values{1, 2.5, 99, -3, 4, 99};
  CHECK(text_of(MatrixView<const double>(values.data(), 2, 2, 3)) ==
        market_text("array real general", "2 2\n1\n2.5\n-3\n4\n"));
}

TEST_CASE("compressed rows are written with their own indices") {
  const SparseMatrix<double> a(Pattern::csr(2, 3, std::vector{0, 1, 2}, std::vector{2, 0}), {5, 0});
  CHECK(text_of(a) == market_text("coordinate real general", "2 3 2\n1 3 5\n2 1 0\n"));
}

TEST_CASE("a stream that fails is an error") {
  std::ofstream closed;
  check_error([&] { write_matrix_market(closed, SparseMatrix<double>()); }, {"cannot write"});
}

}  // namespace
}  // namespace symplan::testing
