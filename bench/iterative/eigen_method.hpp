// Eigen's ConjugateGradient, with any preconditioner.
#pragma once

#include <Eigen/IterativeLinearSolvers>
#include <memory>
#include <stdexcept>
#include <string>

#include "bench/iterative/measure.hpp"
#include "bench/support/eigen_view.hpp"

namespace symplan::bench {

/// Only with both halves, in rows, does Eigen's product use threads.
using EigenRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

template <class Preconditioner>
class EigenMethod : public Method {
 public:
  template <class Configure>
  EigenMethod(const EigenRows& matrix, Configure configure) {
    configure(method_.preconditioner());
    method_.setMaxIterations(kMaxIterations).compute(matrix);
    if (method_.info() != Eigen::Success) throw std::runtime_error("the factorization broke down");
  }

  std::int64_t solve(std::span<const double> b, std::span<double> x, double tolerance) override {
    method_.setTolerance(tolerance);
    Eigen::VectorXd::Map(x.data(), std::ssize(x)) =
        method_.solve(Eigen::VectorXd::Map(b.data(), std::ssize(b)));
    if (method_.info() != Eigen::Success) throw std::runtime_error("Eigen's CG did not converge");
    return method_.iterations() + 1;  // Eigen does not count the one that converges.
  }

 private:
  Eigen::ConjugateGradient<EigenRows, Eigen::Lower | Eigen::Upper, Preconditioner> method_;
};

/// As measure_method(). `configure` gets the preconditioner before its set-up.
template <class Preconditioner, class Configure = void (*)(Preconditioner&)>
double measure_in_eigen(
    const Trial& trial, const std::string& contender, const Matrix& lower,
    Configure configure = [](Preconditioner&) {}) {
  const EigenRows matrix = eigen_view<Eigen::RowMajor>(mirrored(lower));
  return measure_method(trial, contender, lower, [&] {
    return std::make_unique<EigenMethod<Preconditioner>>(matrix, configure);
  });
}

}  // namespace symplan::bench
