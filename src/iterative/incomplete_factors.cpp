// Symmetric Gauss-Seidel, ILU(0) and IC(0): three ways to fill a pair of triangles.
#include <atomic>
#include <cmath>

#include "numeric/iterative/cholesky_kernel.hpp"
#include "src/iterative/triangular_pair.hpp"
#include "src/value_faults.hpp"

namespace symplan {
namespace iterative {
namespace {

using numeric::Diagonal;

/// L has a unit diagonal.
template <class T>
class LuPair : public TriangularPair<T> {
 public:
  LuPair(const Pattern& pattern, SweepOptions options)
      : TriangularPair<T>(pattern, options, /*symmetric=*/false) {}

  Status factorize(std::span<const T> /*values*/) final {
    if (Status status = this->find_zero_diagonal(); !status) return status;
    this->load();
    if (Status status = find_factors(); !status) return status;
    this->forward().load(this->l().values, Diagonal::unread);
    if (const Index row = this->backward().load(this->u().values, Diagonal::entries); row != kNone)
      return this->fault_at(StatusCode::breakdown, row);
    if (!this->forward().has_finite_values()) return overflow_in(this->l());
    return this->backward().has_finite_values() ? Status() : overflow_in(this->u());
  }

 protected:
  virtual Status find_factors() = 0;

 private:
  // Names the pivot by which the first such entry was divided, or will be.
  Status overflow_in(numeric::TriangleRows<T> rows) const {
    Index row = 0;
    for (Offset place = 0;; ++place) {
      row += static_cast<Index>(place > rows.last(row));
      if (!std::isfinite(rows.values[place]))
        return this->fault_at(StatusCode::breakdown, std::min(row, rows.columns[place]));
    }
  }
};

template <class T>
class GaussSeidelPair final : public LuPair<T> {
 public:
  using LuPair<T>::LuPair;

 private:
  Status find_factors() override {
    for (Index row = 0, size = this->input.size(); row < size; ++row)
      numeric::gauss_seidel_row(row, this->l(), this->u());
    return {};
  }
};

template <class T>
class IncompleteLuPair final : public LuPair<T> {
 public:
  using LuPair<T>::LuPair;

 private:
  Status find_factors() override {
    const numeric::TriangleRows<T> l = this->l(), u = this->u();
    this->eliminate(1, [&, &plan = this->elimination()](Index task, T* dense) {
      const Index* first = plan.unknowns.data() + plan.cursors[task].block;
      for (const symbolic::RowBatch batch : plan.batches_of(task))
        for (const Index* const end = first + batch.blocks; first != end; ++first)
          for (Index lane = 0; lane < symbolic::height_of(batch.kind); ++lane)
            numeric::incomplete_lu_row(*first + lane, l, u, dense);
    });
    return this->find_fault(StatusCode::breakdown, [&](Index row) {
      return !(std::abs(u.values[u.first(row)]) >
               numeric::kLeastPivot<T> * std::abs(l.values[l.last(row)]));
    });
  }
};

template <class T>
class CholeskyPair final : public TriangularPair<T> {
 public:
  CholeskyPair(const Pattern& pattern, SweepOptions options)
      : TriangularPair<T>(pattern, options, /*symmetric=*/true) {
    if (options.triangle == Triangle::both) mirrors_ = symbolic::mirrors_of(pattern);
  }

  T shift() const { return shift_; }

  Status factorize(std::span<const T> values) override {
    shift_ = 0;
    Status status = find_not_symmetric(this->input.pattern(), mirrors_, values);
    if (status && !attempt()) status = recover();
    if (!status || this->is_thin_chain()) return status;
    this->forward().load(this->l().values, Diagonal::reciprocals);
    this->backward().load(this->l().values, Diagonal::reciprocals);
    return {};
  }

 private:
  static constexpr T kFirstShift = 0x1p-10;
  // This makes any positive definite matrix, scaled to a unit diagonal, diagonally dominant.
  static constexpr T kLastShift = 0x1p31;

  // An entry that overflows spoils its row's pivot. Only the last attempt goes on after a fault, so
  // that the first in the plan's order is known.
  bool attempt() {
    this->load();
    const symbolic::Substitution& plan = this->elimination();
    const auto factor_task = numeric::best_incomplete_cholesky_kernel<T>().factor_task;
    const bool is_last = shift_ == kLastShift;
    std::atomic<bool> is_sound = true;
    this->eliminate(plan.tall_blocks > 0 ? symbolic::kTallestBlock : 1, [&](Index task, T* dense) {
      if ((is_sound || is_last) && !factor_task(plan, task, this->l(), shift_, is_last, dense))
        is_sound = false;
    });
    return is_sound;
  }

  Status recover() {
    Status status = this->find_zero_diagonal();
    if (status)
      status = this->find_fault(StatusCode::not_positive_definite,
                                [&](Index row) { return this->diagonal(row) < 0; });
    if (!status) return status;
    while (shift_ < kLastShift) {
      shift_ = std::max(2 * shift_, kFirstShift);
      if (attempt()) return {};
    }
    return this->find_fault(StatusCode::breakdown, [l = this->l()](Index row) {
      return std::isnan(l.values[l.last(row)]);
    });
  }

  symbolic::Mirrors mirrors_;  // empty unless both triangles are read
  T shift_ = 0;
};

}  // namespace
}  // namespace iterative

template <Scalar T>
SymmetricGaussSeidel<T>::SymmetricGaussSeidel(const Pattern& pattern, SweepOptions options)
    : Preconditioner<T>(std::make_unique<iterative::GaussSeidelPair<T>>(pattern, options)) {}

template <Scalar T>
IncompleteLu<T>::IncompleteLu(const Pattern& pattern, SweepOptions options)
    : Preconditioner<T>(std::make_unique<iterative::IncompleteLuPair<T>>(pattern, options)) {}

template <Scalar T>
IncompleteCholesky<T>::IncompleteCholesky(const Pattern& pattern, SweepOptions options)
    : Preconditioner<T>(std::make_unique<iterative::CholeskyPair<T>>(pattern, options)) {}

template <Scalar T>
T IncompleteCholesky<T>::shift() const {
  return static_cast<const iterative::CholeskyPair<T>&>(*this->approximation_).shift();
}

template class SymmetricGaussSeidel<double>;
template class SymmetricGaussSeidel<float>;
template class IncompleteLu<double>;
template class IncompleteLu<float>;
template class IncompleteCholesky<double>;
template class IncompleteCholesky<float>;

}  // namespace symplan
