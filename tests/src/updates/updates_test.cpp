// Updates and downdates of sparse factors, against LAPACK and by their identities.
#include "symbolic/updates/exact_pattern.hpp"
#include "tests/src/dense/dense_matrix.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/plans.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

using Rows = std::vector<int>;
using Values = std::vector<double>;

CholeskyPlan seeded_plan(const Pattern& lower, unsigned seed) {
  return plan_with(lower, {Triangle::lower, kOrderings[seed / 4 % 5]}, kGranularities[seed % 4]);
}

std::vector<Rows> factor_columns(const CholeskyPlan& plan) {
  std::vector<Rows> columns;
  plan.for_each_factor_column(
      [&](int, std::span<const int> rows) { columns.emplace_back(rows.begin(), rows.end()); });
  return columns;
}

// Each vector has some of the rows of one column of L, shuffled, and one of them twice.
template <class T>
SparseMatrix<T> random_vectors(const CholeskyPlan& plan, int rank, unsigned seed) {
  std::mt19937 random(seed);
  const std::vector<Rows> columns = factor_columns(plan);
  Rows starts{0}, rows;
  for (int k = 0; k < rank; ++k) {
    Rows chosen = columns[random() % columns.size()];
    std::shuffle(chosen.begin(), chosen.end(), random);
    chosen.resize(1 + random() % std::min<std::size_t>(chosen.size(), 12));
    chosen.push_back(chosen.front());
    for (const int row : chosen) rows.push_back(plan.permutation()[row]);
    starts.push_back(static_cast<int>(rows.size()));
  }
  return {Pattern::csc(plan.size(), rank, starts, rows), random_vector<T>(rows.size(), seed)};
}

// The lower triangle of A + W W^T.
template <class T>
Entries plus_product(const SparseMatrix<T>& lower, const SparseMatrix<T>& w) {
  Entries sum = entries_of(lower);
  const Entries terms = entries_of(w);
  for (const Entry a : terms)
    for (const Entry b : terms)
      if (a.column == b.column && a.row >= b.row) sum.push_back({a.row, b.row, a.value * b.value});
  return sum;
}

template <class T>
double distance_from_lapack(const Cholesky<T>& factor, const Entries& lower) {
  const LltFactors<T> exported = factor.export_llt();
  const auto position = symbolic::inverse_of(exported.permutation);
  Square a(factor.plan().size()), ours(a.n);
  for (const auto [i, j, value] : lower)
    a(std::max(position[i], position[j]), std::min(position[i], position[j])) += value;
  for (const auto [i, j, value] : entries_of(exported.lower)) ours(i, j) = value;
  return factor_distance(ours, lapack_factor(a));
}

Cholesky<double> factored(const SparseMatrix<double>& lower, unsigned seed = 0) {
  Cholesky<double> factor(seeded_plan(lower.pattern(), seed));
  REQUIRE(factor.factorize(lower));
  return factor;
}

// The fault must leave every bit as it was.
template <class Action>
Status refusal(const Cholesky<double>& factor, Action action) {
  const auto numbers = [&] {
    const LdltFactors<double> exported = factor.export_ldlt();
    Values all = solved(factor, random_vector(factor.plan().size()));
    all.insert(all.end(), exported.diagonal.begin(), exported.diagonal.end());
    for (const double value : exported.unit_lower.values()) all.push_back(value);
    return all;
  };
  const Values before = numbers();
  const Status status = action();
  CHECK(same_bits(numbers(), before));
  return status;
}

// A weighted grid with no boundary condition, but for this much on its first diagonal entry.
SparseMatrix<double> grounded_laplacian(int side, double ground) {
  Entries entries{{0, 0, ground}};
  for (const auto [i, j, value] : entries_of(generated_matrix("grid2d:" + std::to_string(side)))) {
    const double weight = 1.1 + std::sin(i + 3.0 * j);
    if (i > j) entries.insert(entries.end(), {{i, i, weight}, {j, j, weight}, {i, j, -weight}});
  }
  return compress(side * side, entries);
}

}  // namespace

