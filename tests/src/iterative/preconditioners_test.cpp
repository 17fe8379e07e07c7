#include <thread>

#include <symplan/triangular_plan.hpp>

#include "tests/src/iterative/support.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/machines.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

using Vector = std::vector<double>;

// Shuffled, with some entries split in two.
SparseMatrix<double> untidy(int size, Entries entries, unsigned seed) {
  std::mt19937 random(seed);
  for (std::size_t k = 0, count = entries.size(); k < count; k += 3) {
    entries[k].value /= 2;
    entries.push_back(entries[k]);
  }
  std::shuffle(entries.begin(), entries.end(), random);
  return compress(size, entries, seed % 2 == 0);
}

// The textbook loops on a dense array. Gauss-Seidel is ILU(0) without the updates.
Vector dense_solve(const SparseMatrix<double>& a, Vector x, bool updates) {
  const int n = a.rows();
  std::vector<Vector> m(n, Vector(n)), stored = m;
  for (const auto [row, column, value] : entries_of(a)) {
    m[row][column] += value;
    stored[row][column] = 1;
  }
  for (int k = 0; k < n; ++k)
    for (int i = k + 1; i < n; ++i) {
      m[i][k] /= m[k][k];
      x[i] -= m[i][k] * x[k];
      for (int j = k + 1; updates && j < n; ++j) m[i][j] -= stored[i][j] * m[i][k] * m[k][j];
    }
  for (int i = n - 1; i >= 0; --i) {
    for (int j = i + 1; j < n; ++j) x[i] -= m[i][j] * x[j];
    x[i] /= m[i][i];
  }
  return x;
}

SparseMatrix<double> diagonal_blocks(const SparseMatrix<double>& a, int width) {
  Entries entries = entries_of(a);
  std::erase_if(entries, [&](Entry entry) { return entry.row / width != entry.column / width; });
  return compress(a.rows(), entries);
}

template <class Test>
void for_each_kind(const Pattern& pattern, int threads, Test test) {
  const auto run = [&](Preconditioner<double>&& preconditioner) { test(preconditioner); };
  run(Jacobi(pattern, {.threads = threads}));
  run(Jacobi(pattern, {.threads = threads, .weight = 0.7, .sweeps = 3}));
  run(BlockJacobi(pattern, {.threads = threads, .block_size = 3}));
  run(SymmetricGaussSeidel(pattern, {.threads = threads}));
  run(IncompleteCholesky(pattern, {.threads = threads}));
  run(IncompleteCholesky(pattern, {.threads = threads, .ordering = SweepOrdering::multicolour}));
  run(IncompleteLu(pattern, {.threads = threads, .ordering = SweepOrdering::multicolour}));
}

void check_fault(const Status& status, StatusCode code, int column) {
  CHECK(status.code() == code);
  CHECK(status.column() == column);
}

}  // namespace

TEST_CASE_TEMPLATE("the product agrees with a plain loop", T, double, float) {
  std::vector inputs{generated_matrix("grid2d:70"), generated_matrix("solid:5")};
  for (unsigned seed = 0; seed < 12; ++seed) inputs.push_back(random_positive_definite(seed, 60));
  // Full matrices, whose rows make blocks of every height.
  for (int n = 12; n < 16; ++n) {
    Entries full;
    for (int j = 0; j < n; ++j)
      for (int i = j; i < n; ++i) full.push_back({i, j, i == j ? n : std::sin(i + 3.0 * j)});
    inputs.push_back(compress(n, full));
  }
  for (unsigned seed = 0; seed < inputs.size(); ++seed) {
    const int n = inputs[seed].rows();
    const std::vector x = random_vector<T>(n);
    const Entries entries = entries_of(inputs[seed]);
    for (const Triangle triangle : {Triangle::both, Triangle::lower, Triangle::upper}) {
      // With `both`, the matrix is the unsymmetric one that is stored.
      const bool as_stored = triangle == Triangle::both;
      const auto a = compress<T>(
          n, entries_of(untidy(n, as_stored ? entries : in_triangle(entries, triangle), seed)));
      const Vector exact =
          times(compress<T>(n, as_stored ? entries : in_triangle(entries, Triangle::both)), x);
      const MatrixProduct<T> product(a, {.triangle = triangle});
      for_each_instruction_set([&] {
        std::vector<T> y(n);
        const double form = product.multiply(x, y);
        CHECK(distance(y, exact) < 20 * std::numeric_limits<T>::epsilon());
        CHECK(form == doctest::Approx(std::inner_product(x.begin(), x.end(), exact.begin(), 0.0)));
      });
    }
  }
}

