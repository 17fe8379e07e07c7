// The banner and the size line of a Matrix Market file.
#pragma once

#include <cstdint>

#include "src/io/line_reader.hpp"

namespace symplan::io {

enum class Format { coordinate, array };
enum class Field { real, integer, pattern };
enum class Symmetry { general, symmetric, skew };

/// The sizes are within the limits, but are only claims until the entries have been read.
struct Header {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// The lines of data that follow.
  std::int64_t entries = 0;
};

Header read_header(LineReader& reader);

/// Refuses a matrix too large or too empty to be stored with all its zeros.
void check_dense_size(const Header& header, const LineReader& reader);

}  // namespace symplan::io
