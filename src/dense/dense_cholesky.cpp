#include <symplan/dense_cholesky.hpp>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "numeric/dense/factor.hpp"
#include "src/checks.hpp"
#include "src/dense/faults.hpp"
#include "src/dense/histories.hpp"
#include "src/dense/solver.hpp"
#include "src/sharing.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan {
namespace {

using numeric::Change;
using numeric::Lower;
using symbolic::Extent;
using symbolic::Index;
using symbolic::Offset;

template <class T>
Index checked_size(std::int64_t size, const DenseOptions& options) {
  check_threads(options.threads);
  if (size < 0) throw Error("wrong size: " + std::to_string(size) + " rows");
  if (size > kMaxDenseSize)
    throw Error("too large: " + std::to_string(size) + " rows, where the limit is " +
                std::to_string(kMaxDenseSize));
  symbolic::require_memory("the factor", symbolic::triangle_size(size) * sizeof(T));
  return static_cast<Index>(size);
}

template <class T>
void check_solve(MatrixView<const T> factor, MatrixView<const T> b, MatrixView<const T> x) {
  check_right_hand_sides(b, x, factor.rows());
  if (overlap(factor, x)) throw Error("x overlaps the factor");
  check_finite(b);
}

}  // namespace

template <Scalar T>
struct DenseCholesky<T>::State {
  State(std::int64_t size, const DenseOptions& options)
      : n(checked_size<T>(size, options)),
        options(options),
        test(options.singular_threshold),
        floor{static_cast<T>(std::min(1.0, test.small_share(n))), static_cast<T>(test.noise())},
        plan(symbolic::plan_dense(n)) {
    factors.emplace_back(plan, test);
  }
  State(const State& other) : State(other.n, other.options) { histories = other.histories; }

  template <class Entry>
  Lower<Entry> triangle_of(MatrixView<Entry> matrices, Offset count = 1) const {
    if (matrices.rows() != n || matrices.columns() != n * count) {
      check_size("rows in the matrix", matrices.rows(), n);
      check_size("columns in the matrix", matrices.columns(), n * count);
    }
    return {matrices.data(), n, matrices.stride(), options.triangle == Triangle::upper};
  }

  Status check_symmetry(const Lower<T>& a) const {
    if (options.triangle != Triangle::both) return {};
    return find_not_symmetric<T>({a.data, n, n, a.stride});
  }

  Status factorize(const Lower<T>& a, int worker, int threads) {
    numeric::DenseFactor<T>& factor = factors[worker];
    const Status status = factor.factorize(a.as_const(), threads);
    if (!status) return with_cause(status, a.as_const());
    factor.store(a, threads);
    return {};
  }

  void factorize_batch(const Lower<T>& first, std::span<Status> statuses) {
    const bool in_lanes = n <= numeric::kLargestInLanes;
    const bool is_tiled = plan.strips.size() > 1;
    const double cycles = 10.0 * n + 1.0 * n * n + symbolic::cost::product(n, n, n / 6.0);
    // Few large matrices have more parallelism within than between them.
    const bool shares_tiles = is_tiled && statuses.size() < plan.strips.size();
    const Sharing sharing(std::ssize(statuses), cycles, in_lanes ? symbolic::kMostLanes : 1,
                          shares_tiles ? 1 : options.threads);
    while (std::ssize(factors) < sharing.workers()) factors.emplace_back(plan, test);
    for (Offset k = 0; !histories.empty() && k < std::ssize(statuses); ++k)
      histories.note_factorization(first.in_batch(k).as_const());
    sharing.run([&](Extent matrices, int worker) {
      const auto one = [&](Offset k) {
        statuses[k] = factorize(first.in_batch(k), worker, shares_tiles ? options.threads : 1);
      };
      // The matrices are factored in stretches, between those that are not symmetric.
      const auto factor_all = [&](Extent stretch) {
        if (in_lanes) return kernels.factor_batch(first, stretch, floor, one);
        for (Offset k = stretch.begin; k < stretch.end; ++k) one(k);
      };
      std::fill_n(statuses.begin() + matrices.begin, matrices.size(), Status());
      Offset begin = matrices.begin;
      for (Offset k = begin; options.triangle == Triangle::both && k < matrices.end; ++k) {
        statuses[k] = check_symmetry(first.in_batch(k));
        if (!statuses[k]) factor_all({std::exchange(begin, k + 1), k});
      }
      factor_all({begin, matrices.end});
    });
  }

