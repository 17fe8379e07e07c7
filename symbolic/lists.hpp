// Index types, and the one container that the inspector is built from.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "symbolic/memory.hpp"

namespace symplan::symbolic {

using Index = std::int32_t;   // a row, column, node or task
using Offset = std::int64_t;  // a count of entries, or a place among them

inline constexpr Index kNone = -1;

template <class Integer>
constexpr Integer divide_up(Integer value, int unit) {
  return (value + unit - 1) / unit;
}

template <class Integer>
constexpr Integer round_up(Integer value, int unit) {
  return divide_up(value, unit) * unit;
}

/// For a choice that the processor could not predict, which the compiler must not make a branch.
constexpr Index select(bool condition, Index if_true, Index if_false) {
  return if_false ^ ((if_true ^ if_false) & -static_cast<Index>(condition));
}

constexpr Offset triangle_size(Offset side) { return side * (side + 1) / 2; }

template <class Container>
Index count_of(const Container& container) {
  return static_cast<Index>(container.size());
}

/// The integers in [begin, end).
template <class Integer>
struct Interval {
  Integer begin = 0, end = 0;

  constexpr Integer size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(Integer value) const { return begin <= value && value < end; }
};

using Range = Interval<Index>;
using Extent = Interval<Offset>;

template <class T, class Allocator, class Integer>
std::span<const T> slice(const std::vector<T, Allocator>& items, Interval<Integer> interval) {
  return {items.data() + interval.begin, static_cast<std::size_t>(interval.size())};
}

/// Many lists, stored end to end.
template <class T>
struct Lists {
  Array<Offset> starts{0};
  Array<T> items;

  Index size() const { return count_of(starts) - 1; }
  Index length(Index list) const { return static_cast<Index>(starts[list + 1] - starts[list]); }
  std::span<const T> operator[](Index list) const {
    return slice(items, Extent{starts[list], starts[list + 1]});
  }

  /// Makes a list of the items that were pushed since the last call.
  void close_list() { starts.push_back(std::ssize(items)); }
  void push_list(std::span<const T> list) {
    items.insert(items.end(), list.begin(), list.end());
    close_list();
  }
};

// Sizes the lists, and then hands each item and its place to the function that make_store()
// returns.
template <class T, class Produce, class MakeStore>
void sort_by_counting(Index count, Lists<T>& lists, Produce produce, MakeStore make_store) {
  lists.starts.assign(Offset{count} + 2, 0);
  Offset* const starts = lists.starts.data();
  produce([=](Offset list, const auto&...) { ++starts[list + 2]; });
  std::partial_sum(lists.starts.begin(), lists.starts.end(), starts);
  lists.items.resize(lists.starts.back());
  produce([=, store = make_store()](Offset list, const auto&... item) {
    store(starts[list + 1]++, item...);
  });
  lists.starts.pop_back();
}

/// A stable counting sort. `produce(emit)` runs twice, and calls emit(list, item) for each item.
template <class T, class Produce>
Lists<T> collect_lists(Index count, Produce produce) {
  Lists<T> lists;
  sort_by_counting(count, lists, produce, [&] {
    return [items = lists.items.data()](Offset at, const T& item) { items[at] = item; };
  });
  return lists;
}

/// The same for pairs, into two arrays: `produce` calls emit(list, index, source).
template <class Source, class Produce>
void collect_entries(Index lists, Lists<Index>& indices, Array<Source>& sources, Produce produce) {
  sort_by_counting(lists, indices, produce, [&] {
    sources.resize(indices.items.size());
    return [indices = indices.items.data(), sources = sources.data()](Offset at, Index index,
                                                                      Source source) {
      indices[at] = index;
      sources[at] = source;
    };
  });
}

/// List g holds the i with group_of[i] = g, ascending. Those in group kNone are left out.
inline Lists<Index> members_of(std::span<const Index> group_of, Index groups) {
  return collect_lists<Index>(groups, [&](auto emit) {
    for (Index i = 0; i < count_of(group_of); ++i)
      if (group_of[i] != kNone) emit(group_of[i], i);
  });
}

inline Array<Index> identity_permutation(Index size) {
  Array<Index> identity(size);
  std::iota(identity.begin(), identity.end(), 0);
  return identity;
}

inline Array<Index> inverse_of(std::span<const Index> permutation) {
  Array<Index> inverse(permutation.size());
  for (Index k = 0; k < count_of(permutation); ++k) inverse[permutation[k]] = k;
  return inverse;
}

/// result[k] = values[order[k]].
template <class Vector>
Vector gathered(const Vector& values, std::span<const Index> order) {
  Vector result(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) result[k] = values[order[k]];
  return result;
}

}  // namespace symplan::symbolic
