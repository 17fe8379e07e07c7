// Ldlt with Pivoting::safe.
#include <optional>
#include <thread>

#include "numeric/factor.hpp"
#include "tests/src/pivoting/cases.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/indefinite_grids.hpp"
#include "tests/support/machines.hpp"

namespace symplan::testing {
namespace {

template <class T>
constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

template <class T>
void require_factor(Ldlt<T>& factor, const SparseMatrix<T>& a, std::type_identity_t<T> shift = 0) {
  const Status status = factor.factorize(a.values(), shift);
  REQUIRE_MESSAGE(status, status.message());
}

template <class T>
void check_solves(const Ldlt<T>& factor, const SparseMatrix<T>& a, int columns = 1) {
  const std::size_t n = a.rows();
  const std::vector<T> b = random_vector<T>(n * columns), x = solved(factor, b);
  for (std::size_t first = 0; first < b.size(); first += n)
    CHECK(backward_error(a, std::span(x).subspan(first, n), std::span(b).subspan(first, n)) <
          8 * kEpsilon<T>);
}

template <class T>
std::vector<T> exported_product(const LdltFactors<T>& parts, const std::vector<T>& x) {
  const Entries lower = entries_of(parts.unit_lower);
  const std::size_t n = x.size();
  std::vector<double> y(n), z(n), w(n);
  for (const auto [row, column, value] : lower) y[column] += value * x[parts.permutation[row]];
  for (std::size_t k = 0; k < n; ++k) {
    z[k] += parts.diagonal[k] * y[k];
    if (k + 1 == n) break;
    z[k] += parts.subdiagonal[k] * y[k + 1];
    z[k + 1] += parts.subdiagonal[k] * y[k];
  }
  for (const auto [row, column, value] : lower) w[parts.permutation[row]] += value * z[column];
  return {w.begin(), w.end()};
}

// `a` is well scaled, and the factor is that of diag(scales) a diag(scales).
template <class T>
void check_toolkit(const Ldlt<T>& factor, const SparseMatrix<double>& a,
                   std::span<const double> scales, double tolerance) {
  const auto error = [&](const std::vector<T>& x, const std::vector<T>& b) {
    std::vector<double> plain_x(x.size()), plain_b(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      plain_x[i] = x[i] * scales[i];
      plain_b[i] = b[i] / scales[i];
    }
    return backward_error(a, plain_x, plain_b);
  };
  std::vector<T> x = random_vector<T>(a.rows(), 3), b = x;
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] /= static_cast<T>(scales[i]);
    b[i] *= static_cast<T>(scales[i]);
  }
  CHECK(error(solved(factor, b), b) < tolerance);

  std::vector<T> y = b;
  for (const Stage stage : {Stage::P, Stage::L, Stage::D, Stage::Lt, Stage::Pt})
    factor.solve(stage, y, y);
  CHECK(error(y, b) < tolerance);
  y = x;
  for (const Stage stage : {Stage::P, Stage::Lt, Stage::D, Stage::L, Stage::Pt})
    factor.multiply(stage, y, y);
  CHECK(error(x, y) < tolerance);

  const LdltFactors<T> parts = factor.export_ldlt();
  CHECK(std::ranges::equal(parts.permutation, factor.permutation()));
  CHECK(std::ranges::all_of(entries_of(parts.unit_lower), [](Entry entry) {
    return entry.row > entry.column || (entry.row == entry.column && entry.value == 1);
  }));
  CHECK(error(x, exported_product(parts, x)) < tolerance);

  // One stage alone must agree with the export, or two mistakes could cancel.
  std::vector<T> unit(x.size()), column(x.size());
  const int middle = a.rows() / 2;
  unit[middle] = 1;
  for (const Entry entry : entries_of(parts.unit_lower))
    if (entry.column == middle) column[entry.row] = static_cast<T>(entry.value);
  factor.multiply(Stage::L, unit, y);
  CHECK(y == column);
}

