#include <symplan/cuda/triangular_solver.hpp>

#include <cmath>
#include <mutex>

#include <symplan/triangular_solver.hpp>

#include "numeric/cuda/gauge.hpp"
#include "numeric/cuda/substituter.hpp"
#include "src/cuda/operands.hpp"
#include "src/outcome.hpp"

namespace symplan::cuda {

template <Scalar T>
std::int64_t device_bytes(const TriangularPlan& plan) {
  return numeric::cuda::Substituter<T>::bytes_for(*plan.analysis());
}

template <Scalar T>
struct TriangularSolver<T>::State {
  State(const TriangularPlan& plan, Stream stream)
      : plan(plan), queue(stream), solver(queue, *plan.analysis()) {}

  // The device only tells that there is a fault. The host's solver names it.
  Status load(Operand<const T> given) {
    queue.require_current();
    check_values(given, plan.pattern(), 1);
    const MatrixView<const T> on_device = values.bring(queue, given, "the values");
    if (solver.load(on_device.data())) return {};
    const Status status = symplan::TriangularSolver<T>(plan).set_values(download(queue, on_device));
    if (status) throw Error("the GPU found a fault in the values that the host did not");
    return status;
  }

  TriangularPlan plan;
  Queue queue;
  numeric::cuda::Substituter<T> solver;
  numeric::cuda::Gauge<T> b_size;
  std::recursive_mutex mutex;
  Outcome<> outcome;
  Staging<T> values, b, x;
};

template <Scalar T>
TriangularSolver<T>::TriangularSolver(const TriangularPlan& plan, ExecutorOptions options,
                                      Stream stream)
    : state_(std::make_unique<State>(plan, stream)) {
  check_threads(options.threads);
}

template <Scalar T>
const TriangularPlan& TriangularSolver<T>::plan() const {
  return state_->plan;
}

template <Scalar T>
Status TriangularSolver<T>::set_values(Operand<const T> values) {
  const std::scoped_lock lock(state_->mutex);
  state_->outcome.forget();
  return state_->outcome.record(state_->load(values));
}

template <Scalar T>
Status TriangularSolver<T>::set_values(const SparseMatrix<T>& matrix) {
  const std::scoped_lock lock(state_->mutex);
  state_->outcome.forget();
  check_same_pattern(matrix.pattern(), plan().pattern());
  return set_values(matrix.values());
}

// A b that is not finite always spoils x, so it is sought beforehand only if it would be lost.
template <Scalar T>
void TriangularSolver<T>::solve(Operand<const T> b, Operand<T> x) const {
  State& own = *state_;
  const std::scoped_lock lock(own.mutex);
  own.queue.require_current();
  own.outcome.require_values("set_values");
  check_right_hand_sides<T>(b.addresses(), x.addresses(), plan().size());

  const MatrixView<const T> all_b = own.b.bring(own.queue, b, "b");
  const MatrixView<T> all_x = own.x.room_for(own.queue, x, "x");
  const bool in_place = all_b.data() == all_x.data();
  if (in_place) {
    own.b_size.measure_all(own.queue, all_b);
    own.queue.wait();
    if (std::isinf(own.b_size.largest())) check_finite(own.queue, all_b);
  }
  if (own.solver.solve(all_b, all_x)) return deliver(own.queue, all_x, x);
  if (!in_place) check_finite(own.queue, all_b);
  throw_overflow();
}

template std::int64_t device_bytes<double>(const TriangularPlan&);
template std::int64_t device_bytes<float>(const TriangularPlan&);
template class TriangularSolver<double>;
template class TriangularSolver<float>;

}  // namespace symplan::cuda
