// How a source offers its table of kernels, for double and for float, in the best instruction set.
#pragma once

/// Goes in the namespace of each target. `table` is a constexpr variable template, so that no code
/// of that target runs when the program is loaded.
#define SYMPLAN_OFFER_KERNELS(table)                         \
  const auto* table##ForDoubles() { return &table<double>; } \
  const auto* table##ForFloats() { return &table<float>; }

/// Goes under HWY_ONCE. Defines `const Kernels<T>& best<T>()`.
#define SYMPLAN_CHOOSE_KERNELS(table, Kernels, best)   \
  HWY_EXPORT(table##ForDoubles);                       \
  HWY_EXPORT(table##ForFloats);                        \
  template <>                                          \
  const Kernels<double>& best() {                      \
    return *HWY_DYNAMIC_DISPATCH(table##ForDoubles)(); \
  }                                                    \
  template <>                                          \
  const Kernels<float>& best() {                       \
    return *HWY_DYNAMIC_DISPATCH(table##ForFloats)();  \
  }