// Returns whether the matrix was well enough conditioned to have to solve.
template <class T>
bool check_against_dense(unsigned seed, int largest, int octaves) {
  INFO("seed ", seed, ", scaled by up to 2^", octaves);
  const SparseMatrix<double> plain = random_symmetric(seed, largest);
  const std::vector<double> scales = random_scales(plain.rows(), octaves, seed);
  const SparseMatrix<T> a = scaled<T>(plain, scales);
  const Spectrum spectrum(plain);
  INFO("size ", a.rows(), ", condition ", spectrum.condition);

  Ldlt<T> factor(some_plan(a.pattern(), seed));
  if (spectrum.condition * kEpsilon<T> >= 1e-3) {
    const Status status = factor.factorize(a.values());
    if (!status) CHECK(status.code() == StatusCode::singular);
    return false;
  }
  require_factor(factor, a);
  check_solves(factor, a, 1 + static_cast<int>(seed % 3 * 9));
  CHECK(factor.inertia() == spectrum.inertia);
  double log_determinant = spectrum.log_determinant;
  for (const double scale : scales) log_determinant += 2 * std::log(scale);
  CHECK(std::abs(factor.log_determinant() - log_determinant) <
        kEpsilon<T> * (1000 * spectrum.condition + 10 * a.rows() * (1 + octaves)));
  check_toolkit(factor, plain, scales, 2000 * kEpsilon<T>);
  if (octaves == 0) {
    CHECK(factor.condition_estimate() > spectrum.condition / 10);
    CHECK(factor.condition_estimate() < spectrum.condition * a.rows() * 1.01);
  }
  return true;
}

TEST_CASE("random symmetric matrices agree with dense results") {
  unsigned seed = 0;
  for_each_instruction_set([&] {
    int solved = 0;
    for (int round = 0; round < 28; ++round, ++seed) {
      solved += check_against_dense<double>(seed, round % 4 == 0 ? 260 : 60, 0);
      solved += check_against_dense<double>(seed + 1000, 80, round % 2 == 0 ? 100 : 8);
      solved += check_against_dense<float>(seed + 2000, 80, round % 3 * 12);
    }
    CHECK(solved > 60);
  });
}

// With these seeds, equilibration alone finds scales in which entries that matter are lost.
TEST_CASE_TEMPLATE("the units of the unknowns cost the inverse and the stages no digits", T, double,
                   float) {
  for (const unsigned seed : {73, 297, 486, 493, 512}) {
    INFO("seed ", seed);
    const SparseMatrix<double> plain = random_symmetric(seed, 80);
    const std::vector<double> scales = random_scales(plain.rows(), sizeof(T) == 4 ? 25 : 100, seed);
    const SparseMatrix<T> a = scaled<T>(plain, scales);
    Ldlt<double> reference(analyze_cholesky(plain.pattern()));
    Ldlt<T> factor(some_plan(a.pattern(), seed));
    require_factor(reference, plain);
    require_factor(factor, a);
    check_toolkit(factor, plain, scales, 2000 * kEpsilon<T>);

    std::vector<double> expected(a.rows());
    std::vector<T> found(a.rows());
    SelectedInverse(reference).diagonal(expected);
    SelectedInverse(factor).diagonal(found);
    const double tolerance = 1000 * kEpsilon<T> * reference.condition_estimate();
    for (int i = 0; i < a.rows(); ++i)
      CHECK(std::abs(found[i] * scales[i] * scales[i] - expected[i]) < tolerance);
  }
}

TEST_CASE("mixed precision keeps all digits of matrices that are too wide for float") {
  for (const unsigned seed : {1, 2, 3, 4, 5, 260, 383, 512}) {
    INFO("seed ", seed);
    const SparseMatrix<double> plain = random_symmetric(seed, 80);
    if (Spectrum(plain).condition > 1e8) continue;
    const std::vector<double> scales = random_scales(plain.rows(), 100, seed);
    const SparseMatrix<double> a = scaled(plain, scales);
    Ldlt<double> factor(some_plan(a.pattern(), seed), {.precision = Precision::mixed});
    require_factor(factor, a);
    std::vector<double> b(a.rows());
    b[a.rows() / 2] = 1;
    std::vector<double> x = solved(factor, b);
    for (int i = 0; i < a.rows(); ++i) x[i] *= scales[i] * scales[a.rows() / 2];
    CHECK(backward_error(plain, x, b) < 1e-13);
  }
}

TEST_CASE("entries from both ends of the range give a right x or a fault") {
  const SparseMatrix<float> a = compress<float>(
      4, in_triangle({{1, 0, 1e-44}, {2, 1, 1e38}, {3, 2, 1e-44}, {2, 2, 1}}, Triangle::both));
  Ldlt<float> factor(analyze_cholesky(a.pattern()));
  const Status status = factor.factorize(a);
  if (status)
    CHECK(factor.inertia() == Inertia{2, 2});
  else
    CHECK((status.code() == StatusCode::singular || status.code() == StatusCode::breakdown));
}

