#include <sstream>
#include <thread>

#include "tests/stress/trial.hpp"
#include "tests/support/grids.hpp"

namespace symplan::testing {
namespace {

template <class T>
using Vector = std::vector<T>;

template <class T>
constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

// The lower triangle of a matrix with a dominant, positive diagonal.
Entries lower_entries(const Trial& trial, const char* large = "grid3d:13") {
  if (!trial.is_large) return entries_of(random_positive_definite(trial.seed, 50));
  Entries entries = entries_of(generated_matrix(large));
  for (Entry& entry : entries) entry.value += entry.row == entry.column ? 1 : 0;
  return entries;
}

int size_of(const Entries& lower) { return lower.back().column + 1; }

template <class T>
SparseMatrix<T> symmetric(const Entries& lower) {
  return compress<T>(size_of(lower), in_triangle(lower, Triangle::both));
}

AnalysisOptions analysis_options(const Trial& trial) {
  return {.ordering = trial.ordering, .threads = trial.threads};
}

template <class T>
MatrixView<T> columns_of(Vector<T>& cells, std::int64_t rows) {
  return {cells.data(), rows, std::ssize(cells) / rows};
}

template <class T>
Vector<T> times(const SparseMatrix<T>& a, const Vector<T>& x) {
  Vector<T> y(a.rows());
  for (const auto [row, column, value] : entries_of(a)) y[row] += value * x[column];
  return y;
}

template <class T>
void check_near(Trial& trial, const Vector<T>& x, const Vector<T>& expected) {
  REQUIRE(x.size() == expected.size());
  double size = 0;
  for (const double entry : expected) size = std::max(size, std::abs(entry));
  CHECK(std::equal(x.begin(), x.end(), expected.begin(),
                   [&](T a, T b) { return std::abs(a - b) <= 2000 * kEpsilon<T> * size; }));
  trial.record(x);
}

template <class T>
void check_solution(Trial& trial, const SparseMatrix<T>& a, const Vector<T>& x,
                    const Vector<T>& b) {
  const std::size_t n = a.rows();
  for (std::size_t at = 0; at < b.size(); at += n)
    CHECK(backward_error(a, std::span(x).subspan(at, n), std::span(b).subspan(at, n)) <
          30 * kEpsilon<T>);
  trial.record(x);
}

// Solves for one column, from all callers at once.
template <class T, class Solver>
Vector<T> solution(Trial& trial, const Solver& solver, const Vector<T>& b, int unknowns) {
  Vector<Vector<T>> x(trial.callers, Vector<T>(unknowns));
  {
    Vector<std::jthread> others;
    others.reserve(trial.callers);
    for (int k = 1; k < trial.callers; ++k) others.emplace_back([&, k] { solver.solve(b, x[k]); });
    CALL(solver.solve(b, x[0]));
  }
  CHECK(std::count(x.begin(), x.end(), x[0]) == trial.callers);
  return x[0];
}

template <class T, class Solver>
void check_solves(Trial& trial, const Solver& solver, const SparseMatrix<T>& a) {
  const int n = a.rows();
  Vector<T> b = random_vector<T>(n, trial.seed), many = random_vector<T>(5 * n), x(5 * n);
  check_solution(trial, a, solution(trial, solver, b, n), b);
  CALL(solver.solve(columns_of(many, n), columns_of(x, n)));
  check_solution(trial, a, x, many);
}

template <class T>
void check_toolkit(Trial& trial, const Factorization<T>& factor, const SparseMatrix<T>& a) {
  check_solves(trial, factor, a);
  const int n = a.rows();
  const std::array rows{n - 1, 0, n - 1};
  Vector<T> b(n), x(n), y(n);
  for (const int row : rows) b[row] += 1;
  CALL(factor.solve_sparse(rows, std::array<T, 3>{1, 1, 1}, x));
  check_solution(trial, a, x, b);
  CHECK(CALL(factor.solve_refined(a.values(), b, x)).converged);
  check_solution(trial, a, x, b);

  Vector<T> staged = b;
  for (const Stage stage : {Stage::P, Stage::L, Stage::D, Stage::Lt, Stage::Pt})
    CALL(factor.solve(stage, staged, staged));
  check_near(trial, staged, x);
  for (const Stage stage : {Stage::P, Stage::Lt, Stage::D, Stage::L, Stage::Pt})
    CALL(factor.multiply(stage, staged, staged));
  check_near(trial, staged, b);

  const LdltFactors<T> parts = CALL(factor.export_ldlt());
  double logarithm = 0;
  for (int k = 0; k < n; ++k) {
    double block = parts.diagonal[k];
    if (const double coupling = parts.subdiagonal[k]; coupling != 0)
      block = block * parts.diagonal[++k] - coupling * coupling;
    logarithm += std::log(std::abs(block));
  }
  CHECK(std::abs(CALL(factor.log_determinant()) - logarithm) < 100 * n * kEpsilon<T>);
  CHECK(CALL(factor.condition_estimate()) > 0.99);

  auto inverse = CALL(SelectedInverse<T>(factor));
  Vector<int> all(n);
  std::iota(all.begin(), all.end(), 0);
  Vector<T> first(n), diagonal(n);
  first[0] = 1;
  CALL(inverse.block(all, std::array{0}, columns_of(y, n)));
  check_near(trial, y, solution(trial, factor, first, n));
  CALL(inverse.diagonal(diagonal));
  CALL(inverse.entries(all, all, y));
  check_near(trial, y, diagonal);
}

template <class T, Precision kPrecision = Precision::full>
void cholesky(Trial& trial) {
  const auto a = symmetric<T>(lower_entries(trial));
  const Pattern& given = a.pattern();
  const auto pattern = CALL(Pattern::csc(a.rows(), a.rows(), given.starts(), given.indices()));
  const auto plan = CALL(analyze_cholesky(pattern, analysis_options(trial)));
  auto factor = CALL(Cholesky<T>(plan, {.threads = trial.threads, .precision = kPrecision}));
  CHECK(CALL(factor.factorize(a, -1000)).code() == StatusCode::not_positive_definite);
  REQUIRE(CALL(factor.factorize(a)));
  check_toolkit(trial, CALL(Cholesky<T>(factor)), a);
}

template <class T>
void changes(Trial& trial) {
  Entries lower = lower_entries(trial);
  const int n = size_of(lower);
  const auto a = symmetric<T>(lower);
  const auto earlier = CALL(analyze_cholesky(a.pattern(), analysis_options(trial)));

  // A + w w^T, where w joins the first unknown to the last.
  const std::array w_rows{0, n - 1};
  const std::array<T, 2> w{1, 1};
  lower.insert(lower.begin(), {{0, 0, 1}, {n - 1, n - 1, 1}, {n - 1, 0, n > 1 ? 1.0 : 2.0}});
  const auto changed = symmetric<T>(lower);
  const auto plan = CALL(analyze_cholesky(changed.pattern(), earlier, {.threads = trial.threads}));
  auto factor = CALL(Cholesky<T>(plan, {.threads = trial.threads}));
  REQUIRE(CALL(factor.factorize(a)));
  REQUIRE(CALL(factor.update(w_rows, w)));
  check_solves(trial, factor, changed);
  REQUIRE(CALL(factor.downdate(w_rows, w)));
  check_solves(trial, factor, a);
}

template <class T>
void check_ldlt(Trial& trial, const SparseMatrix<T>& a, Pivoting pivoting, int negative) {
  const auto plan = CALL(analyze_cholesky(a.pattern(), analysis_options(trial)));
  auto factor = CALL(Ldlt<T>(plan, {.threads = trial.threads, .pivoting = pivoting}));
  REQUIRE(CALL(factor.factorize(a)));
  CHECK(CALL(factor.inertia()) == Inertia{a.rows() - negative, negative});
  check_toolkit(trial, CALL(Ldlt<T>(factor)), a);
}

template <class T>
void quasi_definite(Trial& trial) {
  Entries lower = lower_entries(trial);
  for (Entry& entry : lower)
    if (entry.row == entry.column && entry.row % 2 == 1) entry.value = -entry.value;
  check_ldlt(trial, symmetric<T>(lower), Pivoting::none, size_of(lower) / 2);
}

// [0 A; A 0]
template <class T>
void indefinite(Trial& trial) {
  const Entries lower = lower_entries(trial, "grid3d:9");
  const int n = size_of(lower);
  Entries below = in_triangle(lower, Triangle::both);
  for (Entry& entry : below) entry.row += n;
  check_ldlt(trial, compress<T>(2 * n, in_triangle(below, Triangle::both)), Pivoting::safe, n);
}

template <class T>
void schur(Trial& trial) {
  const auto a = symmetric<T>(lower_entries(trial));
  std::mt19937 random(trial.seed);
  Vector<int> kept = random_permutation(a.rows(), random);
  const int m = std::min(1 + a.rows() / 4, 40);
  kept.resize(m);
  const auto plan = CALL(analyze_schur(a.pattern(), kept, analysis_options(trial)));
  auto complement = CALL(SchurComplement<T>(plan, {.threads = trial.threads}));
  REQUIRE(CALL(complement.factorize(a)));

  Vector<T> b = random_vector<T>(a.rows()), x(a.rows()), s(m * m), g(m);
  CALL(complement.complement(columns_of(s, m)));
  CALL(complement.reduce(b, g));
  auto dense = CALL(DenseCholesky<T>(m));
  REQUIRE(CALL(dense.factorize(columns_of(s, m))));
  CALL(dense.solve(columns_of(s, m), g, g));
  CALL(complement.expand(b, g, x));
  check_solution(trial, a, x, b);
}

template <class T>
void batches(Trial& trial) {
  const auto a = symmetric<T>(lower_entries(trial, "grid2d:9"));
  const int n = a.rows(), count = trial.is_large ? 150 : 1 + static_cast<int>(trial.seed * 7 % 20);
  Vector<T> values, b = random_vector<T>(n * count), x(b.size());
  for (int k = 0; k < count; ++k) values.insert(values.end(), a.values().begin(), a.values().end());
  const auto matrices = columns_of(values, a.pattern().entries());
  Vector<Status> statuses(count);

  const auto plan = CALL(analyze_cholesky(a.pattern(), analysis_options(trial)));
  auto factors = CALL(CholeskyBatch<T>(plan, count, {.threads = trial.threads}));
  REQUIRE(CALL(factors.factorize(matrices, statuses)) == 0);
  CALL(factors.solve(columns_of(b, n), columns_of(x, n)));
  check_solution(trial, a, x, b);
  auto pivoted = CALL(LdltBatch<T>(plan, count, {.threads = trial.threads}));
  x.assign(x.size(), 0);
  REQUIRE(CALL(pivoted.factorize_and_solve(matrices, columns_of(b, n), columns_of(x, n),
                                           statuses)) == 0);
  check_solution(trial, a, x, b);
}

// Two copies of a triangle, one above the other.
template <class T>
SparseMatrix<T> tall_matrix(const Entries& lower) {
  const int n = size_of(lower);
  Entries entries = lower;
  for (const auto [row, column, value] : lower) entries.push_back({n + row, column, -value});
  const auto square = compress<T>(2 * n, entries);
  return {
      Pattern::csc(2 * n, n, square.pattern().starts().first(n + 1), square.pattern().indices()),
      {square.values().begin(), square.values().end()}};
}

template <class T>
void least_squares(Trial& trial) {
  const auto a = tall_matrix<T>(lower_entries(trial, "grid3d:11"));
  const Vector<T> exact = random_vector<T>(a.columns());
  const auto plan = CALL(analyze_least_squares(a.pattern(), analysis_options(trial)));
  auto fit = CALL(LeastSquares<T>(plan, {.threads = trial.threads}));
  REQUIRE(CALL(fit.factorize(a)));
  check_near(trial, solution(trial, fit, times(a, exact), a.columns()), exact);

  auto normal = CALL(NormalCholesky<T>(plan, {.threads = trial.threads}));
  const Vector<T> weights(a.rows(), 2);
  REQUIRE(CALL(normal.factorize(a, weights)));
  CHECK(std::abs(normal.log_determinant() - fit.factor().log_determinant() -
                 a.columns() * std::log(2)) < 100 * a.columns() * kEpsilon<T>);
}

template <class T>
void rotations(Trial& trial) {
  const auto a = tall_matrix<T>(lower_entries(trial, "grid2d:18"));
  const Vector<T> exact = random_vector<T>(a.columns());
  const auto plan = CALL(analyze_qr(a.pattern()));
  auto qr = CALL(Qr<T>(plan, {.threads = trial.threads}));
  REQUIRE(CALL(qr.factorize(a)));
  check_near(trial, solution(trial, qr, times(a, exact), a.columns()), exact);

  const int n = a.rows(), columns = a.columns();
  std::mt19937 random(trial.seed);
  Vector<int> first(4 * n), second(4 * n);
  Vector<Rotation<T>> turns;
  Vector<T> cells = random_vector<T>(n * columns), expected = cells;
  for (int k = 0; k < 4 * n; ++k) {
    first[k] = random_int(random, 0, n - 1);
    second[k] = (first[k] + random_int(random, 1, n - 1)) % n;
    turns.push_back({std::cos(static_cast<T>(k)), std::sin(static_cast<T>(k))});
    CALL(rot<T>(columns, &expected[first[k]], n, &expected[second[k]], n, turns[k]));
  }
  const auto rotator = CALL(Rotator<T>(analyze_rotations(n, first, second), {trial.threads}));
  CALL(rotator.rotate_rows(turns, columns_of(cells, n)));
  check_near(trial, cells, expected);
}

template <class T>
void triangular(Trial& trial) {
  const Entries lower = lower_entries(trial, "grid3d:26");
  const int n = size_of(lower);
  const auto a = compress<T>(n, lower, trial.seed % 2 == 0);
  const auto plan = CALL(analyze_triangular(a.pattern(), {.threads = trial.threads}));
  auto solver = CALL(TriangularSolver<T>(plan, {trial.threads}));
  REQUIRE(CALL(solver.set_values(a)));
  check_solves(trial, solver, a);

  const std::array rows{n / 2};
  const std::array<T, 1> one{1};
  const SparseVector<T> sparse = CALL(solver.solve_sparse(rows, one));
  Vector<T> b(n), x(n), reached(sparse.rows.size());
  b[n / 2] = 1;
  for (std::size_t k = 0; k < sparse.rows.size(); ++k) x[sparse.rows[k]] = sparse.values[k];
  check_solution(trial, a, x, b);
  const auto reach = CALL(analyze_reach(plan, rows));
  REQUIRE(reach.rows().size() == reached.size());
  CALL(solver.solve(reach, one, reached));
  check_near(trial, reached, sparse.values);
}

template <class T>
void iterations(Trial& trial) {
  const auto a = symmetric<T>(lower_entries(trial, "grid3d:20"));
  const Vector<T> b = random_vector<T>(a.rows());
  const int threads = trial.threads;
  const auto product = CALL(MatrixProduct<T>(a, {threads}));
  const IterativeOptions goal{.threads = threads, .tolerance = 1e-4};
  const SweepOptions sweeps{threads, Triangle::both, static_cast<SweepOrdering>(trial.seed % 3)};

  const auto check = [&](Preconditioner<T> preconditioner, auto method) {
    REQUIRE(CALL(preconditioner.factorize(a)));
    trial.record(solution(trial, preconditioner, b, a.rows()));
    Vector<T> x(b.size());
    CHECK(trial.call([&] {
      std::ranges::fill(x, 0);
      return method(product, preconditioner, b, x, goal);
    }));
    CHECK(backward_error(a, x, b) < 1e-3);
    trial.record(x);
  };
  check(CALL(Jacobi<T>(a.pattern(), {threads})), jacobi_iteration<Vector<T>&>);
  check(CALL(BlockJacobi<T>(a.pattern(), {threads})), conjugate_gradients<Vector<T>&>);
  check(CALL(SymmetricGaussSeidel<T>(a.pattern(), sweeps)), conjugate_gradients<Vector<T>&>);
  check(CALL(IncompleteCholesky<T>(a.pattern(), sweeps)), conjugate_gradients<Vector<T>&>);
  check(CALL(IncompleteLu<T>(a.pattern(), sweeps)), gmres<Vector<T>&>);
}

template <class T>
void dense_cholesky(Trial& trial) {
  Entries lower = lower_entries(trial, "grid2d:21");
  const auto a = symmetric<T>(lower);
  const int n = a.rows();
  Vector<T> cells(n * n), b = random_vector<T>(n), x(n), w(n);
  for (const auto [row, column, value] : lower) cells[row + n * column] = static_cast<T>(value);
  Vector<T> pair = cells;
  pair.insert(pair.end(), cells.begin(), cells.end());
  const auto factor = columns_of(cells, n);

  auto solver = CALL(DenseCholesky<T>(n, {trial.threads, Triangle::lower}));
  REQUIRE(CALL(solver.factorize(factor)));
  w[0] = 2;
  REQUIRE(CALL(solver.update(factor, columns_of(w, n))));
  CALL(solver.solve(factor, b, x));
  lower.insert(lower.begin(), {0, 0, 4});
  check_solution(trial, symmetric<T>(lower), x, b);
  REQUIRE(CALL(solver.downdate(factor, columns_of(w, n))));
  CALL(solver.solve(factor, b, x));
  check_solution(trial, a, x, b);

  std::array<Status, 2> statuses;
  REQUIRE(CALL(solver.factorize_batch(columns_of(pair, n), statuses)) == 0);
  Vector<T> two_b = random_vector<T>(2 * n), two_x(2 * n);
  CALL(solver.solve_batch(columns_of(pair, n), columns_of(two_b, n), columns_of(two_x, n)));
  check_solution(trial, a, two_x, two_b);
}

template <class T>
void jacobi_steps(Trial& trial) {
  std::mt19937 random(trial.seed);
  const int nx = trial.is_large ? 300 : random_int(random, 3, 40);
  const int ny = trial.is_large ? 200 : random_int(random, 3, 40);
  const int steps = random_int(random, 5, 25);
  Vector<T> u = random_vector<T>(nx * ny), expected = u;
  for (int step = 0; step < steps; ++step) {
    const Vector<T> old = expected;
    for (int j = 1; j + 1 < ny; ++j)
      for (int at = j * nx + 1; at + 1 < (j + 1) * nx; ++at)
        expected[at] = ((old[at - 1] + old[at + 1]) + (old[at - nx] + old[at + nx])) / 4;
  }
  auto jacobi = CALL(JacobiStencil<T>({nx, ny}, {trial.threads}));
  CALL(jacobi.run(u, steps));
  CHECK(u == expected);
  trial.record(u);
}

// Other tests compile and run this text.
void generated_code(Trial& trial) {
  const Entries lower = entries_of(random_positive_definite(trial.seed, 12));
  const Pattern pattern = compress(size_of(lower), lower).pattern();
  const auto plan = analyze_cholesky(pattern, {Triangle::lower, trial.ordering});
  const auto triangle = analyze_triangular(pattern);
  for (const GeneratedCode& code :
       {CALL(generate_cholesky(plan)), CALL(generate_ldlt(plan, {.unroll_budget = 0})),
        CALL(generate_sparse_triangular(triangle, std::array{0}))}) {
    CHECK(code.source.find("solver_solve") != std::string::npos);
    trial.record(code.header + code.source);
  }
}

void files(Trial& trial) {
  const auto a = compress(size_of(lower_entries(trial)), lower_entries(trial));
  std::stringstream file;
  write_matrix_market(file, a);
  const SparseMatrix<double> read = CALL(read_matrix_market(file.seekg(0)));
  CHECK(read.pattern() == a.pattern());
  CHECK(std::ranges::equal(read.values(), a.values()));
}

template <class T>
void add_scenarios(std::vector<Scenario>& all, const std::string& type) {
  all.insert(all.end(), {{"Cholesky" + type, cholesky<T>, true},
                         {"changes" + type, changes<T>, true},
                         {"quasi-definite" + type, quasi_definite<T>, true},
                         {"indefinite" + type, indefinite<T>, true},
                         {"Schur" + type, schur<T>, true},
                         {"batch" + type, batches<T>, true},
                         {"least squares" + type, least_squares<T>, true},
                         {"rotations" + type, rotations<T>},
                         {"triangular" + type, triangular<T>},
                         {"iterative" + type, iterations<T>},
                         {"dense" + type, dense_cholesky<T>},
                         {"stencil" + type, jacobi_steps<T>}});
}

}  // namespace

const std::vector<Scenario>& scenarios() {
  static const std::vector<Scenario> kAll = [] {
    std::vector<Scenario> all{{"mixed precision", cholesky<double, Precision::mixed>, true},
                              {"generated code", generated_code, true},
                              {"files", files}};
    add_scenarios<double>(all, " in double");
    add_scenarios<float>(all, " in float");
    return all;
  }();
  return kAll;
}

}  // namespace symplan::testing
