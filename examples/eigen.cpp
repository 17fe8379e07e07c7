// Solves one Eigen system directly, and again by Eigen's conjugate gradients with symplan's IC(0).
#include <iostream>

#include <Eigen/IterativeLinearSolvers>

#include <symplan/adapters/eigen.hpp>

int main() {
  using Matrix = Eigen::SparseMatrix<double>;
  const int side = 30;
  const int n = side * side;

  Matrix lower(n, n);
  for (int j = 0; j < n; ++j) {
    lower.insert(j, j) = 4;
    if ((j + 1) % side != 0) lower.insert(j + 1, j) = -1;
    if (j + side < n) lower.insert(j + side, j) = -1;
  }
  lower.makeCompressed();
  const Eigen::VectorXd b = Eigen::VectorXd::Ones(n);

  const symplan::eigen::SimplicialLLT<Matrix> direct(lower);  // was Eigen::SimplicialLLT
  if (direct.info() != Eigen::Success) {
    std::cerr << direct.status().message() << '\n';
    return 1;
  }
  const Eigen::VectorXd x = direct.solve(b);

  Eigen::ConjugateGradient<Matrix, Eigen::Lower, symplan::eigen::IncompleteCholesky<double>> cg;
  const Eigen::VectorXd y = cg.setTolerance(1e-10).compute(lower).solve(b);
  std::cout << "after " << cg.iterations() << " iterations, CG is within " << (y - x).norm()
            << " of the direct solution\n";
  return cg.info() == Eigen::Success ? 0 : 1;
}