TEST_CASE("a thin matrix is factored in order, until a pivot is too small for that") {
  const SparseMatrix<double> a = both_triangles(grid_matrix({3000}));
  const double first_entry = a.values()[0];
  for (const double first_pivot : {0.0, 1e-18, 1e-12, 1e-7, 0.3}) {
    INFO("first pivot ", first_pivot);
    Ldlt<double> factor(analyze_cholesky(a.pattern(), {.ordering = Ordering::natural}));
    Ldlt<double> pivoted = factor;
    require_factor(pivoted, a, -1);
    pivoted.log_determinant();
    for (const double shift : {-1.0, first_pivot - first_entry, -2.0}) {
      const SparseMatrix<double> shifted = shifted_matrix(a, shift);
      require_factor(factor, a, shift);
      require_factor(pivoted, a, shift);
      check_solves(factor, shifted);
      CHECK(factor.inertia() == pivoted.inertia());
      check_toolkit(Ldlt<double>(factor), shifted, std::vector<double>(a.rows(), 1), 1e-12);
    }
  }
}

TEST_CASE("a constraint on the sum of many like unknowns solves") {
  constexpr int kSize = 60'000;
  LowerTriangle lower(kSize + 1, false);
  for (int k = 0; k < kSize; ++k) {
    lower.add(k, k, 0.1 * 3);
    lower.add(kSize, k, 0.1);
  }
  std::vector<double> b(kSize, 0.4);
  b.push_back(0.1 * kSize);
  const std::vector<double> x = solve(both_triangles(lower.matrix()), b);
  CHECK(std::ranges::all_of(x, [](double x_i) { return std::abs(x_i - 1) < 1e-14; }));
}

TEST_CASE("the leaves of a star share their fronts") {
  constexpr int kSize = 5000;
  LowerTriangle lower(kSize, false);
  for (int leaf = 1; leaf < kSize; ++leaf) {
    lower.add(leaf, leaf, leaf % 3 == 0 ? -2 : 2);
    lower.add(leaf, 0, 1);
  }
  const SparseMatrix<double> a = both_triangles(lower.matrix());
  Ldlt<double> factor(analyze_cholesky(a.pattern()));
  require_factor(factor, a);
  check_solves(factor, a);
  CHECK(factor.inertia().negative == 1 + (kSize - 1) / 3);
  CHECK(numeric::Factor<double>::bytes_for(factor.numbers().analysis()) < 600 * kSize);
}

TEST_CASE("a solve finds a singular matrix that the probe has missed") {
  const SparseMatrix<double> a = secretly_singular();
  Ldlt<double> factor(analyze_cholesky(a.pattern(), {.ordering = Ordering::natural}));
  require_factor(factor, a);
  check_error([&] { return solved(factor, random_vector(a.rows())); }, {"singular", "column"});
}

TEST_CASE("N2, N4, N6, N7 and T7 solve and export under every ordering") {
  const std::pair<std::string, int> cases[] = {{"indefinite", 1},
                                               {"badly_scaled", 0},
                                               {"tiny_pivot", 1},
                                               {"quasi_definite", 2},
                                               {"full_general", 0}};
  for (const auto& [name, negative] : cases) {
    const int expected = negative;
    const SparseMatrix<double> a = pitfall(name);
    const std::vector<double> b = pitfall_vector(name + ".b"), x = pitfall_vector(name + ".x");
    const auto check = [&](const CholeskyPlan& plan) {
      Ldlt<double> factor(plan);
      require_factor(factor, a);
      check_close(solved(factor, b), x);
      CHECK(factor.inertia() == Inertia{a.rows() - expected, expected});
      check_toolkit(factor, a, std::vector<double>(a.rows(), 1), 100 * kEpsilon<double>);
    };
    for (const Ordering ordering : kOrderings)
      check(analyze_cholesky(a.pattern(), {.ordering = ordering}));
    std::vector<int> order(a.rows());
    std::iota(order.begin(), order.end(), 0);
    do check(analyze_cholesky(a.pattern(), order));
    while (a.rows() < 6 && std::ranges::next_permutation(order).found);
  }
}

template <class T>
void check_grid(const SparseMatrix<double>& lower, int negative) {
  const SparseMatrix<double> plain = both_triangles(lower);
  const std::vector<double> ones(plain.rows(), 1);
  const SparseMatrix<T> a = scaled<T>(plain, ones);
  for (unsigned seed = 0; seed < kOrderings.size(); ++seed) {
    INFO("seed ", seed, ", size ", a.rows());
    Ldlt<T> factor(some_plan(a.pattern(), seed));
    require_factor(factor, a);
    check_solves(factor, a);
    CHECK(factor.inertia().negative == negative);
    check_toolkit(factor, plain, ones, 2000 * kEpsilon<T>);
  }
}