TEST_CASE("the exact pattern is that of the factor's columns") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const CholeskyPlan plan = seeded_plan(random_positive_definite(seed, 80).pattern(), seed);
    const symbolic::ExactPattern pattern(*plan.analysis());
    std::vector<Rows> found(plan.size());
    Square(plan.size()).for_each_place([&](int i, int j) {
      if (i == j || pattern.has(i, j)) found[j].push_back(i);
    });
    CHECK(found == factor_columns(plan));
  }
}

TEST_CASE_TEMPLATE("an update gives LAPACK's factor, and a downdate takes it back", T, double,
                   float) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const SparseMatrix<double> drawn =
        seed < 56 ? random_positive_definite(seed, 220) : bordered_chains(6, 9, 70);
    const int n = drawn.rows();
    const SparseMatrix<T> lower = compress<T>(n, entries_of(drawn));
    const CholeskyPlan plan = seeded_plan(lower.pattern(), seed);
    const SparseMatrix<T> w = random_vectors<T>(plan, std::array{1, 2, 3, 8, 19}[seed % 5], seed);
    const Entries sum = plus_product(lower, w);
    for_each_instruction_set([&] {
      Cholesky<T> factor(plan);
      REQUIRE(factor.factorize(lower));
      REQUIRE(factor.update(w));
      CHECK(distance_from_lapack(factor, sum) < 100 * kEpsilon<T>);

      const SparseMatrix<T> updated = compress<T>(n, in_triangle(sum, Triangle::both));
      std::vector<T> b(n), x(n);
      b[seed % n] = 1;
      factor.solve_sparse(std::array{static_cast<int>(seed % n)}, std::array{T{1}}, x);
      CHECK(backward_error(updated, x, b) < 20 * kEpsilon<T>);
      b = random_vector<T>(n);
      CHECK(backward_error(updated, solved(factor, b), b) < 20 * kEpsilon<T>);

      Cholesky<T> copy = factor;
      REQUIRE(copy.downdate(w));
      CHECK(distance_from_lapack(copy, entries_of(lower)) < 300 * kEpsilon<T>);
      REQUIRE(factor.factorize(lower));
      CHECK(distance_from_lapack(factor, entries_of(lower)) < 100 * kEpsilon<T>);
    });
  }
}

TEST_CASE("no accuracy is lost where a vector fades, wholly or but for the border of an arrow") {
  // A column of the wider band is too long for the tape.
  for (const auto& [band, border] : {std::pair(1, 0), {20, 0}, {1, 2}, {1, 30}, {20, 3}}) {
    constexpr int kSize = 400;
    Entries entries;
    Square(kSize).for_each_place([&, width = band, first_dense = kSize - border](int i, int j) {
      if (i == j)
        entries.push_back({i, j, i < first_dense ? 40.0 * width * width : 2 * kSize});
      else if (i - j <= width || i >= first_dense)
        entries.push_back({i, j, -1});
    });
    const SparseMatrix<double> lower = compress(kSize, entries);
    const SparseMatrix<double> w(Pattern::csc(kSize, 2, Rows{0, 2, 3}, Rows{0, 1, 150}),
                                 Values{1, -1, 2});
    for_each_instruction_set([&] {
      Cholesky<double> factor(
          analyze_cholesky(lower.pattern(), {Triangle::lower, Ordering::natural}));
      REQUIRE(factor.factorize(lower));
      const double tolerance = distance_from_lapack(factor, entries) + 20 * kEpsilon<double>;
      for (int round = 0; round < 2; ++round) {
        REQUIRE(factor.update(w));
        CHECK(distance_from_lapack(factor, plus_product(lower, w)) < tolerance);
        CHECK_FALSE(refusal(factor, [&] { return factor.downdate(Rows{9}, Values{1e3}); }));
        REQUIRE(factor.downdate(w));
        CHECK(distance_from_lapack(factor, entries) < tolerance);
      }
    });
  }
}

TEST_CASE("a factor does not drift when one edge is switched on and off") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:5");
  for (const double weight : {0.01, 0.1, 0.3}) {
    Cholesky<double> factor = factored(lower);
    const Rows ends{3, 4};
    const Values spring{weight, -weight};
    int rounds = 0;
    while (rounds < 2000 && factor.update(ends, spring) && factor.downdate(ends, spring)) ++rounds;
    CHECK(rounds == 2000);
    CHECK(distance_from_lapack(factor, entries_of(lower)) < 50 * kEpsilon<double>);
  }
}

