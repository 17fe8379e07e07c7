// A way to factor a symmetric matrix and to solve with it.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include <symplan/factorization.hpp>

#include "numeric/factor.hpp"
#include "numeric/scratch_pool.hpp"

namespace symplan::factor {

using symbolic::Index;
using symbolic::kNone;
using symbolic::Offset;

using Progress = std::function<void(double)>;

template <class T>
Inertia inertia_of(const numeric::Factor<T>& factor);

/// Factorization checks sizes, symmetry and call order, and leaves the rest to one of these.
template <class T>
class Method {
 public:
  Method() = default;
  Method(const Method& /*other*/) {}
  Method& operator=(const Method&) = delete;
  virtual ~Method() = default;

  virtual std::unique_ptr<Method> clone() const = 0;

  /// Must fail, for any cause, if a value is not finite.
  virtual Status factorize(std::span<const T> values, T shift) = 0;

  virtual std::size_t workspace_size(Offset columns) const = 0;
  /// An empty workspace means the method's own. `reached` may be ignored; it is as in
  /// numeric::Factor::solve, for the caller's plan.
  virtual void solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                     const char* reached) const = 0;

  /// The factor of the matrix itself, to working precision.
  virtual const numeric::Factor<T>& numbers() const = 0;
  /// The test for a singular matrix, where factorize() may have left it to a solve.
  virtual Status test_singularity() const { return {}; }
  void require_regular() const;
  virtual Index changed_pivots() const { return 0; }
  virtual Inertia inertia() const { return inertia_of(numbers()); }
  virtual double log_determinant() const;
  /// The matrix's 1-norm, or an estimate of it from below.
  virtual double norm() const;

  /// The method that does the work in full precision, and will from now to the next factorize().
  virtual Method& in_full_precision() { return *this; }

  /// Calls use(scratch) with the workspace, or if that is empty with `size` scalars from a pool.
  template <class Use>
  void with_scratch(std::span<T> workspace, std::size_t size, const Use& use) const {
    if (workspace.empty())
      scratch_.lend(size, use);
    else
      use(workspace);
  }

 protected:
  /// So that a later call allocates nothing.
  void reserve_scratch(std::size_t size) {
    scratch_.lend(size, [](std::span<T>) {});
  }

 private:
  mutable numeric::ScratchPool<T> scratch_;
};

/// Throws unless the solve found a finite x.
template <class T>
void require_solved(numeric::SolveOutcome outcome, MatrixView<const T> b);

extern template class Method<double>;
extern template class Method<float>;

}  // namespace symplan::factor