TEST_CASE_TEMPLATE("saddle points solve, with their zeros stored or absent", T, double, float) {
  for (const bool stores_zeros : {true, false}) {
    check_grid<T>(stokes_matrix({14, 11}, stores_zeros), 14 * 11 - 1);
    check_grid<T>(stokes_matrix({6, 5, 5}, stores_zeros), 6 * 5 * 5 - 1);
    check_grid<T>(crossed_matrix(grid_matrix({7, 6, 5}), stores_zeros), 7 * 6 * 5);
  }
}

TEST_CASE("a private plan for a saddle point costs little more than the caller's") {
  for (const char* name : {"stokes2d:40", "stokes3d:8", "crossed:grid2d:40"}) {
    const SparseMatrix<double> a = both_triangles(any_generated_matrix(name));
    Ldlt<double> factor(analyze_cholesky(a.pattern()));
    require_factor(factor, a);
    CHECK(factor.changed_pivots() == 0);
    CHECK(factor.numbers().analysis().tree.flops() < 1.5 * factor.plan().analysis()->tree.flops());
  }
}

TEST_CASE("perturbed pivots are counted, and spoil no part of x however small") {
  const SparseMatrix<double> grid = grid_matrix({12, 11});
  const SparseMatrix<double> a = both_triangles(crossed_matrix(grid));
  const std::size_t half = grid.rows();
  Ldlt<double> factor(analyze_cholesky(a.pattern(), {.expected_factorizations = 1}));
  require_factor(factor, a);
  CHECK(factor.changed_pivots() > 0);
  CHECK(factor.inertia() == Inertia{grid.rows(), grid.rows()});
  std::vector<double> b = random_vector(a.rows());
  for (std::size_t i = 0; i < half; ++i) b[i] *= 1e-60;
  const std::vector<double> x = solved(factor, b);
  CHECK(backward_error(both_triangles(grid), std::span(x).last(half),
                       std::span<const double>(b).first(half)) < 1e-15);
  CHECK(factor.log_determinant() ==
        doctest::Approx(2 * Spectrum(both_triangles(grid)).log_determinant).epsilon(1e-12));
}

// With [I; E]^T for its constraints, it tends to [0 I; I 0] and a diagonal as the barrier fades.
TEST_CASE("one factor follows an interior-point method to its end") {
  constexpr int kBasic = 40, kVariables = 100;
  std::optional<Ldlt<double>> factor;
  for (const double barrier : {1.0, 1e-4, 1e-8, 1e-12, 1e-16}) {
    std::mt19937 random(7);
    LowerTriangle lower(kVariables + kBasic, false);
    double log_determinant = 0;
    for (int k = 0; k < kVariables; ++k) {
      const double weight = random_real(random, 0.5, 2) * (k < kBasic ? barrier : 1 / barrier);
      lower.add(k, k, weight);
      if (k >= kBasic) log_determinant += std::log(weight);
      for (int entry = 0; entry < (k < kBasic ? 1 : 3); ++entry)
        lower.add(kVariables + (k < kBasic ? k : random_int(random, 0, kBasic - 1)), k, 1);
    }
    const SparseMatrix<double> a = both_triangles(lower.matrix());
    if (!factor) factor.emplace(analyze_cholesky(a.pattern()));
    require_factor(*factor, a);
    check_solves(*factor, a);
    CHECK(factor->inertia() == Inertia{kVariables, kBasic});
    if (barrier <= 1e-8) CHECK(std::abs(factor->log_determinant() - log_determinant) < 1e-10);
  }
}

TEST_CASE("a grid with no diagonal and equal weights, whose parts are mostly singular") {
  LowerTriangle lower(30 * 28, false);
  Grid{30, 28}.for_each_coupling([&](int row, int column) { lower.add(row, column, -1); });
  check_grid<double>(lower.matrix(), 30 * 28 / 2);
}

