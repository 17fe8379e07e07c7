// Factors of products, and least squares, against dense results.
#include <doctest/doctest.h>

#include <symplan/normal_equations.hpp>

#include "numeric/normal/product.hpp"
#include "tests/src/inverse/dense.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/machines.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

template <class T = double>
SparseMatrix<T> rectangle(int rows, int columns, const Entries& entries, bool by_rows = false) {
  const SparseMatrix<T> square = compress<T>(std::max(rows, columns), entries, by_rows);
  const auto starts = square.pattern().starts().first((by_rows ? rows : columns) + 1);
  return {
      (by_rows ? Pattern::csr : Pattern::csc)(rows, columns, starts, square.pattern().indices()),
      {square.values().begin(), square.values().end()}};
}

// Of full rank, shuffled, and with repeats. Runs of rows, or of columns, share a pattern.
template <class T>
SparseMatrix<T> random_rectangle(unsigned seed, int rows, int columns) {
  std::mt19937 random(seed);
  const int height = seed % 2 == 0 ? 1 + seed % 7 : 1, width = seed % 2 == 0 ? 1 : 1 + seed % 7;
  Entries entries;
  const auto add_block = [&](int row, int column, double strength) {
    for (int i = row / height * height; i < std::min(rows, (row / height + 1) * height); ++i)
      for (int j = column / width * width; j < std::min(columns, (column / width + 1) * width); ++j)
        entries.push_back({i, j, random_real(random, -0.3, 0.3) + (i == j ? strength : 0)});
  };
  for (int k = 0; k < std::min(rows, columns); ++k) add_block(k, k, 3);
  for (int k = 0; k < rows + columns; ++k)
    add_block(random_int(random, 0, rows - 1), random_int(random, 0, columns - 1), 0);
  std::shuffle(entries.begin(), entries.end(), random);
  return rectangle<T>(rows, columns, entries, random() % 2 == 0);
}

template <class T>
std::vector<T> random_weights(int count) {
  std::vector<T> weights = random_vector<T>(count, 5);
  for (T& weight : weights) weight += 2;
  return weights;
}

// The matrix whose columns are the product's vectors.
template <class T>
Dense vectors_of(const SparseMatrix<T>& a, Product product) {
  const bool turned = product == Product::AtA;
  Dense dense(turned ? a.columns() : a.rows(), turned ? a.rows() : a.columns());
  for (const auto [i, j, value] : entries_of(a)) (turned ? dense(j, i) : dense(i, j)) += value;
  return dense;
}

template <class T>
Dense product_of(const Dense& vectors, const std::vector<T>& weights, double shift) {
  Dense product(vectors.rows, vectors.rows);
  for (int j = 0; j < vectors.rows; ++j) {
    product(j, j) = shift;
    for (int k = 0; k < vectors.columns; ++k)
      for (int i = 0; i < vectors.rows; ++i)
        product(i, j) += vectors(i, k) * weights[k] * vectors(j, k);
  }
  return product;
}

template <class T>
Dense column_of(const std::vector<T>& values) {
  Dense column(static_cast<int>(values.size()), 1);
  column.values.assign(values.begin(), values.end());
  return column;
}

Dense times(const Dense& a, const Dense& x) {
  Dense y(a.rows, 1);
  for (int j = 0; j < a.columns; ++j)
    for (int i = 0; i < a.rows; ++i) y(i, 0) += a(i, j) * x(j, 0);
  return y;
}

template <class T>
double deviation_of(const std::vector<T>& found, const Dense& exact) {
  Deviation deviation;
  for (int i = 0; i < exact.rows; ++i) deviation.add(found[i], exact(i, 0));
  return deviation.value();
}

template <class T>
constexpr double kClose = 200 * std::numeric_limits<T>::epsilon();

// Its second column is the first, but for `gap` in alternating signs.
SparseMatrix<double> nearly_dependent(int rows, double gap) {
  Entries entries;
  for (int i = 0; i < rows; ++i) {
    const double value = 1 + (i * 37 % 64) / 64.0;
    entries.push_back({i, 0, value});
    entries.push_back({i, 1, value + (i % 2 == 0 ? gap : -gap)});
  }
  return rectangle(rows, 2, entries);
}

}  // namespace

