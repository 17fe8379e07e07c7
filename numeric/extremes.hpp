// The least or the greatest of values that several threads find.
#pragma once

#include <atomic>

namespace symplan::numeric {

template <class T>
void lower_to(std::atomic<T>& least, T value) {
  T seen = least;
  while (value < seen && !least.compare_exchange_weak(seen, value)) {
  }
}

template <class T>
void raise_to(std::atomic<T>& greatest, T value) {
  T seen = greatest;
  while (value > seen && !greatest.compare_exchange_weak(seen, value)) {
  }
}

}  // namespace symplan::numeric
