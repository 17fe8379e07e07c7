#include "src/io/mirror_check.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace symplan::io {
namespace {

std::string place(std::int32_t i, std::int32_t j) {
  return "(" + std::to_string(i + 1) + "," + std::to_string(j + 1) + ")";
}

}  // namespace

void MirrorCheck::add(const Entry& entry) {
  if (symmetry_ == Symmetry::general) return;
  if (entry.row == entry.column) {
    if (symmetry_ == Symmetry::skew && entry.value != 0)
      reader_->fail("a skew-symmetric matrix has a zero diagonal, but " +
                    place(entry.row, entry.column) + " is not zero");
    return;
  }
  ++mirrors_;
  const Side side = entry.row > entry.column ? Side::lower : Side::upper;
  if (usual_side_ == Side::unknown) usual_side_ = side;
  if (side != usual_side_) strays_.push_back({entry.row, entry.column, reader_->line()});
}

void MirrorCheck::finish(std::span<const Entry> entries) {
  if (const std::int64_t total = std::ssize(entries) + mirrors_; total > kMaxIndex)
    reader_->fail("too large: " + std::to_string(total) +
                  " entries with their mirrors, where the limit is " + std::to_string(kMaxIndex));
  if (strays_.empty()) return;

  const auto position = [](const Stray& stray) { return std::pair(stray.row, stray.column); };
  std::ranges::stable_sort(strays_, {}, position);
  for (const Entry& entry : entries) {
    const std::pair mirror(entry.column, entry.row);
    const auto stray = std::ranges::lower_bound(strays_, mirror, {}, position);
    if (stray != strays_.end() && position(*stray) == mirror)
      reader_->fail_at(stray->line,
                       "both triangles are listed: " + place(stray->row, stray->column) + " and " +
                           place(entry.row, entry.column) +
                           "; list one, or declare the matrix general");
  }
}

}  // namespace symplan::io
