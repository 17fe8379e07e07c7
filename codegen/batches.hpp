// Loops that serve many columns or rows of one shape.
#pragma once

#include <algorithm>
#include <tuple>

#include "codegen/source.hpp"

namespace symplan::codegen {

/// Sorts items that are in a valid order by key(item), which is their level and then their shape.
/// The processor overlaps those of one level, and those of one shape share a loop. Only neighbours
/// change places, so that a large problem keeps its locality.
template <class Key>
void sort_into_batches(Array<Index>& items, Key key) {
  constexpr std::ptrdiff_t kWindow = 2048;
  for (auto first = items.begin(); first != items.end();) {
    const auto last = first + std::min(kWindow, items.end() - first);
    std::sort(first, last,
              [&](auto a, auto b) { return std::tuple(key(a), a) < std::tuple(key(b), b); });
    first = last;
  }
}

/// Runs of equal shapes.
template <class Shape>
struct Batches {
  std::vector<Shape> shapes;
  std::vector<Index> sizes;

  void append(Shape shape) {
    if (shapes.empty() || shapes.back() != shape) {
      shapes.push_back(shape);
      sizes.push_back(0);
    }
    ++sizes.back();
  }
};

/// A line of the loop over a batch, filled in as by fill().
std::string loop_line(std::string_view pattern, std::initializer_list<Piece> pieces = {});

/// A case of the switch over batches. It runs those lines once, and again while `goes_on` holds.
std::string loop_case(Index label, const std::string& lines, const char* goes_on);

}  // namespace symplan::codegen
