// Solves with a group of sparse factors, one in each lane.
#if defined(SYMPLAN_BATCH_SOLVE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SYMPLAN_BATCH_SOLVE_INL
#undef SYMPLAN_BATCH_SOLVE_INL
#else
#define SYMPLAN_BATCH_SOLVE_INL
#endif

#include "numeric/batch/panel-inl.hpp"
#include "numeric/singularity.hpp"

HWY_BEFORE_NAMESPACE();
namespace symplan::numeric::HWY_NAMESPACE {

template <class T>
void measure_group(const BatchLayout& layout, const T* unknowns, ByLane<T>& largest) {
  Vector<T> size = zeros<T>();
  for (Offset at = 0, end = layout.column_scalars(); at < end; at += kLanes<T>)
    size = hn::Max(size, hn::Abs(load(unknowns + at)));
  store(size, largest.data());
}

template <class T>
HWY_NOINLINE void forward_group(const BatchLayout& layout, const T* cells, T* unknowns) {
  const T* const reciprocals = cells + layout.column_scalars();
  PanelCursor<const T> at{reciprocals + layout.column_scalars(), layout.rows.data(), 0};
  for (const BatchLayout::Run run : layout.runs)
    with_shape<T>(run.shape, [&]<int K, class Height>(Height height) SYMPLAN_LAMBDA {
      for (Index count = run.panels; count > 0; --count) {
        LanePanel<const T, K, Height>{at, height}.forward(reciprocals, unknowns);
        at.template advance<K>(height);
      }
    });
}

template <class T>
HWY_NOINLINE void backward_group(const BatchLayout& layout, const T* cells, T* unknowns,
                                 ByLane<T>& largest) {
  const T* const reciprocals = cells + layout.column_scalars();
  PanelCursor<const T> at{cells + layout.factor_scalars, layout.rows.data() + layout.rows.size(),
                          layout.column_scalars()};
  Vector<T> size = zeros<T>(), differences = zeros<T>();  // as in FiniteCheck
  const auto measure = [&](Vector<T> x) SYMPLAN_LAMBDA {
    size = hn::Max(size, hn::Abs(x));
    differences = hn::Or(differences, hn::Sub(x, x));
  };
  for (auto run = layout.runs.rbegin(), end = layout.runs.rend(); run != end; ++run)
    with_shape<T>(run->shape, [&]<int K, class Height>(Height height) SYMPLAN_LAMBDA {
      for (Index count = run->panels; count > 0; --count) {
        at.template advance<K>(height, -1);
        LanePanel<const T, K, Height>{at, height}.backward(reciprocals, unknowns, measure);
      }
    });
  store(hn::Add(size, differences), largest.data());
}

template <class T>
void bound_least_eigenvalues(const BatchLayout& layout, const T* cells, const T* start, T* scratch,
                             ByLane<T>& bounds) {
  constexpr int W = kLanes<T>;
  const Offset end = layout.column_scalars();
  T *const b = scratch, *const x = scratch + end;
  for (Offset at = 0; at < end; at += W)
    store(hn::Mul(hn::Sqrt(load(cells + at)), splat(start[at / W])), b + at);
  for (int step = 1;; ++step) {
    std::copy_n(b, end, x);
    forward_group(layout, cells, x);
    backward_group(layout, cells, x, bounds);
    Vector<T> product = zeros<T>(), square = zeros<T>();
    for (Offset at = 0; at < end; at += W) {
      const Vector<T> known = load(x + at), weighted = hn::Mul(load(cells + at), known);
      product = hn::MulAdd(load(b + at), known, product);
      square = hn::MulAdd(weighted, known, square);
      store(weighted, b + at);
    }
    if (step == SingularityTest<T>::kSteps) return store(hn::Div(product, square), bounds.data());
    const Vector<T> scale = hn::Div(splat<T>(1), hn::Sqrt(square));
    for (Offset at = 0; at < end; at += W) store(hn::Mul(load(b + at), scale), b + at);
  }
}

}  // namespace symplan::numeric::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