TEST_CASE("I1: each preconditioner is its textbook matrix, however A is stored") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    INFO("seed ", seed);
    const SparseMatrix a = in_triangle(random_positive_definite(seed, 50), Triangle::both);
    const int n = a.rows();
    const Vector b = random_vector(n);
    const Triangle triangle =
        std::array{Triangle::both, Triangle::lower, Triangle::upper}[seed % 3];
    const SparseMatrix half = untidy(n, in_triangle(entries_of(a), triangle), seed);
    const SweepOptions options{.triangle = triangle};
    const Vector expected = dense_solve(a, b, true);
    CHECK(distance(applied(factorized<IncompleteCholesky>(half, options), b), expected) < 1e-13);
    CHECK(distance(applied(factorized<IncompleteLu>(half, options), b), expected) < 1e-13);

    const SparseMatrix g = untidy(n, entries_of(made_unsymmetric(a)), seed);
    CHECK(distance(applied(factorized<IncompleteLu>(g), b), dense_solve(g, b, true)) < 1e-13);
    CHECK(distance(applied(factorized<SymmetricGaussSeidel>(g), b), dense_solve(g, b, false)) <
          1e-13);
    const int width = 1 + static_cast<int>(seed);
    const Vector x =
        applied(factorized<BlockJacobi>(g, BlockJacobiOptions{.block_size = width}), b);
    CHECK(distance(times(diagonal_blocks(g, width), x), b) < 1e-13);
  }
}

TEST_CASE("IC(0) takes twins, bands and rows that differ in blocks, on every instruction set") {
  constexpr int kSize = 500, kHub = 300;
  const auto lower_where = [](auto is_stored) {
    Entries lower;
    for (int i = 0; i < kSize; ++i)
      for (int j = 0; j <= i; ++j)
        if (i == j || is_stored(i, j)) lower.push_back({i, j, i == j ? 40 : std::sin(i * j) / 4});
    return lower;
  };
  for (Entries lower :
       {lower_where([](int i, int j) { return (i / 3 - j / 3) % 20 < 2; }),
        lower_where([](int i, int j) { return i - j < 30; }),
        lower_where([](int i, int j) { return i - j < 40 && (i * i + 3 * j) % 7 != 0; }),
        lower_where([](int i, int j) { return i == kHub || (i > kHub && j % 50 == 0); })}) {
    const SparseMatrix a = compress(kSize, in_triangle(lower, Triangle::both));
    REQUIRE(analyze_triangular(a.pattern(), {Triangle::lower}).blocks() > 40);
    const Vector b = random_vector(kSize), expected = dense_solve(a, b, /*updates=*/true);
    for (Entry& entry : lower)
      if (entry.row >= 402 && entry.column < entry.row) entry.value = 1e200;
    const SparseMatrix hopeless = compress(kSize, in_triangle(lower, Triangle::both));
    for_each_instruction_set([&] {
      IncompleteCholesky ic(a.pattern());
      check_fault(ic.factorize(hopeless), StatusCode::breakdown, 402);
      REQUIRE(ic.factorize(a));
      CHECK(distance(applied(ic, b), expected) < 1e-14);
    });
  }
}

TEST_CASE("IC(0) of a thin chain, and of one with a link missing, is the textbook matrix") {
  constexpr int kSize = 60, kTurn = 7;
  for (const int gap : {0, 1, 30, kSize - 1})
    for (const Triangle triangle : {Triangle::both, Triangle::lower, Triangle::upper}) {
      Entries lower;
      for (int i = 0; i < kSize; ++i) {
        lower.push_back({i, i, 0.05});
        for (const int j : {i - 1, i - 2, i - kTurn})
          if (j >= 0 && !(i == gap && j == i - 1)) lower.push_back({i, j, std::sin(i + j) / 200});
      }
      const SparseMatrix a = untidy(kSize, in_triangle(lower, triangle), gap);
      const IncompleteCholesky ic = factorized<IncompleteCholesky>(a, {.triangle = triangle});
      Vector b = random_vector(kSize), x(kSize);
      const SparseMatrix whole = compress(kSize, in_triangle(lower, Triangle::both));
      CHECK(distance(applied(ic, b), dense_solve(whole, b, /*updates=*/true)) < 1e-14);
      b[gap] = 1e308;
      check_error([&] { ic.solve(b, x); }, {"overflows"});
      b[gap] = NAN;
      check_error([&] { ic.solve(b, x); }, {"b is not finite"});
    }
}

