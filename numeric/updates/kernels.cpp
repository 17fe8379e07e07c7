#include "numeric/updates/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/updates/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/kernels/dispatch.hpp"
#include "numeric/updates/paths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr UpdateKernels<T> kUpdateKernels{&rotate_panel<T>, &climb<T>};

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

SYMPLAN_CHOOSE_KERNELS(kUpdateKernels, UpdateKernels, best_update_kernels)

}  // namespace symplan::numeric
#endif