TEST_CASE_TEMPLATE("the factor is that of the dense product", T, double, float) {
  for (unsigned seed = 0; seed < 28; ++seed) {
    CAPTURE(seed);
    const SparseMatrix<T> a = random_rectangle<T>(seed, 1 + seed * 7 % 50, 1 + seed * 11 % 50);
    for (const Product product : {Product::AAt, Product::AtA}) {
      const Dense vectors = vectors_of(a, product);
      const bool is_weighted = seed % 3 != 0;
      const std::vector<T> weights =
          is_weighted ? random_weights<T>(vectors.columns) : std::vector<T>(vectors.columns, 1);
      NormalCholesky<T> original(analyze_normal(a.pattern(), product));
      REQUIRE((is_weighted ? original.factorize(a, weights, 9) : original.factorize(a, 9)));
      const NormalCholesky<T> factor = original;

      const std::vector<T> b = random_vector<T>(vectors.rows);
      std::vector<T> x = b;
      for (const Stage stage : {Stage::P, Stage::L, Stage::Lt, Stage::Pt})
        factor.solve(stage, x, x);
      CHECK(deviation_of(x, product_of(vectors, weights, 9).solve(column_of(b))) < kClose<T>);

      const Dense unshifted = product_of(vectors, weights, 0);
      Deviation deviation;
      factor.plan().pattern().for_each_entry(
          [&](int i, int j, int p) { deviation.add(factor.product_values()[p], unshifted(i, j)); });
      CHECK(deviation.value() < kClose<T>);
    }
  }
}

TEST_CASE("stored zeros, empty lines and a given ordering are kept") {
  const SparseMatrix<double> a = rectangle(3, 2, {{0, 0, 0}, {2, 0, 2}});
  const std::vector order{2, 0, 1};
  NormalCholesky factor(analyze_normal(a.pattern(), Product::AAt, order));
  CHECK(factor.plan().pattern().entries() == 4);
  REQUIRE(factor.factorize(a, 1));
  CHECK(std::ranges::equal(factor.permutation(), order));
  CHECK(factor.log_determinant() == doctest::Approx(std::log(5)));
  CHECK(!factor.factorize(a));
}

TEST_CASE("a product has the same bits in any order and on any threads") {
  const SparseMatrix<double> a = random_rectangle<double>(2, 12000, 400);
  const NormalPlan plan = analyze_normal(a.pattern(), Product::AtA, {.ordering = Ordering::amd});
  REQUIRE(plan.analysis()->program.steps.size() > 5);
  const auto product_with = [&](int threads, numeric::Runner runner) {
    numeric::NormalProduct<double> product(plan.analysis(), threads, runner);
    product.multiply(a.values().data(), nullptr);
    return std::vector(product.values().begin(), product.values().end());
  };
  const std::vector<double> serial = product_with(1, &numeric::run);
  CHECK(same_bits(product_with(1, &run_in_random_order), serial));
  with_threads(4, [&] { CHECK(same_bits(product_with(4, &numeric::run), serial)); });
}

TEST_CASE("a dense line is refused if it fills the product, and is cheap if not") {
  constexpr int kRows = 50000;
  Entries entries;
  for (int i = 0; i < kRows; ++i) entries.push_back({i, 0, 1});
  const SparseMatrix<double> a = rectangle(kRows, 2, entries);
  check_error([&] { return analyze_normal(a.pattern(), Product::AAt); },
              {"too large", "1250025000", "dense column"});
  CHECK(analyze_normal(a.pattern(), Product::AtA).cholesky().factor_entries() == 2);
}

TEST_CASE_TEMPLATE("long sums do not hide that a product is singular", T, double, float) {
  // An intercept, and both levels of a factor.
  constexpr int kRows = 6000;
  Entries entries;
  for (int i = 0; i < kRows; ++i) entries.insert(entries.end(), {{i, 0, 1}, {i, 1 + i % 2, 1}});
  const SparseMatrix<T> a = rectangle<T>(kRows, 3, entries);
  NormalCholesky<T> factor(analyze_normal(a.pattern(), Product::AtA));
  for (int trial = 1; trial < 20; ++trial) {
    const T weight = static_cast<T>(0.37 * trial);
    CHECK(!factor.factorize(a, std::vector<T>(kRows, weight)));
    CHECK(std::abs(factor.product_values()[0] / (weight * kRows) - 1) < kClose<T> / 40);
  }
}

