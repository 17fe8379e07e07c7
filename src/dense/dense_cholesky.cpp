#include <symplan/dense_cholesky.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <string>

#include "numeric/dense/factor.hpp"
#include "numeric/scratch_pool.hpp"
#include "src/checks.hpp"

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
  if (options.triangle == Triangle::both)
    throw Error("wrong triangle: a dense matrix is read from its lower or its upper one");
  if (size < 0) throw Error("wrong size: " + std::to_string(size) + " rows");
  if (size > kMaxDenseSize)
    throw Error("too large: " + std::to_string(size) + " rows, where the limit is " +
                std::to_string(kMaxDenseSize));
  numeric::require_memory(symbolic::triangle_size(size) * sizeof(T));
  return static_cast<Index>(size);
}

// The place is the one in the caller's array.
template <class T>
Status find_not_finite(const Lower<const T>& a) {
  for (Index j = 0; j < a.size; ++j)
    for (Index i = j; i < a.size; ++i)
      if (!std::isfinite(a(i, j)))
        return {StatusCode::not_finite, a.is_transposed ? j : i, a.is_transposed ? i : j};
  return {};
}

template <class T>
Status find_not_finite(MatrixView<const T> w) {
  for (Index j = 0; j < w.columns(); ++j)
    for (Index i = 0; i < w.rows(); ++i)
      if (!std::isfinite(w(i, j))) return {StatusCode::not_finite, i, j};
  return {};
}

// A value that is not finite always spoils a pivot, so it is sought only after a failure.
template <class T>
Status with_cause(Status failure, const Lower<const T>& a) {
  const Status cause = find_not_finite(a);
  return cause ? failure : cause;
}