TEST_CASE("an update that dwarfs a pivot is accurate, and its downdate is refused") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:12");
  Rows starts{0, 1};
  starts.resize(lower.rows() + 1, 2);
  const SparseMatrix<double> w(Pattern::csr(lower.rows(), 1, starts, Rows{0, 0}), {1e9, 0.5});
  for (unsigned seed = 0; seed < 20; ++seed) {
    Cholesky<double> factor = factored(lower, seed);
    REQUIRE(factor.update(w));
    CHECK(distance_from_lapack(factor, plus_product(lower, w)) < 20 * kEpsilon<double>);
    CHECK_FALSE(refusal(factor, [&] { return factor.downdate(w); }));
  }
}

TEST_CASE("a downdate that cancels half of the digits is refused, however it is cut up") {
  Cholesky<double> factor = factored(generated_matrix("grid2d:5"));
  REQUIRE(factor.update(Rows{3, 3}, Values{4e4, 6e4}));
  REQUIRE(factor.downdate(Rows{3}, Values{std::sqrt(1e10 - 1e5)}));
  Cholesky<double> copy = factor;
  check_fault(refusal(copy, [&] { return copy.downdate(Rows{3}, Values{std::sqrt(1e5)}); }),
              StatusCode::breakdown, 3, 3);
}

TEST_CASE("an update that needs fill is refused, even where a front has room") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:7");
  Cholesky<double> factor = factored(lower);
  const auto unknowns = factor.plan().permutation();
  const std::vector<Rows> columns = factor_columns(factor.plan());
  Square(lower.rows()).for_each_place([&](int i, int j) {
    const Status status = factor.update(Rows{unknowns[i], unknowns[j]}, Values{0.1, 0.1});
    if (std::ranges::binary_search(columns[j], i))
      CHECK(status);
    else
      check_fault(status, StatusCode::needs_fill, unknowns[i], unknowns[j]);
  });
  const Rows apart{unknowns[0], unknowns[1], unknowns[2], 0, 6, 42, 48};
  const SparseMatrix<double> w(Pattern::csc(49, 2, Rows{0, 1, 7}, apart), Values(7, 1));
  CHECK(refusal(factor, [&] { return factor.update(w); }).code() == StatusCode::needs_fill);
  CHECK(factor.update(apart, Values{1, 0, 0, 0, 0, 0, 0}));
}

TEST_CASE("a downdate that loses definiteness is undone") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const SparseMatrix<double> lower = random_positive_definite(seed, 220);
    for_each_instruction_set([&] {
      Cholesky<double> factor = factored(lower, seed);
      const SparseMatrix<double> w = random_vectors<double>(factor.plan(), 1 + seed % 20, seed);
      REQUIRE(factor.update(w));
      SparseMatrix<double> more = w;
      more.values().back() = 1e3;
      CHECK(refusal(factor, [&] { return factor.downdate(more); }).code() ==
            StatusCode::not_positive_definite);
      REQUIRE(factor.downdate(w));
      CHECK(distance_from_lapack(factor, entries_of(lower)) < 300 * kEpsilon<double>);
    });
  }
}

TEST_CASE("a change that leaves a singular matrix is refused, also after many others") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    Cholesky<double> factor = factored(grounded_laplacian(9 + seed, 0.49), seed);
    const auto lift = [&] { return factor.downdate(Rows{0}, Values{0.7}); };
    CHECK_FALSE(refusal(factor, lift));
    CHECK(refusal(factor, [&] {
            return factor.update(Rows{0, 1}, Values{1e9, -1e9});
          }).code() == StatusCode::singular);
    for (const double weight : random_vector(seed % 4 == 0 ? 500 : 5, seed)) {
      const Values spring{weight, -weight};
      REQUIRE((factor.update(Rows{3, 4}, spring) && factor.downdate(Rows{3, 4}, spring)));
    }
    CHECK_FALSE(refusal(factor, lift));
    CHECK(factor.downdate(Rows{0}, Values{0.7 - 1e-9}));
  }
}

