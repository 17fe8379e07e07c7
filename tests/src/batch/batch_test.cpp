#include <filesystem>
#include <thread>

#include <symplan/status_error.hpp>

#include "tests/src/batch/support.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/machines.hpp"

namespace symplan::testing {
namespace {

template <class T>
constexpr double kTolerance = 2000 * std::numeric_limits<T>::epsilon();

template <class T>
std::int64_t check_cholesky(Problem<T>& problem, double tolerance = kTolerance<T>, T shift = 0) {
  CholeskyBatch<T> batch(problem.plan, problem.count());
  return check_against<Cholesky<T>>(batch, problem, CholeskyOptions{}, tolerance, shift);
}

template <class T>
LdltBatch<T> check_ldlt(Problem<T>& problem, const LdltOptions& options, std::int64_t failures,
                        double tolerance = kTolerance<T>) {
  LdltBatch<T> batch(problem.plan, problem.count(), options);
  CHECK(check_against<Ldlt<T>>(batch, problem, options, tolerance) == failures);
  return batch;
}

SparseMatrix<double> too_large_for_lanes() { return generated_matrix("solid:8"); }

int sign_of(int unknown) { return unknown % 3 == 1 ? -1 : 1; }

std::vector<int> signs_of(int size) {
  std::vector<int> signs(size);
  for (int j = 0; j < size; ++j) signs[j] = sign_of(j);
  return signs;
}

SparseMatrix<double> quasi_definite(const SparseMatrix<double>& definite) {
  Entries entries = entries_of(definite);
  for (Entry& entry : entries)
    if (sign_of(entry.row) < 0 && sign_of(entry.column) < 0) entry.value = -entry.value;
  return compress(definite.rows(), entries);
}

// Makes a system of a grid's pattern into a Laplacian, which is singular but for the shift.
template <class T>
void make_laplacian(Problem<T>& problem, int k, T shift = 0) {
  std::vector<T> sums(problem.plan.size(), shift);
  problem.plan.pattern().for_each_entry([&](int row, int column, int entry) {
    if (row > column)
      for (const int j : {row, column}) sums[j] -= problem.values[k][entry];
  });
  for (int j = 0; j < problem.plan.size(); ++j) problem.at(k, j, j) = sums[j];
}

TEST_CASE_TEMPLATE("random patterns solve as with ordinary factors", T, double, float) {
  for_each_instruction_set([] {
    int vectorized = 0;
    for (unsigned seed = 0; seed < 16; ++seed) {
      CAPTURE(seed);
      const SparseMatrix<double> a = random_positive_definite(seed, seed % 2 == 0 ? 12 : 60);
      const Triangle triangle =
          std::array{Triangle::lower, Triangle::upper, Triangle::both}[seed % 3];
      Problem<T> definite(in_triangle(a, triangle), 16 + seed % 5, triangle);
      CHECK(check_cholesky<T>(definite, kTolerance<T>, seed % 4 == 0 ? 0.5 : 0) == 0);
      Problem<T> kkt(in_triangle(quasi_definite(a), triangle), 16 - seed % 3, triangle);
      vectorized += check_ldlt(kkt, {.pivoting = Pivoting::none}, 0).is_vectorized();
    }
    CHECK(vectorized >= 8);
  });
}

TEST_CASE("entries may be unsorted, repeated, by rows, or in an ignored half") {
  Entries entries;
  for (const Entry entry : entries_of(grid_matrix({4, 5}))) {
    for (const double share : {0.25, 0.5, 0.25})
      entries.push_back({entry.row, entry.column, share * entry.value});
    if (entry.row != entry.column) entries.push_back({entry.column, entry.row, std::nan("")});
  }
  std::mt19937 random(1);
  std::shuffle(entries.begin(), entries.end(), random);
  for (const bool by_rows : {false, true}) {
    Problem<double> problem(compress(20, entries, by_rows), 16);
    CHECK(check_cholesky(problem) == 0);
  }
}

TEST_CASE("repeats and entries without a mirror count in the test for symmetry") {
  Entries entries = in_triangle(entries_of(grid_matrix({4, 4})), Triangle::both);
  entries.insert(entries.end(), {{1, 0, 0.0}, {2, 9, 0.0}});
  Problem<double> problem(compress(16, entries), 16, Triangle::both);
  problem.at(3, 1, 0) = problem.at(8, 2, 9) = 0.01;
  CHECK(check_cholesky(problem) == 2);
}

TEST_CASE("a shift fills an absent diagonal") {
  for (const Entries& entries : {Entries{}, Entries{{2, 0, 0.01}, {1, 1, 1}}}) {
    Problem<double> problem(compress(3, entries), 16);
    CHECK(check_cholesky(problem, 1e-14, 2.0) == 0);
    CHECK(check_cholesky(problem) == 16);
  }
}

TEST_CASE("any count works, and so do an empty matrix and one that is too large for lanes") {
  for (const int count : {0, 1, 2, 3, 5}) {
    Problem<double> problem(grid_matrix({5, 5}), count);
    CHECK(check_cholesky(problem) == 0);
  }

  Problem<double> empty(compress(0, {}), 9);
  CholeskyBatch<double> nothing(empty.plan, 9);
  CHECK(empty.solve(nothing, true) + empty.solve(nothing, false) == 0);
  CHECK(nothing.log_determinant(8) == 0);

  Problem<double> large(too_large_for_lanes(), 4);
  large.at(2, 9, 9) = -1;
  CHECK_FALSE(CholeskyBatch<double>(large.plan, 1000).is_vectorized());
  with_threads(3, [&] { CHECK(check_cholesky(large, 1e-10) == 1); });
}

TEST_CASE_TEMPLATE("a record may hold a system's value, b and x", T, double, float) {
  constexpr int kCount = 37;
  for_each_instruction_set([&] {
    std::vector<T> records;
    for (int k = 0; k < kCount; ++k) records.insert(records.end(), {4, static_cast<T>(4 * k), -1});
    const auto field = [&](int place) { return MatrixView<T>(&records[place], 1, kCount, 3); };
    CholeskyBatch<T> batch(analyze_cholesky(compress(1, {{0, 0, 1}}).pattern()), kCount);
    std::vector<Status> statuses(kCount);
    CHECK(batch.factorize_and_solve(field(0), field(1), field(2), statuses) == 0);
    for (int k = 0; k < kCount; ++k) CHECK(field(2)(0, k) == k);
  });
}

TEST_CASE_TEMPLATE("a failure gets Cholesky's status and spares its neighbours", T, double, float) {
  for_each_instruction_set([] {
    Problem<T> problem(in_triangle(grid_matrix({4, 4}), Triangle::both), 32, Triangle::both);
    CholeskyBatch<T> batch(problem.plan, 32);
    REQUIRE(batch.is_vectorized());
    REQUIRE(problem.solve(batch, false) == 0);
    Problem<T> healthy = problem;

    problem.at(0, 5, 5) = -1;
    problem.at(3, 5, 4) = problem.at(3, 4, 5) = std::numeric_limits<T>::quiet_NaN();
    problem.at(4, 15, 15) = std::numeric_limits<T>::infinity();
    problem.at(5, 4, 5) = std::numeric_limits<T>::infinity();
    problem.at(6, 4, 5) *= 2;
    problem.at(7, 4, 5) = std::nextafter(problem.at(7, 4, 5), T{0});
    problem.at(9, 2, 2) = 0;
    for (int k = 16; k < 24; ++k) make_laplacian(problem, k);
    problem.b[3][0] = std::numeric_limits<T>::quiet_NaN();
    CHECK(check_against<Cholesky<T>>(batch, problem, CholeskyOptions{}, kTolerance<T>) == 14);
    CHECK(problem.statuses[6].code() == StatusCode::not_symmetric);
    for (const int k : {1, 2, 7, 8, 10, 31})
      CHECK(same_bits(problem.x.copy_of(k), healthy.x.copy_of(k)));

    CHECK(check_against<Cholesky<T>>(batch, healthy, CholeskyOptions{}, kTolerance<T>) == 0);
  });
}

TEST_CASE("ill-conditioned and badly scaled matrices are not taken for singular ones") {
  Problem<double> problem(grid_matrix({4, 4}), 16);
  for (int k = 0; k < 16; ++k) make_laplacian(problem, k, std::ldexp(1.0, -25 - k));
  CHECK(check_cholesky(problem, 1e-2) == 0);

  Problem<double> scaled(pitfall("badly_scaled"), 16, Triangle::both);
  CHECK(check_cholesky(scaled) == 0);
}

TEST_CASE_TEMPLATE("near a singular matrix, the verdict is an ordinary factor's", T, double,
                   float) {
  constexpr int kCount = 23, kDigits = std::numeric_limits<T>::digits;
  for_each_instruction_set([&] {
    Problem<T> problem(grid_matrix({5, 4}), kCount);
    for (int k = 0; k < kCount; ++k) make_laplacian(problem, k, std::ldexp(T{1}, k - kDigits));
    const std::int64_t failures = check_cholesky(problem, 0.5);
    CHECK((failures > 0 && failures < kCount / 2));
  });
}

TEST_CASE("a singular matrix without a small pivot gives itself away") {
  for (const bool in_lanes : {true, false}) {
    CAPTURE(in_lanes);
    const SparseMatrix<double> rest = in_lanes ? compress(0, {}) : too_large_for_lanes();
    // L is unit bidiagonal with -2, so every pivot of L L^T is 1 and its inverse is about 4^n.
    const int first = rest.rows(), size = first + 40;
    Entries entries = entries_of(rest);
    for (int j = first; j < size; ++j) {
      entries.push_back({j, j, j == first ? 1.0 : 5.0});
      if (j > first) entries.push_back({j, j - 1, -2});
    }
    const SparseMatrix<double> singular = compress(size, entries);
    const int count = in_lanes ? 16 : 2;
    Problem<double> problem(singular, count);
    problem.plan = analyze_cholesky(singular.pattern(),
                                    {.triangle = Triangle::lower, .ordering = Ordering::natural});
    for (int k = 0; k < count; ++k) problem.at(k, first, first) *= 5;
    CholeskyBatch<double> used(problem.plan, count);
    REQUIRE(used.is_vectorized() == in_lanes);
    REQUIRE(problem.solve(used, false) + problem.solve(used, true) == 0);

    std::ranges::copy(singular.values(), problem.values[1].begin());
    CHECK(check_cholesky(problem, 1e-10) == 1);
    for (const bool at_once : {false, true}) {
      problem.x = problem.b;
      check_error([&] { return problem.solve(used, at_once); }, {"system 2", "singular"});
      CHECK(problem.x.is_nan(1));
      CHECK_THROWS_AS(problem.solve(used, at_once), StatusError);
    }
    std::vector<Status> statuses(count);
    REQUIRE(used.factorize(problem.values.view(), statuses) == 0);
    CHECK(std::isfinite(used.log_determinant(0)));
    check_error([&] { return used.log_determinant(1); }, {"singular"});
  }
}

TEST_CASE("a bad b or x is named after the other systems are solved, in place too") {
  for (const auto& a : {grid_matrix({4, 4}), too_large_for_lanes()}) {
    Problem<double> problem(a, 8);
    CholeskyBatch<double> batch(problem.plan, 8);
    REQUIRE(problem.solve(batch, false) == 0);
    Columns<double> good = problem.x;

    std::ranges::fill(problem.b[6], 1e308);
    check_error([&] { return problem.solve(batch, true); }, {"system 7", "overflow"});
    problem.b[2][4] = HUGE_VAL;
    check_error([&] { return problem.solve(batch, false); }, {"system 3", "not finite", "(5,1)"});
    check_error([&] { batch.solve(problem.b.view(), problem.b.view()); }, {"system 3", "(5,1)"});
    for (int k = 0; k < 8; ++k)
      CHECK((k == 2 || k == 6 ? problem.b.is_nan(k)
                              : same_bits(problem.b.copy_of(k), good.copy_of(k))));
  }
}

TEST_CASE("LdltBatch follows signs and regularization") {
  for_each_instruction_set([] {
    Problem<double> problem(quasi_definite(grid_matrix({4, 4})), 16);
    LdltOptions options{.pivoting = Pivoting::none, .signs = signs_of(16), .signed_shift = 0.25};
    check_ldlt(problem, options, 0);

    problem.at(2, 4, 4) = 1e3;
    problem.at(5, 0, 0) = problem.at(5, 7, 7) = -1e3;
    problem.at(9, 1, 0) = std::nan("");
    check_ldlt(problem, options, 3);
    CHECK(problem.statuses[2].code() == StatusCode::wrong_sign);

    options.pivot_threshold = 1e-8;
    options.pivot_replacement = 50;
    LdltBatch<double> batch = check_ldlt(problem, options, 1);
    CHECK(batch.is_vectorized());
    CHECK(problem.solve(batch, true) == 1);
    for (const int k : {0, 1, 2, 3, 4, 5}) CHECK(batch.changed_pivots(k) == (k == 2 || k == 5));
  });
}

TEST_CASE("without pivoting, a pivot that is zero or has grown fails") {
  const SparseMatrix<double> tiny = in_triangle(pitfall("tiny_pivot"), Triangle::lower);
  Problem<double> problem(tiny, 16);
  for (int j = 0; j < tiny.rows(); ++j) {
    problem.at(0, j, j) = 0;
    problem.at(1, j, j) = 100 * sign_of(j);
  }
  check_ldlt(problem, {.pivoting = Pivoting::none}, 15);
}

TEST_CASE("by default, LdltBatch solves any regular matrix and refuses a singular one") {
  Problem<double> tiny(pitfall("tiny_pivot"), 16, Triangle::both);
  check_ldlt(tiny, {}, 0);

  Problem<double> problem(grid_matrix({6, 6}), 48);
  for (int k = 0; k < 48; k += 3)
    for (int j = 0; j < 36; j += 1 + k % 4) problem.at(k, j, j) *= k % 2 == 0 ? -1 : 0;
  make_laplacian(problem, 4);
  problem.at(5, 1, 0) = std::nan("");
  with_threads(3, [&] { CHECK(check_ldlt(problem, {}, 2, 1e-10).is_vectorized()); });
}

TEST_CASE("unlike indefinite systems get the same bits on any threads, and on every call") {
  constexpr int kCount = 300;
  Problem<double> problem(grid_matrix({6, 6}), kCount);
  const Problem<double> definite = problem;
  for (int k = 0; k < kCount; ++k)
    for (int j = k % 2; j < 36; j += 2 + k % 5) problem.at(k, j, j) *= k % 3 == 0 ? 0 : -1;
  problem.at(17, 1, 0) = std::nan("");
  check_ldlt(problem, {}, 1, 1e-9);
  // Other units call for other scales.
  for (int k = 5; k < kCount; k += 7)
    for (int j = k % 3; j < 36; j += 3)
      problem.at(k, j, j) = std::ldexp(1.1, 10 * ((j + k) % 9) - 40);

  LdltBatch<double> serial(problem.plan, kCount, {.threads = 1});
  LdltBatch<double> parallel(problem.plan, kCount);
  std::size_t made = 0;
  std::vector<double> x;
  for (int call = 0; call < 3; ++call) {
    const std::size_t before = allocations();
    problem.solve(serial, true);
    made = allocations() - before;
    if (call == 0) x = problem.x.all();
    CHECK(same_bits(problem.x.all(), x));
    with_threads(4, [&] { problem.solve(parallel, true); });
    CHECK(same_bits(problem.x.all(), x));
  }
  CHECK(made == 0);

  // Definite matrices are back in the lanes by their second call.
  Problem<double> later = definite, fresh = definite;
  LdltBatch<double> unused(problem.plan, kCount);
  CHECK(later.solve(serial, true) + later.solve(serial, true) + fresh.solve(unused, true) == 0);
  CHECK(same_bits(later.x.all(), fresh.x.all()));
}

TEST_CASE("bits depend neither on threads nor on places") {
  constexpr int kCount = 203;
  Problem<double> problem(grid_matrix({9, 9}), kCount);
  for (int k = 0; k < kCount; k += 7) make_laplacian(problem, k, k % 2 * 0x1p-40);
  Problem<double> reversed = problem;
  for (int k = 0; k < kCount; ++k) {
    std::ranges::copy(problem.values[k], reversed.values[kCount - 1 - k].begin());
    std::ranges::copy(problem.b[k], reversed.b[kCount - 1 - k].begin());
  }
  CholeskyBatch<double> serial(problem.plan, kCount, {.threads = 1});
  CHECK(problem.solve(serial, false) == 15);
  with_threads(4, [&] {
    CholeskyBatch<double> parallel(problem.plan, kCount);
    for (const bool at_once : {true, false}) {
      CHECK(reversed.solve(parallel, at_once) == 15);
      for (int k = 0; k < kCount; ++k)
        CHECK(same_bits(problem.x.copy_of(k), reversed.x.copy_of(kCount - 1 - k)));
    }
  });

  std::vector<Columns<double>> answers(4, problem.b);
  std::vector<std::jthread> callers;
  callers.reserve(answers.size());
  for (Columns<double>& x : answers)
    callers.emplace_back([&] { serial.solve(x.view(), x.view()); });
  callers.clear();
  for (const Columns<double>& x : answers) CHECK(same_bits(x.all(), problem.x.all()));
}

TEST_CASE("factors that outgrow the cache are kept too") {
  Problem<double> problem(grid_matrix({20, 20}), 600);
  CholeskyBatch<double> batch(problem.plan, 600);
  CHECK(problem.solve(batch, true) == 0);
  const std::vector<double> at_once = problem.x.all();
  CHECK(problem.solve(batch, false) == 0);
  CHECK(same_bits(problem.x.all(), at_once));

  LdltBatch<double> ldlt(problem.plan, 600, {.pivoting = Pivoting::none});
  CHECK(problem.solve(ldlt, false) == 0);
  CHECK(same_bits(problem.x.all(), at_once));
  CHECK(ldlt.log_determinant(599) == batch.log_determinant(599));
}

TEST_CASE("a copy has factors of its own") {
  Problem<double> problem(quasi_definite(grid_matrix({4, 4})), 16);
  const LdltOptions options{.pivoting = Pivoting::none, .signs = signs_of(16)};
  auto original = std::make_unique<LdltBatch<double>>(check_ldlt(problem, options, 0));
  LdltBatch<double> copy(problem.plan, 1, options);
  copy = *original;
  const LdltBatch<double> moved = std::move(*original);
  check_error([&] { return original->count(); }, {"moved"});
  original.reset();

  Columns<double> x = problem.b;
  copy.solve(x.view(), x.view());
  CHECK(same_bits(x.all(), problem.x.all()));
  CHECK(check_against<Ldlt<double>>(copy, problem, options, 1e-12, 0.001) == 0);
  moved.solve(problem.b.view(), problem.x.view());
  CHECK(same_bits(x.all(), problem.x.all()));
}

TEST_CASE("later calls allocate nothing, even if systems fail") {
  for (const auto& a : {grid_matrix({6, 6}), too_large_for_lanes()}) {
    Problem<double> problem(a, 8);
    CholeskyBatch<double> batch(problem.plan, 8, {.threads = 1});
    REQUIRE(problem.solve(batch, true) + problem.solve(batch, false) == 0);
    problem.at(3, 1, 1) = -1;
    const std::size_t before = allocations();
    const std::int64_t failures = problem.solve(batch, true) + problem.solve(batch, false);
    CHECK(allocations() == before);
    CHECK(failures == 2);
  }
}

TEST_CASE("a system that failed at first allocates nothing when it succeeds") {
  // It is too large for lanes, yet its scratch is small enough to come from operator new.
  constexpr int kSize = 400;
  Entries dense;
  for (int j = 0; j < kSize; ++j)
    for (int i = j; i < kSize; ++i) dense.push_back({i, j, i == j ? 2.0 : 1.0});
  Problem<double> healthy(compress(kSize, dense), 2), spoiled = healthy;
  spoiled.at(0, 0, 0) = spoiled.at(1, 0, 0) = std::nan("");
  LdltBatch<double> batch(healthy.plan, 2, {.threads = 1, .pivoting = Pivoting::none});
  REQUIRE_FALSE(batch.is_vectorized());
  REQUIRE(spoiled.solve(batch, true) + spoiled.solve(batch, false) == 4);
  const std::size_t before = allocations();
  const std::int64_t failures = healthy.solve(batch, true) + healthy.solve(batch, false);
  CHECK(allocations() == before);
  CHECK(failures == 0);
}

TEST_CASE("progress rises to 1, and can end a call") {
  Problem<double> problem(grid_matrix({4, 4}), 64);
  std::vector<double> shares;
  bool cancels = false;
  CholeskyBatch<double> batch(problem.plan, 64, {.threads = 1, .progress = [&](double share) {
                                                   if (cancels) throw Error("cancelled");
                                                   shares.push_back(share);
                                                 }});
  CHECK(problem.solve(batch, false) == 0);
  CHECK((shares.size() > 1 && std::ranges::is_sorted(shares) && shares.back() == 1));
  cancels = true;
  check_error([&] { return problem.solve(batch, false); }, {"cancelled"});
  check_error([&] { batch.solve(problem.b.view(), problem.x.view()); }, {"no factors"});
}

TEST_CASE("misuse is refused") {
  Problem<double> problem(grid_matrix({3, 3}), 8);
  const CholeskyPlan& plan = problem.plan;
  const auto values = problem.values.view(), b = problem.b.view(), x = problem.x.view();
  const auto cholesky = [&](std::int64_t count, const CholeskyOptions& options) {
    return [&plan, count, &options] { return CholeskyBatch<double>(plan, count, options); };
  };
  check_error(cholesky(-1, {}), {"count is -1"});
  check_error(cholesky(std::int64_t{1} << 60, {}), {"count is"});
  check_error(cholesky(8, {.threads = -1}), {"threads"});
  check_error(cholesky(8, {.singular_threshold = -1}), {"singular_threshold"});
  check_error(cholesky(8, {.precision = Precision::mixed}), {"Precision::full"});
  check_error([&] { return LdltBatch<double>(plan, 8, {.signs = signs_of(9)}); },
              {"Pivoting::none"});
  check_error(
      [&] { return LdltBatch<double>(plan, 8, {.pivoting = Pivoting::none, .signs = {1}}); },
      {"size", "signs"});

  CholeskyBatch<double> batch(plan, 8);
  std::vector<Status>& statuses = problem.statuses;
  check_error([&] { batch.solve(b, x); }, {"no factors"});
  REQUIRE(problem.solve(batch, true) == 0);
  check_error([&] { batch.solve(b, x); }, {"factorize_and_solve keeps none"});
  REQUIRE(problem.solve(batch, false) == 0);
  check_error([&] { return batch.inertia(8); }, {"out of range"});
  check_error([&] { batch.solve(MatrixView(b.data(), 9, 7), MatrixView(x.data(), 9, 7)); },
              {"size", "columns in b"});
  check_error([&] { batch.solve(b, MatrixView(b.data() + 1, 9, 8)); }, {"overlap"});
  check_error([&] { return batch.factorize(b, statuses); }, {"size", "rows in values"});
  check_error([&] { batch.solve(b, x); }, {"no factors"});
  check_error([&] { return batch.factorize(values, std::span(statuses).first(7)); }, {"statuses"});
  check_error([&] { return batch.factorize(values, statuses, HUGE_VAL); }, {"shift"});
  check_error(
      [&] {
        return batch.factorize_and_solve(values, b, MatrixView(values.data(), 9, 8), statuses);
      },
      {"overlap"});
}

TEST_CASE("matrices from applications" * doctest::skip(!std::filesystem::exists(SYMPLAN_SHARED))) {
  const auto problem_of = [](const std::string& name) {
    return Problem<double>(read_matrix_market(SYMPLAN_SHARED "/matrices/" + name + ".mtx.xz"), 8,
                           Triangle::both);
  };
  Problem<double> stiffness = problem_of("spd/bcsstk04");
  CHECK(check_cholesky(stiffness, 1e-10) == 0);
  for (const std::string name : {"kkt_LIPMWALK0", "kkt_QUADCMPC3"}) {
    Problem<double> kkt = problem_of("quasidefinite/" + name);
    CHECK(check_ldlt(kkt, {.pivoting = Pivoting::none}, 0, 1e-6).is_vectorized());
  }
}

}  // namespace
}  // namespace symplan::testing