TEST_CASE("one factor serves shifts all through a spectrum") {
  const SparseMatrix<double> a = both_triangles(grid_matrix({6, 6, 6}));
  Ldlt<double> factor(some_plan(a.pattern(), 1));
  for (const double share : {0.1, 0.5, 0.0, 0.9, 0.45}) {
    const double shift = -point_in_spectrum(a, share);
    const SparseMatrix<double> shifted = shifted_matrix(a, shift);
    const Spectrum spectrum(shifted);
    require_factor(factor, a, shift);
    check_solves(factor, shifted);
    CHECK(factor.inertia() == spectrum.inertia);
    CHECK(factor.log_determinant() == doctest::Approx(spectrum.log_determinant).epsilon(1e-11));
  }
}

TEST_CASE("large shifted grids solve") {
  for (const char* name : {"shifted10:grid2d:300", "shifted50:grid2d:300", "shifted10:grid3d:30",
                           "shifted50:grid3d:30"}) {
    const SparseMatrix<double> a = both_triangles(any_generated_matrix(name));
    Ldlt<double> factor(analyze_cholesky(a.pattern(), {.expected_factorizations = 4}));
    require_factor(factor, a);
    check_solves(factor, a);
  }
}

TEST_CASE_TEMPLATE("a singular matrix names a column that depends on others", T, double, float) {
  const auto check = [](const SparseMatrix<double>& lower, int first_dependent) {
    for (unsigned seed = 0; seed < 10; ++seed) {
      INFO("seed ", seed, ", size ", lower.rows());
      const SparseMatrix<T> a =
          scaled<T>(both_triangles(lower), random_scales(lower.rows(), seed < 5 ? 0 : 10, seed));
      Ldlt<T> factor(some_plan(a.pattern(), seed));
      const Status status = factor.factorize(a.values());
      CHECK(status.code() == StatusCode::singular);
      CHECK(status.column() >= first_dependent);
      check_error([&] { return factor.inertia(); }, {"no factor", "singular"});
    }
  };
  check(pitfall("semidefinite"), 0);
  check(shifted_matrix(grid_matrix({12, 9}), -1e-2), 0);
  check(stokes_matrix({9, 8}, false, false), 8 * 8 + 9 * 7);
  check(compress(3, {{0, 0, 1}, {1, 0, 2}, {2, 2, 0}}), 2);
  // Two constraints on one unknown.
  check(compress(4, {{0, 0, 1}, {1, 1, 1}, {2, 1, 3}, {3, 1, 7}}), 2);
  LowerTriangle square(64, false);
  Grid{8, 8}.for_each_coupling([&](int row, int column) { square.add(row, column, 1); });
  check(square.matrix(), 0);
}

TEST_CASE("an ill-conditioned matrix solves, and a singular one if the caller insists") {
  const SparseMatrix<double> singular = shifted_matrix(both_triangles(grid_matrix({12, 9})), -1e-2);
  Ldlt<double> factor(analyze_cholesky(singular.pattern()));
  CHECK(!factor.factorize(singular));
  for (const double shift : {1e-9, -1e-12}) {
    require_factor(factor, singular, shift);
    check_solves(factor, shifted_matrix(singular, shift));
    CHECK(factor.inertia().negative == (shift < 0));
  }
  Ldlt<double> lenient(factor.plan(), {.singular_threshold = 0});
  require_factor(lenient, singular);
  check_solves(lenient, singular);
}

// Scales that alternate like a chessboard change only the diagonal, half of which is then lost.
TEST_CASE("neither a matching's scales nor an earlier matrix's make a matrix look singular") {
  for (const int side : {5, 6}) {
    LowerTriangle lower(side * side, true);
    Grid{side, side}.for_each_coupling([&](int row, int column) { lower.add(row, column, -1); });
    const SparseMatrix<double> singular = both_triangles(lower.matrix());
    const int negative = side * (side - 1) / 2;
    std::vector<double> scales(singular.rows());
    for (int k = 0; k < singular.rows(); ++k)
      scales[k] = (k / side + k % side) % 2 == 0 ? 0x1p40 : 1;
    for (unsigned seed = 0; seed < kOrderings.size(); ++seed) {
      Ldlt<double> factor(some_plan(singular.pattern(), seed));
      CHECK(!factor.factorize(scaled(singular, scales)));
      require_factor(factor, singular, 1e-10);
      check_solves(factor, shifted_matrix(singular, 1e-10));
      CHECK(factor.inertia() == Inertia{singular.rows() - negative, negative});
    }
  }
}

