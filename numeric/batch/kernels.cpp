#include "numeric/batch/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/batch/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/batch/factor-inl.hpp"
#include "numeric/batch/solve-inl.hpp"
#include "numeric/kernels/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr BatchKernels<T> kBatchKernels{.lanes = kLanes<T>,
                                        .factor = &factor_group<T>,
                                        .read_unknowns = &read_unknowns<T>,
                                        .write_unknowns = &write_unknowns<T>,
                                        .measure = &measure_group<T>,
                                        .forward = &forward_group<T>,
                                        .backward = &backward_group<T>,
                                        .bound_least_eigenvalues = &bound_least_eigenvalues<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kBatchKernels, BatchKernels, best_batch_kernels)

}  // namespace symplan::numeric
#endif
