#include <symplan/triangular_solver.hpp>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <optional>

#include "numeric/small_reach.hpp"
#include "src/reach_values.hpp"
#include "src/value_intake.hpp"

namespace symplan {
namespace {

using symbolic::Index;
using symbolic::kNone;

[[noreturn, gnu::noinline]] void throw_error(const char* message) { throw Error(message); }

// A solve can take less time than a call, so the call is left for what looks wrong.
template <class T>
void check_sparse_b(std::span<const T> b_values, std::size_t count, std::span<const T> x) {
  const std::less<const T*> before;
  if (b_values.size() != count ||
      (before(b_values.data(), x.data() + x.size()) && before(x.data(), b_values.data() + count)))
    check_sparse_values(b_values, count, x);
}

}  // namespace

template <Scalar T>
struct TriangularSolver<T>::State {
  State(const TriangularPlan& plan, ExecutorOptions options)
      : plan(plan),
        analysis(*plan.analysis()),
        options(options),
        intake(analysis.pattern, analysis.options.triangle, analysis.options.unit_diagonal),
        solver(analysis.substitution, analysis.triangle.rows, options.threads),
        reach_values(analysis, solver, options.threads) {
    check_threads(options.threads);
    if (has_few_entries(analysis.triangle))
      few.emplace(Few{{analysis.triangle.order, analysis.triangle.rows.with_sources()}});
  }
  State(const State& other) : State(other.plan, other.options) {
    intake.copy_outcome(other.intake);
    few = other.few;
    if (intake.has_values()) solver.load(other.solver);
  }

  Status load(const T* values) {
    reach_values.note_new_values();
    const Index singular =
        solver.load(values, analysis.options.unit_diagonal ? numeric::Diagonal::unread
                                                           : numeric::Diagonal::entries);
    if (singular != kNone) return {StatusCode::zero_diagonal, singular, singular};
    if (few) {
      std::array<Index, symbolic::kFewEntries> places;
      std::iota(places.begin(), places.end(), 0);
      solver.unload(places, few->values.data());
    }
    return {};
  }

  void require_values() const { intake.require_values("set_values"); }

  // A b that is not finite always spoils x, so it is sought beforehand only if it would be lost.
  void solve(const MatrixView<const T>& b, const MatrixView<T>& x) const {
    require_values();
    check_right_hand_sides<T>(b, x, size());
    const bool in_place = b.data() == x.data();
    if (in_place) check_finite(b);
    if (substitute(b, x)) return;
    if (!in_place) check_finite(b);
    throw_overflow();
  }

  // Returns whether x is finite.
  bool substitute(const MatrixView<const T>& b, const MatrixView<T>& x) const {
    if (!few) return solver.solve(b, x);
    bool finite = true;
    for (std::int64_t k = 0; k < b.columns(); ++k)
      finite &= numeric::solve_by_rows(few->triangle, few->values.data(), b.column(k).data(),
                                       x.column(k).data());
    return finite;
  }

  // Whatever is wrong with b or x, it only returns false.
  [[gnu::always_inline]] bool solve_small_reach(const T* values, const Indices& b_rows,
                                                std::span<const T> b_values,
                                                SparseVector<T>& x) const {
    numeric::SmallReach<T> reach(analysis.triangle.order);
    if (b_rows.size() > reach.kRoom) return false;
    for (std::size_t k = 0; k < b_rows.size(); ++k) {
      if (b_rows[k] < 0 || b_rows[k] >= size()) return false;
      reach.add(static_cast<Index>(b_rows[k]), b_values[k]);
    }
    if (!reach.solve(reach_values.dependents(), values)) return false;
    x.rows.resize(reach.size());
    x.values.resize(reach.size());
    reach.write(x.rows.data(), x.values.data());
    return true;
  }

  [[gnu::noinline]] void solve_any_reach(const T* values, const Indices& b_rows,
                                         std::span<const T> b_values, SparseVector<T>& x) {
    auto scratch = sparse_scratch.borrow();
    copy_indices(b_rows, "b_rows", size(), "rows", scratch->b_rows);
    scratch->dense.resize(size());
    const symbolic::Dependents& dependents = reach_values.dependents();
    const auto reach = scratch->finder.find(dependents, scratch->b_rows);
    x.rows.assign(reach.begin(), reach.end());
    x.values.resize(reach.size());

    T* const dense = scratch->dense.data();
    for (std::size_t k = 0; k < b_values.size(); ++k) dense[scratch->b_rows[k]] += b_values[k];
    if (numeric::solve_by_columns(dependents, values, analysis.triangle.order.is_reversed, reach,
                                  dense, x.values.data()))
      return;
    check_sparse_finite(b_values);
    throw_overflow();
  }