TEST_CASE("faults in values and in b") {
  const SparseMatrix<double> nan = pitfall("nan");
  Ldlt<double> factor(analyze_cholesky(nan.pattern()));
  CHECK(factor.factorize(nan).code() == StatusCode::not_finite);

  const SparseMatrix<double> a = compress(2, {{0, 1, 1e-200}, {1, 0, 1e-200}});
  factor = Ldlt<double>(analyze_cholesky(a.pattern()));
  require_factor(factor, a);
  check_error([&] { return solved(factor, std::vector{1.0, HUGE_VAL}); }, {"not finite"});
  check_error([&] { return solved(factor, std::vector{1.0, 1e200}); }, {"overflow"});
  CHECK(solved(factor, std::vector{0.0, 0.0}) == std::vector{0.0, 0.0});

  const SparseMatrix<double> huge = compress(1, {{0, 0, -1e200}}), empty = pitfall("empty");
  factor = Ldlt<double>(analyze_cholesky(huge.pattern()));
  require_factor(factor, huge);
  check_error([&] { return solved(factor, std::vector{1e-200}); }, {"not converged"});
  factor = Ldlt<double>(analyze_cholesky(empty.pattern()));
  require_factor(factor, empty);
  CHECK(factor.log_determinant() == 0);
  CHECK(factor.export_ldlt().diagonal.empty());
}

TEST_CASE("any storage, mixed precision and copies give the same answers") {
  const SparseMatrix<double> full = both_triangles(stokes_matrix({9, 7}, false));
  for (const Triangle triangle : {Triangle::lower, Triangle::upper}) {
    const SparseMatrix<double> a =
        compress(full.rows(), in_triangle(entries_of(full), triangle), true);
    for (const Precision precision : {Precision::full, Precision::mixed}) {
      Ldlt<double> factor(analyze_cholesky(a.pattern(), {.triangle = triangle}),
                          {.precision = precision});
      std::vector<double> workspace(factor.workspace_size());
      require_factor(factor, a);
      const Ldlt<double> early = factor;
      const double log_determinant = factor.log_determinant();
      const Ldlt<double> late = factor;
      require_factor(factor, a, 1);
      for (const Ldlt<double>* copy : {&early, &late}) {
        std::vector<double> x = random_vector(a.rows());
        copy->solve(x, x, workspace);
        CHECK(backward_error(full, x, random_vector(a.rows())) < 1e-15);
        CHECK(copy->log_determinant() == log_determinant);
      }
    }
  }
}

TEST_CASE("the bits depend neither on threads nor on the order of tasks") {
  const SparseMatrix<double> a = both_triangles(any_generated_matrix("shifted50:grid3d:12"));
  const CholeskyPlan plan = some_plan(a.pattern(), 9);
  const std::vector<double> b = random_vector(a.rows()), ones(a.rows(), 1);
  const auto results = [&](int threads) {
    Ldlt<double> factor(plan, {.threads = threads});
    require_factor(factor, a);
    // The stable factor is made while others solve or wait for it.
    std::vector<double> x, determinants(2);
    std::jthread one([&] { determinants[0] = factor.log_determinant(); });
    std::jthread two([&] { determinants[1] = factor.log_determinant(); });
    x = solved(factor, b);
    one.join();
    two.join();
    x.insert(x.end(), determinants.begin(), determinants.end());
    return x;
  };
  with_threads(4, [&] { CHECK(same_bits(results(1), results(4))); });

  const auto solution = [&](numeric::Runner runner) {
    numeric::Factor<double> factor(plan.analysis()->in_fronts(), 1, runner);
    factor.factorize_with_pivoting(a.values().data(), 0, ones.data(), 1e-8);
    std::vector<double> x(b.size()), workspace(factor.workspace_size(1));
    REQUIRE(factor.solve_column(b.data(), x.data(), workspace));
    return x;
  };
  for (int round = 0; round < 3; ++round)
    CHECK(same_bits(solution(&numeric::run), solution(&run_in_random_order)));
}

TEST_CASE("a private plan is kept, and then nothing is allocated") {
  const SparseMatrix<double> a = both_triangles(stokes_matrix({20, 20}));
  Ldlt<double> factor(analyze_cholesky(a.pattern()), {.threads = 1});
  std::vector<double> x = random_vector(a.rows());
  const auto use = [&] {
    const bool has_factor = static_cast<bool>(factor.factorize(a.values()));
    factor.solve(x, x);
    return has_factor && factor.log_determinant() != 0;
  };
  REQUIRE(use());
  REQUIRE(use());
  CHECK(factor.changed_pivots() == 0);
  const std::size_t before = allocations();
  const bool has_factor = use();
  CHECK(allocations() == before);
  CHECK(has_factor);
}

}  // namespace
}  // namespace symplan::testing