TEST_CASE("small downdates cannot creep up on a singular matrix") {
  Cholesky<double> factor = factored(grounded_laplacian(20, 1));
  double ground = 1;
  while (ground > 1e-20 && factor.downdate(Rows{0}, Values{std::sqrt(ground / 2)})) ground /= 2;
  CHECK(ground > 1e-13);
  CHECK(ground < 1e-9);
}

// Every change meets a pivot in doubt, so most downdates are cleared by the probes. Without the
// ground, the last pivot is noise of either sign.
TEST_CASE("a singular matrix is refused after many downdates that came near to it") {
  constexpr double kGround = 1e-9;
  for (unsigned seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    for_each_instruction_set([&] {
      Cholesky<double> factor = factored(grounded_laplacian(9 + seed, kGround), seed);
      for (int node = 0; node < 12; ++node)
        REQUIRE((factor.update(Rows{node}, Values{1}) && factor.downdate(Rows{node}, Values{1})));
      CHECK_FALSE(
          refusal(factor, [&] { return factor.downdate(Rows{0}, Values{std::sqrt(kGround)}); }));
    });
  }
}

TEST_CASE("a singular factor that an update overflows on is given up") {
  Entries entries{{0, 0, 1}};
  for (int j = 1; j < 600; ++j) entries.insert(entries.end(), {{j, j, 5}, {j, j - 1, -2}});
  const SparseMatrix<double> lower = compress(600, entries);
  Cholesky<double> factor(analyze_cholesky(lower.pattern(), {Triangle::lower, Ordering::natural}),
                          {.singular_threshold = 0});
  REQUIRE(factor.factorize(lower));
  CHECK(factor.update(Rows{0}, Values{1}).code() == StatusCode::singular);
  check_error([&] { return solved(factor, Values(600)); }, {"no factor", "singular"});
  REQUIRE(factor.factorize(lower));
  CHECK(factor.update(Rows{599}, Values{1}));
}

TEST_CASE("a downdate that overflows is refused, even with the singularity tests off") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:5");
  for (const double threshold : {0, 1}) {
    Cholesky<double> factor(seeded_plan(lower.pattern(), 0), {.singular_threshold = threshold});
    REQUIRE(factor.factorize(lower));
    check_fault(refusal(factor, [&] { return factor.downdate(Rows{7}, Values{1e200}); }),
                StatusCode::not_positive_definite, 7, 7);
  }
}

TEST_CASE("bad vectors are named") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:3");
  Cholesky<double> factor(seeded_plan(lower.pattern(), 0));
  check_error([&] { return factor.update(Rows{0}, Values{1}); }, {"no factor"});
  REQUIRE(factor.factorize(lower));
  check_error([&] { return factor.update(Rows{9}, Values{1}); }, {"w_rows[0]", "out of range"});
  check_error([&] { return factor.downdate(Rows{1, 2}, Values{1}); }, {"size"});
  check_error([&] { return factor.update(generated_matrix("grid2d:2")); }, {"size", "rows in W"});
  for (const double bad : {std::nan(""), HUGE_VAL})
    check_fault(refusal(factor,
                        [&] {
                          return factor.update(Rows{4, 5}, Values{1, bad});
                        }),
                StatusCode::not_finite, 5, 0);
  CHECK_FALSE(refusal(factor, [&] { return factor.update(Rows{4}, Values{1e200}); }));
  CHECK(refusal(factor, [&] { return factor.update(Rows{}, Values{}); }));
  CHECK(factored(SparseMatrix<double>()).update(SparseMatrix<double>()));
}

TEST_CASE("changes allocate nothing after the first") {
  const SparseMatrix<double> lower = generated_matrix("grid2d:20");
  Cholesky<double> factor = factored(lower);
  const SparseMatrix<double> first = random_vectors<double>(factor.plan(), 20, 1);
  const SparseMatrix<double> second = random_vectors<double>(factor.plan(), 9, 2);
  REQUIRE(factor.update(first));
  const std::size_t before = allocations();
  const bool succeeded =
      factor.factorize(lower) && factor.update(second) && factor.downdate(second);
  const std::size_t made = allocations() - before;
  CHECK(succeeded);
  CHECK(made == 0);
}