TEST_CASE("faults in a product name their place in A, and leave no factor") {
  SparseMatrix<double> a = rectangle(2, 3, {{0, 0, 1}, {1, 1, 1}, {0, 2, 1}});
  NormalCholesky factor(analyze_normal(a.pattern(), Product::AAt));
  std::vector<double> x(2);
  const auto check_refused = [&](auto call, std::initializer_list<const char*> words) {
    REQUIRE(factor.factorize(a));
    check_error(call, words);
    check_error([&] { factor.solve(x, x); }, {"no factor"});
  };
  using Values = std::vector<double>;
  check_refused([&] { return factor.factorize(Values{1, 1}); }, {"2 values", "3 are needed"});
  check_refused([&] { return factor.factorize(a, Values{1, 1}); }, {"2 weights"});
  check_refused([&] { return factor.factorize(a, Values{1, NAN, 1}); }, {"weights[1]"});
  check_refused([&] { return factor.factorize(Values{1, 1e200, 1}); }, {"overflows at (2,2)"});
  check_refused([&] { return factor.factorize(rectangle(2, 3, {{0, 0, 1}})); }, {"pattern"});
  check_error([&] { return analyze_normal(a.pattern(), Product::AAt, {Triangle::lower}); },
              {"triangle"});

  CHECK(factor.factorize(a, Values{1, -1, 1}).code() == StatusCode::not_positive_definite);
  a.values()[2] = NAN;
  check_mentions(factor.factorize(a).message(), {"not finite at (1,3)"});
  check_error([&] { factor.solve(x, x); }, {"(1,3)"});
}

TEST_CASE("the values of A never pass for those of a product with as many entries") {
  const SparseMatrix<double> a = rectangle(2, 2, {{0, 0, 2}, {1, 0, 1}, {1, 1, 3}});
  const NormalCholesky original(analyze_normal(a.pattern(), Product::AAt));
  NormalCholesky factor = original;
  REQUIRE(factor.factorize(a, 1e-6));
  std::vector<double> x{6, 12};  // [4 2; 2 10] times ones
  CHECK(factor.solve_refined(x, x).converged);
  CHECK(std::abs(x[0] - 1) + std::abs(x[1] - 1) < 1e-14);

  Factorization<double>& base = factor;
  check_error([&] { return base.factorize(a.values()); }, {"NormalCholesky itself"});
  check_error([&] { base.solve(x, x); }, {"no factor"});
}

TEST_CASE_TEMPLATE("least squares agree with the dense normal equations", T, double, float) {
  for (unsigned seed = 0; seed < 28; ++seed) {
    CAPTURE(seed);
    const SparseMatrix<T> a = random_rectangle<T>(seed, 1 + seed * 7 % 50, 1 + seed * 11 % 50);
    const T damping = seed % 3 == 0 ? 4 : 0;
    const bool is_weighted = seed % 4 < 2;
    const std::vector<T> weights =
        is_weighted ? random_weights<T>(a.rows()) : std::vector<T>(a.rows(), 1);
    const std::vector<T> b = random_vector<T>(a.rows());

    const Dense dense = vectors_of(a, Product::AAt), turned = vectors_of(a, Product::AtA);
    Dense weighted_b = column_of(b);
    for (int i = 0; i < a.rows(); ++i) weighted_b(i, 0) *= weights[i];
    const Dense exact =
        damping > 0 || a.rows() >= a.columns()
            ? product_of(turned, weights, damping).solve(times(turned, weighted_b))
            : times(turned,
                    product_of(dense, std::vector<T>(a.columns(), 1), 0).solve(column_of(b)));
    double squares = 0;
    const Dense fitted = times(dense, exact);
    for (int i = 0; i < a.rows(); ++i) squares += weights[i] * std::pow(b[i] - fitted(i, 0), 2);

    LeastSquares<T> solver(analyze_least_squares(a.pattern()));
    REQUIRE((is_weighted ? solver.factorize(a, weights, damping) : solver.factorize(a, damping)));
    std::vector<T> x(a.columns(), NAN);
    const LeastSquaresFit fit = LeastSquares<T>(solver).solve(b, x);
    CHECK(deviation_of(x, exact) < kClose<T>);
    CHECK(std::abs(fit.residual_norm - std::sqrt(squares)) < 10 * kClose<T>);
  }
}

