// The public writers of Matrix Market files.
#include <array>
#include <charconv>
#include <ostream>
#include <string>
#include <string_view>

#include <symplan/matrix_market.hpp>

#include "src/io/output_file.hpp"

namespace symplan {
namespace {

// Gathers lines into blocks. Numbers get the shortest spelling that reads back to the same bits.
class LineWriter {
 public:
  LineWriter(std::ostream& stream, std::string_view format) : stream_(&stream) {
    block_.append("%%MatrixMarket matrix ").append(format).append(" real general\n");
  }

  template <class... Numbers>
  void line(Numbers... numbers) {
    (append(numbers), ...);
    block_.back() = '\n';
    if (block_.size() >= kBlockBytes) flush();
  }

  void flush() {
    if (!stream_->write(block_.data(), std::ssize(block_)) || !stream_->flush())
      throw Error("cannot write: the stream has failed");
    block_.clear();
  }

 private:
  static constexpr std::size_t kBlockBytes = 1 << 16;

  template <class Number>
  void append(Number number) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    block_.append(digits.data(), end).push_back(' ');
  }

  std::ostream* stream_;
  std::string block_;
};

}  // namespace

void write_matrix_market(std::ostream& stream, MatrixView<const double> matrix) {
  LineWriter writer(stream, "array");
  writer.line(matrix.rows(), matrix.columns());
  for (std::int64_t column = 0; column < matrix.columns(); ++column)
    for (std::int64_t row = 0; row < matrix.rows(); ++row) writer.line(matrix(row, column));
  writer.flush();
}

void write_matrix_market(std::ostream& stream, const SparseMatrix<double>& matrix) {
  LineWriter writer(stream, "coordinate");
  writer.line(matrix.rows(), matrix.columns(), matrix.pattern().entries());
  matrix.pattern().for_each_entry([&](std::int32_t row, std::int32_t column, std::int32_t entry) {
    writer.line(row + 1, column + 1, matrix.values()[entry]);
  });
  writer.flush();
}

void write_matrix_market(const std::filesystem::path& path, MatrixView<const double> matrix) {
  io::write_file(path, [&](std::ostream& stream) { write_matrix_market(stream, matrix); });
}

void write_matrix_market(const std::filesystem::path& path, const SparseMatrix<double>& matrix) {
  io::write_file(path, [&](std::ostream& stream) { write_matrix_market(stream, matrix); });
}

}  // namespace symplan
