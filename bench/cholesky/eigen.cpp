// Times Eigen's SimplicialLDLT, which orders by its own AMD.
#include <Eigen/SparseCholesky>
#include <memory>
#include <stdexcept>

#include "bench/cholesky/measure.hpp"
#include "bench/support/eigen_view.hpp"

namespace symplan::bench {
namespace {

using EigenMatrix = Eigen::SparseMatrix<double>;

class EigenSolver : public Solver {
 public:
  explicit EigenSolver(const EigenMatrix& lower) : lower_(lower) { factor_.analyzePattern(lower); }

  void factorize() override {
    factor_.factorize(lower_);
    if (factor_.info() != Eigen::Success) throw std::runtime_error("Eigen found a zero pivot");
  }

  void solve(std::span<const double> b, std::span<double> x, int columns) override {
    if (columns == 1)
      solve_as<Eigen::VectorXd>(b, x, columns);
    else
      solve_as<Eigen::MatrixXd>(b, x, columns);
  }

 private:
  template <class Dense>
  void solve_as(std::span<const double> b, std::span<double> x, int columns) const {
    Dense::Map(x.data(), lower_.rows(), columns) =
        factor_.solve(Dense::Map(b.data(), lower_.rows(), columns));
  }

  const EigenMatrix& lower_;
  Eigen::SimplicialLDLT<EigenMatrix, Eigen::Lower> factor_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    const EigenMatrix matrix = eigen_view<Eigen::ColMajor>(lower);
    measure_times(trial, "Eigen", lower, [&] { return std::make_unique<EigenSolver>(matrix); });
  });
}