TEST_CASE("reverse Cuthill-McKee straightens shuffled paths, on which IC(0) is then exact") {
  std::mt19937 random(1);
  const std::vector name = random_permutation(90, random);
  Entries entries;
  for (int i = 0; i < 90; ++i) {
    entries.push_back({name[i], name[i], 2.5});
    if (i % 44 == 0 || i == 89) continue;
    entries.push_back({name[i], name[i - 1], -1});
    entries.push_back({name[i - 1], name[i], -1});
  }
  const SparseMatrix a = compress(90, entries);
  const Vector b = random_vector(90);
  const SweepOptions options{.ordering = SweepOrdering::reverse_cuthill_mckee};
  CHECK(distance(times(a, applied(factorized<IncompleteCholesky>(a, options), b)), b) < 1e-14);
  CHECK(distance(times(a, applied(factorized<IncompleteLu>(a, options), b)), b) < 1e-14);
  CHECK(distance(times(a, applied(factorized<IncompleteCholesky>(a), b)), b) > 1e-2);
}

TEST_CASE("K1: IC(0) shifts past a breakdown, and reports the shift") {
  const SparseMatrix a = pitfall("ic0_breakdown");
  IncompleteCholesky ic = factorized<IncompleteCholesky>(a);
  CHECK(ic.shift() == 0.25);
  Vector x(4);
  CHECK(conjugate_gradients(MatrixProduct(a), ic, pitfall_vector("ic0_breakdown.b"), x,
                            {.tolerance = 1e-14}));
  check_close(x, pitfall_vector("ic0_breakdown.x"));

  Entries dominant = entries_of(a);
  for (Entry& entry : dominant) entry.value *= entry.row == entry.column ? 2 : 1;
  REQUIRE(ic.factorize(compress(4, dominant)));
  CHECK(ic.shift() == 0);
}

TEST_CASE("K2: a missing diagonal is named, and repeats are not mistaken for one") {
  const SparseMatrix a = pitfall("missing_diagonal");
  for (const Status status :
       {Jacobi(a.pattern()).factorize(a), IncompleteLu(a.pattern()).factorize(a),
        SymmetricGaussSeidel(a.pattern()).factorize(a),
        IncompleteCholesky(a.pattern(), {.ordering = SweepOrdering::multicolour}).factorize(a)})
    check_mentions(status.message(), {"diagonal", "row 3"});

  const SparseMatrix repeats = pitfall("unsorted_duplicates");
  for_each_kind(repeats.pattern(), 1, [&](Preconditioner<double>& m) {
    REQUIRE(m.factorize(repeats));
    Vector x(5);
    CHECK(gmres(MatrixProduct(repeats), m, pitfall_vector("unsorted_duplicates.b"), x,
                {.tolerance = 1e-14}));
    check_close(x, pitfall_vector("unsorted_duplicates.x"));
  });
}

TEST_CASE("K3: a Jacobi sweep reads old values only") {
  const SparseMatrix a = pitfall("jacobi_diverges");
  const Vector b = pitfall_vector("jacobi_diverges.b");
  check_close(applied(factorized<Jacobi, JacobiOptions>(a), b), Vector{5, 5.2, 5.4});
  check_close(applied(factorized<Jacobi>(a, JacobiOptions{.weight = 0.5, .sweeps = 2}), b),
              Vector{1.63, 1.82, 2.01});
}

TEST_CASE("faults in the values name their cause and place") {
  const auto dense = [](double a, double b, double c, double d) {
    return compress(2, {{0, 0, a}, {0, 1, b}, {1, 0, c}, {1, 1, d}});
  };
  const Pattern pattern = dense(1, 1, 1, 1).pattern();
  check_fault(IncompleteLu(pattern).factorize(dense(1, 2, 2, 4)), StatusCode::breakdown, 1);
  check_fault(BlockJacobi(pattern).factorize(dense(0.1, 0.3, 0.3, 0.9)), StatusCode::breakdown, 1);
  check_fault(SymmetricGaussSeidel(pattern).factorize(dense(1e-200, 1, 1e200, 1)),
              StatusCode::breakdown, 0);
  IncompleteCholesky ic(pattern);
  check_fault(ic.factorize(dense(4, 1, 2, 4)), StatusCode::not_symmetric, 1);
  check_fault(ic.factorize(dense(4, 1, 1, -4)), StatusCode::not_positive_definite, 1);
  check_fault(ic.factorize(dense(1, 1e200, 1e200, 1)), StatusCode::breakdown, 1);
  CHECK(ic.factorize(dense(4, 1, 1, 4)));
  check_close(applied(factorized<BlockJacobi, BlockJacobiOptions>(dense(0, 2, 4, 0)), {2, 8}),
              Vector{2, 1});

  for_each_kind(pattern, 1, [&](Preconditioner<double>& m) {
    Vector x(2);
    check_error([&] { m.solve(x, x); }, {"factorize has not succeeded"});
    REQUIRE(m.factorize(dense(4e-9, 1e-9, 1e-9, 4e-9)));
    check_error([&] { m.solve(Vector{1, NAN}, x); }, {"b is not finite", "(2,1)"});
    check_error([&] { m.solve(Vector{1e305, 1}, x); }, {"overflows"});
    check_error([&] { m.solve(Vector(3), x); }, {"size"});
    check_error([&] { return m.factorize(pitfall("diagonal")); }, {"pattern"});
    check_fault(m.factorize(dense(4, NAN, 1, 4)), StatusCode::not_finite, 1);
    check_error([&] { m.solve(x, x); }, {"not finite at (1,2)"});
  });
  check_error([&] { return Jacobi(pattern, {.sweeps = 0}); }, {"sweeps"});
  check_error([&] { return Jacobi(pattern, {.weight = 0}); }, {"weight"});
  check_error([&] { return BlockJacobi(pattern, {.block_size = 0}); }, {"block_size"});
  check_error([&] { return MatrixProduct(dense(1, NAN, 1, 1)); }, {"not finite at (1,2)"});
  Vector x(2);
  check_error([&] { return MatrixProduct(dense(1, 1, 1, 1)).multiply(x, x); }, {"overlap"});
}

