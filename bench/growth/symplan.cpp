// The time and the memory of one operation on SHAPE:ROWS, in a fresh process, and the size of its
// job.
#include <map>
#include <numeric>
#include <sstream>

#include <symplan/symplan.hpp>

#include "bench/growth/shapes.hpp"
#include "bench/support/environment.hpp"
#include "bench/support/require.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {
namespace {

/// The operations. Each prepares what it needs, and then times one call of measure().
class Job {
 public:
  Job(const Trial& trial, const std::string& shape, int size)
      : trial_(trial),
        size_(size),
        edges_(edges_of(shape, size)),
        a_(laplacian(size, edges_)),
        b_(random_vector(size)),
        x_(size) {}

  void file() {
    measure([&] {
      std::stringstream text;
      write_matrix_market(text, a_);
      read_matrix_market(text);
    });
  }

  template <Ordering Method>
  void analysis() {
    measure([&] { plan_for(a_, Method); });
  }

  void changed_pattern() {
    const CholeskyPlan earlier = plan_for(a_);
    edges_.emplace_back(size_ / 2, size_ / 2 + 7);
    const Pattern changed = lower_pattern(size_, edges_);
    measure([&] { analyze_cholesky(changed, earlier, options()); });
  }

  template <Precision Kind>
  void cholesky() {
    const CholeskyPlan plan = plan_for(a_);
    measure([&] { solve_by(Cholesky<double>(plan, {.threads = threads(), .precision = Kind})); });
  }

  void quasi_definite() {
    const CholeskyPlan plan = plan_for(a_);
    measure([&] { solve_by(Ldlt<double>(plan, {threads(), Pivoting::none})); });
  }

  void shifted() {
    const CholeskyPlan plan = plan_for(a_);
    measure([&] { solve_by(Ldlt<double>(plan, {threads()}), -std::numbers::e); });
  }

  void saddle_point() {
    a_ = constrained(a_);
    x_ = b_ = random_vector(a_.rows());
    const CholeskyPlan plan = plan_for(a_);
    measure([&] {
      Ldlt<double> factor(plan, {threads()});
      solve_by(factor);
      factor.log_determinant();
    });
  }

  void solves() {
    constexpr int kColumns = 16;
    const Cholesky<double> factor = factored();
    std::vector<double> many = random_vector(b_.size() * kColumns);
    const MatrixView<double> columns(many.data(), size_, kColumns);
    measure([&] {
      factor.solve(columns, columns);
      factor.solve_sparse(std::array{size_ / 2}, std::array{1.0}, x_);
      (void)factor.solve_refined(a_.values(), b_, x_);
    });
  }

  void toolkit() {
    const Cholesky<double> factor = factored();
    measure([&] {
      factor.solve(Stage::Lt, b_, x_);
      factor.multiply(Stage::L, b_, x_);
      factor.log_determinant();
      factor.condition_estimate();
      Cholesky<double>(factor).export_llt();
    });
  }

  void update() {
    Cholesky<double> factor = factored();
    const std::array rows{edges_.back().first, edges_.back().second};
    measure([&] {
      require(factor.update(rows, std::array{1.0, -1.0}));
      require(factor.downdate(rows, std::array{1.0, -1.0}));
    });
  }

  void inverse() {
    const Cholesky<double> factor = factored();
    std::vector<double> values(a_.values().size());
    const std::array far{0, size_ / 2, size_ - 1};
    measure([&] {
      SelectedInverse inverse(factor);
      inverse.block(far, far, MatrixView(values.data(), 3, 3));
      inverse.diagonal(x_);
      inverse.on_pattern(values);
    });
  }

  void schur() {
    plan_for(a_);
    const std::array kept{size_ / 4, size_ / 2, size_ - 1};
    std::array<double, 9> s{};
    measure([&] {
      SchurComplement<double> schur(analyze_schur(a_.pattern(), kept, options()), {threads()});
      require(schur.factorize(a_));
      schur.complement(MatrixView(s.data(), 3, 3));
      schur.expand(b_, std::span(s).first(3), x_);
    });
  }

  void least_squares() {
    plan_for(a_);
    const SparseMatrix<double> a = incidence(size_, edges_);
    b_ = random_vector(a.rows());
    measure([&] {
      const AnalysisOptions once{.expected_factorizations = 1, .threads = threads()};
      LeastSquares<double> solver(analyze_least_squares(a.pattern(), once), {threads()});
      require(solver.factorize(a));
      solver.solve(b_, x_);
    });
  }

  void batch() {
    constexpr int kSystems = 4;
    const CholeskyPlan plan = plan_for(a_);
    std::vector<double> values, x = random_vector(b_.size() * kSystems);
    for (int k = 0; k < kSystems; ++k)
      values.insert(values.end(), a_.values().begin(), a_.values().end());
    const MatrixView<double> columns(x.data(), size_, kSystems);
    std::array<Status, kSystems> statuses;
    measure([&] {
      CholeskyBatch<double> batch(plan, kSystems, {threads()});
      (void)batch.factorize_and_solve({values.data(), a_.pattern().entries(), kSystems}, columns,
                                      columns, statuses);
      require(statuses[0]);
    });
  }

  void generated_code() {
    const CholeskyPlan plan = plan_for(a_);
    measure([&] { generate_cholesky(plan); });
  }

  void triangle() {
    const std::array rows{size_ / 2};
    measure([&] {
      const TriangularPlan plan = analyze_triangular(a_.pattern(), options());
      TriangularSolver<double> solver(plan, {threads()});
      require(solver.set_values(a_));
      solver.solve(b_, x_);
      solver.solve_sparse(rows, std::array{1.0});
      const ReachPlan reach = analyze_reach(plan, rows);
      solver.solve(reach, std::array{1.0}, std::span(x_).first(reach.rows().size()));
    });
  }

