#include "numeric/inverse/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/inverse/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/inverse/paths-inl.hpp"
#include "numeric/inverse/steps-inl.hpp"
#include "numeric/kernels/dispatch.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr InverseKernels<T> kInverseKernels{kLanes<T>, &run_inverse_step<T>, &forward_block<T>,
                                            &backward_block<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kInverseKernels, InverseKernels, best_inverse_kernels)

}  // namespace symplan::numeric
#endif
