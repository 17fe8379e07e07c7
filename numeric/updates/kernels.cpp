#include "numeric/updates/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numeric/updates/kernels.cpp"
#include <hwy/foreach_target.h>

#include "numeric/updates/paths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {
namespace {

template <class T>
constexpr UpdateKernels<T> kUpdateKernels{&rotate_panel<T>, &climb<T>};

const UpdateKernels<double>* update_doubles() { return &kUpdateKernels<double>; }
const UpdateKernels<float>* update_floats() { return &kUpdateKernels<float>; }

}  // namespace
}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace symplan::numeric {

HWY_EXPORT(update_doubles);
HWY_EXPORT(update_floats);

template <>
const UpdateKernels<double>& best_update_kernels() {
  return *HWY_DYNAMIC_DISPATCH(update_doubles)();
}

template <>
const UpdateKernels<float>& best_update_kernels() {
  return *HWY_DYNAMIC_DISPATCH(update_floats)();
}

}  // namespace symplan::numeric
#endif