TEST_CASE("refinement wins back the digits that the product loses") {
  const SparseMatrix<double> a = nearly_dependent(50, 0x1p-19);
  const Dense exact = column_of(std::vector{1.0, 2.0});
  const Dense b = times(vectors_of(a, Product::AAt), exact);
  LeastSquares solver(analyze_least_squares(a.pattern()));
  REQUIRE(solver.factorize(a));
  std::vector<double> x(2);
  CHECK(solver.solve(b.values, x).steps > 1);
  CHECK(deviation_of(x, exact) < 1e-9);
}

TEST_CASE_TEMPLATE("a large residual does not spoil an ill-conditioned fit", T, double, float) {
  // Each row comes twice, with errors in b whose weighted sum is 0. All the sums here are exact.
  constexpr int kBits = std::numeric_limits<T>::digits - 8;
  const double gap = std::is_same_v<T, float> ? 0x1p-7 : 0x1p-20;
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto draw = [&](double size) {
      return std::ldexp(std::round(std::ldexp(size * random_real(random, 0.5, 1), kBits)), -kBits);
    };
    Entries entries;
    std::vector<T> weights, b;
    for (int i = 0; i < 4; i += 2) {
      const double first = draw(1), second = first + draw(i == 0 ? gap : -gap), error = draw(8);
      for (const int row : {i, i + 1})
        entries.insert(entries.end(), {{row, 0, first}, {row, 1, second}});
      weights.insert(weights.end(), {3, 1});
      for (const double share : {1, -3})
        b.push_back(static_cast<T>(first - second + share * error));
    }
    const SparseMatrix<T> a = rectangle<T>(4, 2, entries, seed % 2 == 0);
    LeastSquares<T> solver(analyze_least_squares(a.pattern()));
    REQUIRE(solver.factorize(a, weights));
    std::vector<T> x(2);
    solver.solve(b, x);
    CHECK(deviation_of(x, column_of(std::vector{1.0, -1.0})) <
          std::sqrt(std::numeric_limits<T>::epsilon()));
  }
}

TEST_CASE("slight damping picks the shortest x, by either product") {
  const SparseMatrix<double> a = rectangle(
      3, 2, {{0, 0, 0.1}, {0, 1, 0.2}, {1, 0, 0.7}, {1, 1, 1.4}, {2, 0, -0.3}, {2, 1, -0.6}});
  const double sum = (0.1 + 0.7 * 2 - 0.3 * 3) / (0.01 + 0.49 + 0.09);
  for (const Product product : {Product::AAt, Product::AtA}) {
    LeastSquares solver(analyze_normal(a.pattern(), product));
    REQUIRE(solver.factorize(a, 1e-12));
    std::vector<double> x(2);
    solver.solve(std::vector<double>{1, 2, 3}, x);
    CHECK(deviation_of(x, column_of(std::vector{sum / 5, 2 * sum / 5})) < 1e-10);
  }
}

TEST_CASE("columns and b may have any scale that the product can hold") {
  const auto with_scales = [](double first, double second) {
    return rectangle(3, 2, {{0, 0, first}, {1, 0, first}, {1, 1, second}, {2, 1, second}});
  };
  LeastSquares solver(analyze_least_squares(with_scales(1, 1).pattern()));
  for (const double first : {1e-140, 1e100})
    for (const double second : {1e-140, 1e100})
      for (const double size : {1e-200, 1e160}) {
        REQUIRE(solver.factorize(with_scales(first, second)));
        std::vector<double> x(2);
        const LeastSquaresFit fit = solver.solve(std::vector{2 * size, 2 * size, 3 * size}, x);
        check_close(x, std::vector{size / first, 2 * size / second});
        CHECK(fit.residual_norm / size == doctest::Approx(std::sqrt(3)));
      }
  check_error([&] { return solver.factorize(with_scales(1, 1e-170)); }, {"underflows at (2,2)"});
  check_error([&] { return solver.factorize(with_scales(1e170, 1)); }, {"overflows at (1,1)"});
}