template <class T>
T largest_magnitude(std::span<const T> values) {
  T largest = 0;
  for (const T value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

// Cuts independent items of equal cost into runs, which workers claim.
class Sharing {
 public:
  Sharing(Offset items, double cycles_each, int unit, int threads)
      : items_(items),
        run_(symbolic::round_up(static_cast<Offset>(1 + kCyclesPerRun / cycles_each), unit)),
        workers_(symbolic::usable_threads(
            std::min(items * cycles_each / kCyclesPerWorker, std::ceil(1.0 * items / run_)),
            threads)) {}

  int workers() const { return workers_; }

  /// Calls work(items, worker).
  template <class Work>
  void run(const Work& work) const {
    if (workers_ == 1) return work(Extent{0, items_}, 0);
    std::atomic<Offset> next = 0;
    symbolic::run_on_workers(workers_, [&](int worker) {
      for (Offset first = next.fetch_add(run_); first < items_; first = next.fetch_add(run_))
        work(Extent{first, std::min(first + run_, items_)}, worker);
    });
  }

 private:
  static constexpr double kCyclesPerRun = 20e3;
  static constexpr double kCyclesPerWorker = 75e3;

  Offset items_, run_;
  int workers_;
};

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

  template <class Entry>
  Lower<Entry> triangle_of(MatrixView<Entry> matrices, Offset count = 1) const {
    if (matrices.rows() != n || matrices.columns() != n * count) {
      check_size("rows in the matrix", matrices.rows(), n);
      check_size("columns in the matrix", matrices.columns(), n * count);
    }
    return {matrices.data(), n, matrices.stride(), options.triangle == Triangle::upper};
  }

  Status factorize(const Lower<T>& a, int worker, int threads) {
    numeric::DenseFactor<T>& factor = factors[worker];
    const Status status = factor.factorize(a.as_const(), threads);
    if (!status) return with_cause(status, a.as_const());
    factor.store(a, threads);
    return {};
  }

  void factorize_batch(const Lower<T>& first, std::span<Status> statuses) {
    const bool is_tiled = plan.strips.size() > 1;
    const double cycles = 10.0 * n + 1.0 * n * n + symbolic::cost::product(n, n, n / 6.0);
    // Few large matrices have more parallelism within than between them.
    const bool shares_tiles = is_tiled && statuses.size() < plan.strips.size();
    const Sharing sharing(std::ssize(statuses), cycles, in_lanes() ? symbolic::kMostLanes : 1,
                          shares_tiles ? 1 : options.threads);
    while (std::ssize(factors) < sharing.workers()) factors.emplace_back(plan, test);
    sharing.run([&](Extent matrices, int worker) {
      const auto one = [&](Offset k) {
        statuses[k] = factorize(first.in_batch(k), worker, shares_tiles ? options.threads : 1);
      };
      std::fill_n(statuses.begin() + matrices.begin, matrices.size(), Status());
      if (in_lanes()) return kernels.factor_batch(first, matrices, floor, one);
      for (Offset k = matrices.begin; k < matrices.end; ++k) one(k);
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
    if (const Status status = factor.change(change, w); !status)
      return with_cause(status, lower.as_const());
    factor.store(lower, 1);
    return {};
  }

  void check_solve(MatrixView<const T> factor, MatrixView<const T> b, MatrixView<const T> x) const {
    check_right_hand_sides(b, x, n);
    if (overlap(factor, x)) throw Error("x overlaps the factor");
    check_finite(b);
  }

  void solve(const Lower<const T>& factor, MatrixView<const T> b, MatrixView<T> x, int threads) {
    const double greatest_pivot = checked_greatest_pivot(factor);
    const int width = kernels.solve_width;
    std::atomic<double> growth = 0;
    const auto solve_columns = [&](Extent columns, int /*worker*/) {
      for (Offset first = columns.begin; first < columns.end; first += width)
        numeric::raise_to(growth,
                          solve_pass(factor, b, x, {first, std::min(first + width, columns.end)}));
    };
    Sharing(b.columns(), symbolic::cost::product(n, n, 1), width, threads).run(solve_columns);

    if (std::isinf(growth.load())) {
      if (const Status cause = find_not_finite(factor); !cause) throw Error(cause.message());
      for (Offset column = 0; column < x.columns(); ++column)
        if (!all_finite(&x(0, column), n)) throw_overflow();
    }
    if (test.doubts_growth(growth * greatest_pivot)) require_regular(factor);
  }

  // Returns the greatest max |x| / max |b|, which is infinite if x is not finite.
  double solve_pass(const Lower<const T>& factor, MatrixView<const T> b, MatrixView<T> x,
                    Extent columns) {
    const int width = kernels.solve_width;
    T largest_b[3 * symbolic::kMostLanes];
    for (Offset k = 0; k < columns.size(); ++k)
      largest_b[k] = largest_magnitude(b.column(columns.begin + k));

    if (4 * columns.size() <= width + 1) {
      for (Offset column = columns.begin; column < columns.end; ++column) {
        if (b.data() != x.data()) std::ranges::copy(b.column(column), &x(0, column));
        kernels.solve_column(factor, &x(0, column));
      }
    } else {
      scratch.lend(Offset{n} * width, [&](std::span<T> rows) {
        for (Offset i = 0; i < n; ++i)
          for (Offset k = 0; k < width; ++k)
            rows[i * width + k] = k < columns.size() ? b(i, columns.begin + k) : 0;
        kernels.solve_rows(factor, rows.data());
        for (Offset i = 0; i < n; ++i)
          for (Offset k = 0; k < columns.size(); ++k) x(i, columns.begin + k) = rows[i * width + k];
      });
    }

    double growth = 0;
    for (Offset k = 0; k < columns.size(); ++k) {
      const std::span<const T> solution = x.column(columns.begin + k);
      if (!all_finite(solution.data(), n)) return HUGE_VAL;
      if (largest_b[k] > 0)
        growth = std::max(growth, 1.0 * largest_magnitude(solution) / largest_b[k]);
    }
    return growth;
  }

  void solve_batch(const Lower<const T>& first, MatrixView<const T> b, MatrixView<T> x) {
    const auto one = [&](Offset k) {
      try {
        solve(first.in_batch(k), one_column(b.column(k)), one_column(x.column(k)), 1);
      } catch (const Error& error) {
        throw Error("matrix " + std::to_string(k + 1) + " of the batch: " + error.what());
      }
    };
    const Sharing sharing(b.columns(), 10.0 * n + 1.0 * n * n,
                          in_lanes() ? symbolic::kMostLanes : 1, options.threads);
    sharing.run([&](Extent matrices, int /*worker*/) {
      if (in_lanes())
        return kernels.solve_batch(first, matrices, {b.data(), x.data(), b.stride(), x.stride()},
                                   static_cast<T>(test.growth_weight()), one);
      for (Offset k = matrices.begin; k < matrices.end; ++k) one(k);
    });
  }

  double checked_greatest_pivot(const Lower<const T>& factor) const {
    double greatest = 0;
    for (Index j = 0; j < n; ++j) {
      if (!(factor(j, j) > 0 && std::isfinite(factor(j, j))))
        throw Error("this is no factor: its entry " + place_name(j, j) +
                    " is not positive and finite");
      greatest = std::max<double>(greatest, factor(j, j));
    }
    return greatest * greatest;
  }

  void require_regular(const Lower<const T>& factor) {
    auto loan = spare_factors.borrow();
    if (!loan->has_value()) loan->emplace(plan, test);
    loan->value().load(factor);
    if (const Status status = loan->value().test_singularity(); !status)
      throw Error(status.message());
  }

  bool in_lanes() const { return n <= numeric::kLargestInLanes; }

  Index n;
  DenseOptions options;
  numeric::SingularityTest<T> test;
  numeric::PivotFloor<T> floor;
  symbolic::DensePlan plan;
  const numeric::DenseKernels<T>& kernels = numeric::best_dense_kernels<T>();
  numeric::UnrolledFactor<T> unrolled =
      kernels.unrolled_for(n, options.triangle == Triangle::upper);
  bool (*all_finite)(const T*, Offset) = numeric::best_kernels<T>().all_finite;
  std::vector<numeric::DenseFactor<T>> factors;  // by worker
  symbolic::Pool<std::optional<numeric::DenseFactor<T>>> spare_factors;
  numeric::ScratchPool<T> scratch;
};

template <Scalar T>
DenseCholesky<T>::DenseCholesky(std::int64_t size, DenseOptions options)
    : state_(std::make_unique<State>(size, options)) {}

template <Scalar T>
DenseCholesky<T>::DenseCholesky(const DenseCholesky& other)
    : DenseCholesky(other.size(), other.state().options) {}

template <Scalar T>
DenseCholesky<T>& DenseCholesky<T>::operator=(const DenseCholesky& other) {
  if (this != &other) *this = DenseCholesky(other);
  return *this;
}

template <Scalar T>
DenseCholesky<T>::DenseCholesky(DenseCholesky&& other) noexcept = default;
template <Scalar T>
DenseCholesky<T>& DenseCholesky<T>::operator=(DenseCholesky&& other) noexcept = default;
template <Scalar T>
DenseCholesky<T>::~DenseCholesky() = default;

template <Scalar T>
typename DenseCholesky<T>::State& DenseCholesky<T>::state() const {
  if (!state_) throw Error("there is no plan: it was moved away");
  return *state_;
}

template <Scalar T>
std::int32_t DenseCholesky<T>::size() const {
  return state().n;
}

// A view that is copied into the call stalls it for as long as a tiny matrix takes.
template <Scalar T>
Status DenseCholesky<T>::factorize(const MatrixView<T>& a) {
  const Lower<T> lower = state().triangle_of(a);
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
  const Lower<const T> lower = state().triangle_of(factor);
  state_->check_solve(factor, b, x);
  if (size() > 0) state_->solve(lower, b, x, state_->options.threads);
}

template <Scalar T>
Status DenseCholesky<T>::update(MatrixView<T> factor, MatrixView<const T> w) {
  return state().change(Change::update, factor, w);
}

template <Scalar T>
Status DenseCholesky<T>::downdate(MatrixView<T> factor, MatrixView<const T> w) {
  return state().change(Change::downdate, factor, w);
}

template <Scalar T>
std::int64_t DenseCholesky<T>::factorize_batch(MatrixView<T> matrices, std::span<Status> statuses) {
  const Lower<T> first = state().triangle_of(matrices, std::ssize(statuses));
  if (size() > 0)
    state_->factorize_batch(first, statuses);
  else
    std::ranges::fill(statuses, Status());
  return std::ranges::count_if(statuses, [](Status status) { return !status; });
}

template <Scalar T>
void DenseCholesky<T>::solve_batch(MatrixView<const T> factors, MatrixView<const T> b,
                                   MatrixView<T> x) const {
  const Lower<const T> first = state().triangle_of(factors, b.columns());
  state_->check_solve(factors, b, x);
  if (size() > 0) state_->solve_batch(first, b, x);
}

template class DenseCholesky<double>;
template class DenseCholesky<float>;

}  // namespace symplan
