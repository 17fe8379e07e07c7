#include "numeric/dense/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/dense/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/dense/batch-inl.hpp"
#include "numeric/dense/solve-inl.hpp"
#include "numeric/dense/tiles-inl.hpp"
#include "numeric/dense/unrolled-inl.hpp"
#include "numeric/kernels/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr DenseKernels<T> kDenseKernels{.lanes = kLanes<T>,
                                        .unrolled_for = &unrolled_for<T>,
                                        .run_step = &run_dense_step<T>,
                                        .load_strip = &load_strip<T>,
                                        .store_strip = &store_strip<T>,
                                        .solve_column = &solve_column<T>,
                                        .solve_rows = &solve_rows<T>,
                                        .solve_width = kSolveWidth<T>,
                                        .factor_batch = &factor_batch<T>,
                                        .solve_batch = &solve_batch<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kDenseKernels, DenseKernels, best_dense_kernels)

}  // namespace symplan::numeric
#endif