  Status change(Change change, MatrixView<T> matrix, MatrixView<const T> w) {
    const Lower<T> lower = triangle_of(matrix);
    check_size("rows in W", w.rows(), n);
    if (n == 0 || w.columns() == 0) return {};
    if (const Status status = find_not_finite(w); !status) return status;
    for (Index j = 0; j < n; ++j)
      if (!(lower(j, j) > 0))
        return with_cause({StatusCode::not_positive_definite, j, j}, lower.as_const());
    numeric::DenseFactor<T>& factor = factors.front();
    factor.load(lower.as_const());
    if (const Status status = factor.change(change, w, histories.recall(lower.as_const())); !status)
      return with_cause(status, lower.as_const());
    factor.store(lower, 1);  // last, so W may lie in the factor's array
    histories.note_change(lower.as_const());
    return {};
  }

  Index n;
  DenseOptions options;
  numeric::SingularityTest<T> test;
  numeric::PivotFloor<T> floor;
  symbolic::DensePlan plan;
  const numeric::DenseKernels<T>& kernels = numeric::best_dense_kernels<T>();
  numeric::UnrolledFactor<T> unrolled =
      kernels.unrolled_for(n, options.triangle == Triangle::upper);
  std::vector<numeric::DenseFactor<T>> factors;  // by worker
  DenseSolver<T> solver{plan, test};
  DenseHistories<T> histories;
};

template <Scalar T>
DenseCholesky<T>::DenseCholesky(std::int64_t size, DenseOptions options)
    : state_(std::make_unique<State>(size, options)) {}

template <Scalar T>
std::int32_t DenseCholesky<T>::size() const {
  return state_->n;
}

// A view that is copied into the call stalls it for as long as a tiny matrix takes.
template <Scalar T>
Status DenseCholesky<T>::factorize(const MatrixView<T>& a) {
  const Lower<T> lower = state_->triangle_of(a);
  if (const Status status = state_->check_symmetry(lower); !status) return status;
  state_->histories.note_factorization(lower.as_const());
  if (state_->unrolled && state_->unrolled(a.data(), a.stride(), state_->floor)) return {};
  if (lower.size == 0) return {};
  return state_->factorize(lower, 0, state_->options.threads);
}

template <Scalar T>
void DenseCholesky<T>::solve(MatrixView<const T> factor, std::span<const T> b,
                             std::span<T> x) const {
  solve(factor, one_column(b), one_column(x));
}

template <Scalar T>
void DenseCholesky<T>::solve(MatrixView<const T> factor, MatrixView<const T> b,
                             MatrixView<T> x) const {
  const Lower<const T> lower = state_->triangle_of(factor);
  check_solve<T>(factor, b, x);
  if (size() > 0) state_->solver.solve(lower, b, x, state_->options.threads);
}

template <Scalar T>
Status DenseCholesky<T>::update(MatrixView<T> factor, MatrixView<const T> w) {
  return state_->change(Change::update, factor, w);
}

template <Scalar T>
Status DenseCholesky<T>::downdate(MatrixView<T> factor, MatrixView<const T> w) {
  return state_->change(Change::downdate, factor, w);
}

template <Scalar T>
std::int64_t DenseCholesky<T>::factorize_batch(MatrixView<T> matrices, std::span<Status> statuses) {
  const Lower<T> first = state_->triangle_of(matrices, std::ssize(statuses));
  if (size() > 0)
    state_->factorize_batch(first, statuses);
  else
    std::ranges::fill(statuses, Status());
  return std::ranges::count_if(statuses, [](Status status) { return !status; });
}

template <Scalar T>
void DenseCholesky<T>::solve_batch(MatrixView<const T> factors, MatrixView<const T> b,
                                   MatrixView<T> x) const {
  const Lower<const T> first = state_->triangle_of(factors, b.columns());
  check_solve<T>(factors, b, x);
  if (size() > 0) state_->solver.solve_batch(first, b, x, state_->options.threads);
}

template class DenseCholesky<double>;
template class DenseCholesky<float>;

}  // namespace symplan