TEST_CASE("a rank-deficient or ill-conditioned matrix gives no x") {
  // The longer the sums, the larger the eigenvalue that rounding can give the product.
  for (const int rows : {3, 50, 3000, 20000, 20001, 20002})
    for (const double gap : {0.0, 1e-9, 1e-13}) {
      SparseMatrix<double> a = nearly_dependent(rows, gap);
      for (int i = 0; i < rows; ++i) a.values()[i] *= 0.1 + 1e-4 * rows;
      LeastSquares solver(analyze_least_squares(a.pattern()));
      const LeastSquaresStatus status = solver.factorize(a);
      CHECK(status.code() == StatusCode::rank_deficient);
      check_mentions(status.message(), {"column", "rank deficient", "Qr"});
      std::vector<double> b(rows, 1), x(2);
      check_error([&] { return solver.solve(b, x); }, {"no factor", "Qr"});
      CHECK(solver.factorize(a, 1));
    }

  const SparseMatrix<double> wide = rectangle(2, 3, {{0, 0, 1}, {0, 2, 1}});
  const LeastSquaresStatus status =
      LeastSquares(analyze_least_squares(wide.pattern())).factorize(wide);
  CHECK(status.row() == 1);
  check_mentions(status.message(), {"row 2 depends"});
  check_mentions(status.Status::message(), {"row 2 depends"});
}

TEST_CASE("a solve that cannot reach its tolerance leaves x alone") {
  const SparseMatrix<double> a = nearly_dependent(50, 1e-6);
  LeastSquares solver(analyze_least_squares(a.pattern()), {.tolerance = 1e-15});
  REQUIRE(solver.factorize(a));
  std::vector<double> b = random_vector(50), x{7, 7};
  check_error([&] { return solver.solve(b, x); }, {"tolerance 1e-15", "Qr"});
  b[3] = NAN;
  check_error([&] { return solver.solve(b, x); }, {"b is not finite at (4,1)"});
  check_error([&] { return solver.solve(x, x); }, {"2 rows in b"});
  CHECK(x == std::vector<double>{7, 7});
  check_error([&] { return solver.factorize(a, -1); }, {"damping"});
  check_error([&] { return solver.factorize(a, std::vector<double>(50, -1)); }, {"weights[0]"});
}

TEST_CASE("x may be zero, and A may be empty") {
  const SparseMatrix<double> a = rectangle(2, 1, {{0, 0, 0.1}, {1, 0, 0.3}});
  LeastSquares solver(analyze_least_squares(a.pattern()));
  REQUIRE(solver.factorize(a));
  for (const std::vector<double>& b : {std::vector{0.0, 0.0}, {3.0, -1.0}}) {
    std::vector<double> x{7};
    solver.solve(b, x);
    CHECK(std::abs(x[0]) < 1e-14);
  }
  for (const int rows : {0, 2}) {
    const SparseMatrix<double> empty = rectangle(rows, 2 - rows, {});
    LeastSquares none(analyze_least_squares(empty.pattern()));
    REQUIRE(none.factorize(empty));
    std::vector<double> x(2 - rows, 7);
    none.solve(std::vector<double>(rows, 1), x);
    CHECK(x == std::vector<double>(2 - rows, 0));
  }
}

TEST_CASE("least squares allocate nothing after the first calls") {
  const SparseMatrix<double> a = random_rectangle<double>(2, 300, 80);
  const std::vector<double> weights = random_weights<double>(300), b = random_vector(300);
  std::vector<double> x(80);
  LeastSquares solver(analyze_least_squares(a.pattern()), {.threads = 1});
  std::size_t before = 0;
  for (const double damping : {0, 1, 2}) {
    if (damping == 1) before = allocations();
    if (!solver.factorize(a, weights, damping)) FAIL("no factor");
    solver.solve(b, x);
  }
  CHECK(allocations() == before);
}
