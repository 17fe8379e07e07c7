// Times Cholesky's update and downdate, through its public interface, with every check on.
#include "bench/cholesky/symplan_solver.hpp"
#include "bench/updates/measure.hpp"

namespace symplan::bench {
namespace {

class SymplanFactor : public ChangingFactor {
 public:
  SymplanFactor(const Matrix& lower, int threads, Ordering ordering)
      : lower_(lower),
        factor_(plan_for(lower, threads, kManyFactorizations, ordering), {.threads = threads}) {}

  void start(const std::vector<Vectors>& changes) override {
    require(factor_.factorize(lower_.values));
    changes_.clear();
    for (const Vectors& w : changes)
      changes_.emplace_back(Pattern::csc(lower_.size(), w.rank(), w.starts, w.rows), w.values);
  }

  void update(std::size_t change) override { require(factor_.update(changes_[change])); }
  void downdate(std::size_t change) override { require(factor_.downdate(changes_[change])); }
  void solve(std::span<const double> b, std::span<double> x) override { factor_.solve(b, x); }

 private:
  const Matrix& lower_;
  Cholesky<double> factor_;
  std::vector<SparseMatrix<double>> changes_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan;
  using namespace symplan::bench;
  return run_trial(argc, argv, {"default", "METIS"}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    for (const std::string& setting : trial.settings) {
      const bool is_default = setting == "default";
      SymplanFactor factor(lower, trial.threads,
                           is_default ? Ordering::automatic : Ordering::metis);
      measure_changes(trial, is_default ? "symplan" : "symplan METIS", lower, factor);
    }
  });
}