  template <class Approximation, iterative::Method Method>
  void iteration() {
    measure([&] {
      const MatrixProduct<double> product(a_, {threads(), Triangle::lower});
      Approximation approximation(a_.pattern(), {threads(), Triangle::lower});
      require(approximation.factorize(a_));
      (void)iterative::solve<double>(Method, product, approximation, b_, x_,
                                     {.threads = threads(), .max_iterations = 3});
    });
  }

  void rotations() {
    std::vector<int> first, second;
    for (const auto& edge : edges_) {
      first.push_back(edge.first);
      second.push_back(edge.second);
    }
    const std::vector<Rotation<double>> turns(edges_.size(), {0.6, 0.8});
    measure([&] {
      Rotator<double>(analyze_rotations(size_, first, second), {threads()})
          .rotate_rows(turns, MatrixView(b_.data(), size_, 1));
    });
  }

  // The last three suit only one shape each.
  void qr() {
    measure([&] {
      Qr<double> qr(analyze_qr(a_.pattern()), {threads()});
      require(qr.factorize(a_));
      qr.solve(b_, x_);
    });
  }

  void stencil() {
    const auto side = static_cast<int>(std::sqrt(size_));
    measure([&] {
      JacobiStencil<double>({side, side}, {threads()}).run(MatrixView(b_.data(), side, side), 100);
    });
  }

  void dense() {
    const auto side = static_cast<int>(std::sqrt(size_));
    const MatrixView a(b_.data(), side, side);
    for (int k = 0; k < side; ++k) a(k, k) = side;
    work_ = std::pow(side, 3);
    measure([&] {
      require(DenseCholesky<double>(side, {threads(), Triangle::lower}).factorize(a));
    });
  }

 private:
  int threads() const { return trial_.threads; }

  AnalysisOptions options(Ordering ordering = Ordering::automatic) const {
    return {Triangle::lower, ordering, 1, threads()};
  }

  // From here on, the job is as large as the factor.
  CholeskyPlan plan_for(const SparseMatrix<double>& a, Ordering ordering = Ordering::automatic) {
    const CholeskyPlan plan = analyze_cholesky(a.pattern(), options(ordering));
    entries_ = static_cast<double>(plan.factor_entries());
    work_ = plan.flops();
    return plan;
  }

  void solve_by(Factorization<double>& factor, double shift = 0) {
    require(factor.factorize(a_, shift));
    factor.solve(b_, x_);
  }
  void solve_by(Factorization<double>&& factor, double shift = 0) { solve_by(factor, shift); }

  Cholesky<double> factored() {
    Cholesky<double> factor(plan_for(a_), {threads()});
    require(factor.factorize(a_));
    return factor;
  }

  template <class Call>
  void measure(const Call& call) {
    const Stopwatch stopwatch;
    call();
    const std::string& name = trial_.settings.front();
    trial_.report("symplan", name + " seconds", stopwatch.seconds());
    trial_.report("symplan", name + " bytes", peak_resident_bytes() - idle_bytes_);
    trial_.report("symplan", name + " entries", entries_);
    trial_.report("symplan", name + " work", work_);
  }

  const Trial& trial_;
  double idle_bytes_ = peak_resident_bytes();
  int size_;
  Edges edges_;
  SparseMatrix<double> a_;
  std::vector<double> b_, x_;
  double entries_ = static_cast<double>(a_.pattern().entries()), work_ = entries_;
};

std::map<std::string, void (Job::*)()> operations() {
  using iterative::Method;
  return {{"file", &Job::file},
          {"analysis", &Job::analysis<Ordering::automatic>},
          {"dissection", &Job::analysis<Ordering::dissection>},
          {"min-fill", &Job::analysis<Ordering::min_fill>},
          {"changed-pattern", &Job::changed_pattern},
          {"cholesky", &Job::cholesky<Precision::full>},
          {"mixed", &Job::cholesky<Precision::mixed>},
          {"quasi-definite", &Job::quasi_definite},
          {"shifted", &Job::shifted},
          {"saddle-point", &Job::saddle_point},
          {"solves", &Job::solves},
          {"toolkit", &Job::toolkit},
          {"update", &Job::update},
          {"inverse", &Job::inverse},
          {"schur", &Job::schur},
          {"least-squares", &Job::least_squares},
          {"batch", &Job::batch},
          {"generated-code", &Job::generated_code},
          {"triangle", &Job::triangle},
          {"cg", &Job::iteration<IncompleteCholesky<double>, Method::conjugate_gradients>},
          {"gmres", &Job::iteration<IncompleteLu<double>, Method::gmres>},
          {"jacobi", &Job::iteration<BlockJacobi<double>, Method::jacobi>},
          {"rotations", &Job::rotations},
          {"qr", &Job::qr},
          {"stencil", &Job::stencil},
          {"dense", &Job::dense}};
}

void run(const Trial& trial) {
  if (trial.settings.size() != 1) throw std::runtime_error("name one operation with --setting");
  const std::size_t colon = trial.input.find(':');
  Job job(trial, trial.input.substr(0, colon), std::stoi(trial.input.substr(colon + 1)));
  (job.*operations().at(trial.settings.front()))();
}

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  std::vector<std::string> names;
  for (const auto& operation : symplan::bench::operations()) names.push_back(operation.first);
  return symplan::bench::run_trial(argc, argv, names, symplan::bench::run);
}
