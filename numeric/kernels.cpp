#include "numeric/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/kernels/entry_points-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

template <class T, int Vectors>
constexpr SolveKernel<T> solver_of_width() {
  constexpr int kVectors = std::min(Vectors, kMostRowVectors<T>);
  return {kVectors * kLanes<T>, &run_solve_step_for_many<T, kVectors>};
}

template <class T>
constexpr Kernels<T> kKernels{kLanes<T>,
                              &run_factor_step<T>,
                              &summarize_pivots<T>,
                              &all_finite<T>,
                              &substitute<T>,
                              &multiply_by_factor<T>,
                              {{{1, &run_solve_step_for_one<T>},
                                solver_of_width<T, 1>(),
                                solver_of_width<T, 2>(),
                                solver_of_width<T, 4>()}}};

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kKernels, Kernels, best_kernels)

}  // namespace symplan::numeric
#endif