  Index size() const { return analysis.triangle.order.size; }

  struct Few {
    symbolic::LowerTriangle triangle;
    std::array<T, symbolic::kFewEntries> values = {};  // by place
  };

  struct SparseScratch {
    symbolic::RawArray<Index> b_rows;
    symbolic::ReachFinder finder;
    symbolic::Array<T> dense;  // all zeros between calls
  };

  TriangularPlan plan;
  const symbolic::TriangularAnalysis& analysis;
  ExecutorOptions options;
  ValueIntake<T> intake;
  numeric::Substituter<T> solver;
  std::optional<Few> few;
  ReachValues<T> reach_values;
  symbolic::Pool<SparseScratch> sparse_scratch;
};

template <Scalar T>
TriangularSolver<T>::TriangularSolver(const TriangularPlan& plan, ExecutorOptions options)
    : state_(std::make_unique<State>(plan, options)) {}

template <Scalar T>
const TriangularPlan& TriangularSolver<T>::plan() const {
  return state_->plan;
}

template <Scalar T>
Status TriangularSolver<T>::set_values(std::span<const T> values) {
  State& self = *state_;
  return self.intake.accept(values, self.analysis.stored.repeats,
                            [&](const T* checked) { return self.load(checked); });
}

template <Scalar T>
Status TriangularSolver<T>::set_values(const SparseMatrix<T>& matrix) {
  return set_values(state_->intake.values_of(matrix));
}

template <Scalar T>
void TriangularSolver<T>::solve(std::span<const T> b, std::span<T> x) const {
  state_->solve(one_column(b), one_column(x));
}

template <Scalar T>
void TriangularSolver<T>::solve(MatrixView<const T> b, MatrixView<T> x) const {
  state_->solve(b, x);
}

template <Scalar T>
void TriangularSolver<T>::solve(const ReachPlan& reach, std::span<const T> b_values,
                                std::span<T> x_values) const {
  State& self = *state_;
  self.require_values();
  const symbolic::ReachAnalysis& pruned = *reach.analysis();
  if (pruned.whole.get() != &self.analysis)
    throw_error("the reach was analyzed for another plan's pattern");
  if (x_values.size() != pruned.rows.size())
    check_size("values in x for the reach's pattern", std::ssize(x_values),
               std::ssize(pruned.rows));
  check_sparse_b<T>(b_values, pruned.b_places.size(), x_values);

  T* const x = x_values.data();
  // A call of memset would take longer than the smallest solves.
  if (x_values.size() > 2)
    std::ranges::fill(x_values, 0);
  else if (!x_values.empty())
    x_values.front() = x_values.back() = 0;
  for (std::size_t k = 0; k < b_values.size(); ++k) x[pruned.b_places[k]] += b_values[k];
  if (has_few_entries(pruned.triangle)
          ? numeric::solve_by_rows(pruned.triangle, self.reach_values.by_columns(), x, x)
          : self.reach_values.solver_for(reach.analysis())
                .solve(one_column(x_values), one_column(x_values)))
    return;
  check_sparse_finite(b_values);
  throw_overflow();
}

template <Scalar T>
void TriangularSolver<T>::solve_sparse(const Indices& b_rows, std::span<const T> b_values,
                                       SparseVector<T>& x) const {
  State& self = *state_;
  self.require_values();
  check_sparse_b<T>(b_values, b_rows.size(), x.values);
  const T* const values = self.reach_values.by_columns();
  if (!self.solve_small_reach(values, b_rows, b_values, x))
    self.solve_any_reach(values, b_rows, b_values, x);
}

template <Scalar T>
SparseVector<T> TriangularSolver<T>::solve_sparse(Indices b_rows,
                                                  std::span<const T> b_values) const {
  SparseVector<T> x;
  solve_sparse(b_rows, b_values, x);
  return x;
}

template class TriangularSolver<double>;
template class TriangularSolver<float>;

}  // namespace symplan
