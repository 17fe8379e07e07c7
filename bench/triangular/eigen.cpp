// Times Eigen's solve with a row-major triangle.
#include <span>

#include "bench/support/eigen_view.hpp"
#include "bench/triangular/measure.hpp"

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"solve", "subnormal"}, [](const Trial& trial) {
    TriangularRace race(trial, "Eigen");
    const Matrix rows = transposed(race.lower());
    const auto lower = eigen_view<Eigen::RowMajor>(rows);
    race.time_dense([&](std::span<const double> b, std::span<double> x) {
      Eigen::VectorXd::Map(x.data(), rows.size()) =
          lower.triangularView<Eigen::Lower>().solve(Eigen::VectorXd::Map(b.data(), rows.size()));
    });
  });
}