TEST_CASE("the empty matrix is solved") {
  const SparseMatrix<double> a;
  for_each_kind(a.pattern(), 0, [&](Preconditioner<double>& m) {
    REQUIRE(m.factorize(a));
    CHECK(applied(m, {}).empty());
    CHECK(conjugate_gradients(MatrixProduct(a), m, {}, Vector()));
  });
}

TEST_CASE("any threads give the same bits, and solves may overlap") {
  const SparseMatrix a = whole_grid("grid3d:50");
  const Vector b = random_vector(a.rows());
  const auto results = [&](int threads) {
    Vector all;
    const MatrixProduct product(a, {.threads = threads});
    for_each_kind(a.pattern(), threads, [&](Preconditioner<double>& m) {
      REQUIRE(m.factorize(a));
      Vector x(b.size()), y = x;
      const auto iterate = [&](Vector& iterate) {
        return conjugate_gradients(product, m, b, iterate,
                                   {.threads = threads, .max_iterations = 3});
      };
      std::thread other([&] { static_cast<void>(iterate(y)); });
      CHECK(iterate(x).iterations == 3);
      other.join();
      CHECK(same_bits(x, y));
      all.insert(all.end(), x.begin(), x.end());
    });
    return all;
  };
  const Vector serial = results(1);
  with_threads(4, [&] { CHECK(same_bits(results(4), serial)); });
}

TEST_CASE("a second factorize or solve allocates nothing") {
  const SparseMatrix a = whole_grid("grid2d:70");
  Vector x = random_vector(a.rows());
  for_each_kind(a.pattern(), 1, [&](Preconditioner<double>& m) {
    REQUIRE(m.factorize(a));
    m.solve(x, x);
    const std::size_t before = allocations();
    const Status status = m.factorize(a);
    m.solve(x, x);
    CHECK(allocations() == before);
    CHECK(status);
  });
}

TEST_CASE("rows that meet a dense one look up their few entries in it, with the same result") {
  constexpr int kSize = 600;
  Entries lower;
  for (int i = 0; i < kSize; ++i) lower.push_back({i, i, i % 300 == 1 ? 500.0 : 6.0});
  for (int i = 1; i < kSize; ++i) lower.push_back({i, i - 1, -1});
  for (const int hub : {1, 301})
    for (int i = 0; i < kSize; ++i)
      if (i % 7 != 0 && i != hub)
        lower.push_back({std::max(i, hub), std::min(i, hub), 0.5 * std::sin(i)});
  const SparseMatrix a = compress(kSize, in_triangle(lower, Triangle::both));
  const Vector b = random_vector(kSize), expected = dense_solve(a, b, /*updates=*/true);

  const auto check = [&](auto preconditioner) {
    REQUIRE(preconditioner.factorize(a));
    Vector x(kSize);
    preconditioner.solve(b, x);
    for (int i = 0; i < kSize; ++i) CHECK(std::abs(x[i] - expected[i]) < 1e-14);
  };
  check(IncompleteLu<double>(a.pattern()));
  check(IncompleteCholesky<double>(a.pattern()));
}

TEST_CASE("a preconditioner that overflows is a breakdown, not an exception") {
  constexpr int kSize = 2000;
  Entries entries{{0, 0, 1}, {0, kSize - 1, 1}};
  for (int i = 1; i < kSize; ++i) entries.insert(entries.end(), {{i, i, 1}, {i, i - 1, -2}});
  const SparseMatrix a = compress(kSize, entries);
  IncompleteLu<double> unstable(a.pattern());
  REQUIRE(unstable.factorize(a));
  const Vector b(kSize, 1);
  Vector x(kSize);
  CHECK(gmres(MatrixProduct<double>(a), unstable, b, x).code == IterativeCode::breakdown);
  CHECK(x == Vector(kSize));
}
