// Arrays that are written before they are read.
#pragma once

#include <new>

#include "symbolic/memory.hpp"

namespace symplan::symbolic {

template <class T>
struct RawAllocator : ArrayAllocator<T> {
  RawAllocator() = default;
  template <class Other>
  RawAllocator(const RawAllocator<Other>& /*other*/) {}

  void construct(T* item) { new (item) T; }
};

/// An Array whose new numbers are left unwritten, unless they are given a value.
template <class T>
using RawArray = std::vector<T, RawAllocator<T>>;

}  // namespace symplan::symbolic
