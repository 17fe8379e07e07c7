// Checks that the entries of a symmetric or skew-symmetric file can be mirrored.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/io/assemble.hpp"
#include "src/io/header.hpp"
#include "src/io/line_reader.hpp"

namespace symplan::io {

/// An entry may lie on either side of the diagonal, but not on both: summing such a pair and
/// dropping half of it would both be guesses.
class MirrorCheck {
 public:
  MirrorCheck(Symmetry symmetry, const LineReader& reader)
      : symmetry_(symmetry), reader_(&reader) {}

  /// Takes the entry of the reader's latest line.
  void add(const Entry& entry);
  /// Takes all the entries that were added.
  void finish(std::span<const Entry> entries);

 private:
  enum class Side { unknown, lower, upper };

  /// An entry that is not on the side of the file's first; most files have none.
  struct Stray {
    std::int32_t row, column;
    std::int64_t line;
  };

  Symmetry symmetry_;
  const LineReader* reader_;
  Side usual_side_ = Side::unknown;
  std::int64_t mirrors_ = 0;
  std::vector<Stray> strays_;
};

}  // namespace symplan::io
