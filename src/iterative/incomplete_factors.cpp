// Symmetric Gauss-Seidel, ILU(0) and IC(0): three ways to fill a pair of triangles.
#include <limits>

#include "src/iterative/triangular_pair.hpp"
#include "src/value_faults.hpp"

namespace symplan {
namespace iterative {
namespace {

// Below this share of its diagonal entry, a pivot is only rounding.
template <class T>
constexpr T kLeastPivot = std::numeric_limits<T>::epsilon();

template <class T>
class GaussSeidelPair final : public TriangularPair<T> {
 public:
  GaussSeidelPair(const Pattern& pattern, SweepOptions options)
      : TriangularPair<T>(pattern, options, /*symmetric=*/false) {}

  Status factorize(std::span<const T> /*values*/) override {
    if (Status status = this->load(); !status) return status;
    this->eliminate([l = this->l(), u = this->u()](Index row, T* /*dense*/) {
      numeric::gauss_seidel_row(row, l, u);
    });
    return this->finish();
  }
};

template <class T>
class LuPair final : public TriangularPair<T> {
 public:
  LuPair(const Pattern& pattern, SweepOptions options)
      : TriangularPair<T>(pattern, options, /*symmetric=*/false) {}

  Status factorize(std::span<const T> /*values*/) override {
    if (Status status = this->load(); !status) return status;
    this->eliminate([l = this->l(), u = this->u()](Index row, T* dense) {
      numeric::incomplete_lu_row(row, l, u, dense);
    });
    const Status status = this->find_fault(StatusCode::breakdown, [&](Index row) {
      return !(std::abs(this->pivot(row)) > kLeastPivot<T> * std::abs(this->diagonal(row)));
    });
    return status ? this->finish() : status;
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
    if (status) status = attempt();
    while (status.code() == StatusCode::breakdown && shift_ < kLastShift) {
      shift_ = std::max(2 * shift_, kFirstShift);
      status = attempt();
    }
    return status ? this->finish() : status;
  }

 private:
  static constexpr T kFirstShift = 0x1p-10;
  // This makes any positive definite matrix, scaled to a unit diagonal, diagonally dominant.
  static constexpr T kLastShift = 0x1p31;

  Status attempt() {
    Status status = this->load();
    if (status)
      status = this->find_fault(StatusCode::not_positive_definite,
                                [&](Index row) { return this->diagonal(row) < 0; });
    if (!status) return status;
    this->eliminate([l = this->l(), u = this->u(), shift = shift_](Index row, T* dense) {
      numeric::incomplete_cholesky_row(row, l, u.values, shift, dense);
    });
    return this->find_fault(StatusCode::breakdown, [&](Index row) {
      return !(this->pivot(row) > kLeastPivot<T> * this->diagonal(row));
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
    : Preconditioner<T>(std::make_unique<iterative::LuPair<T>>(pattern, options)) {}

template <Scalar T>
IncompleteCholesky<T>::IncompleteCholesky(const Pattern& pattern, SweepOptions options)
    : Preconditioner<T>(std::make_unique<iterative::CholeskyPair<T>>(pattern, options)) {}

template <Scalar T>
T IncompleteCholesky<T>::shift() const {
  return static_cast<const iterative::CholeskyPair<T>&>(this->approximation()).shift();
}

template class SymmetricGaussSeidel<double>;
template class SymmetricGaussSeidel<float>;
template class IncompleteLu<double>;
template class IncompleteLu<float>;
template class IncompleteCholesky<double>;
template class IncompleteCholesky<float>;

}  // namespace symplan
