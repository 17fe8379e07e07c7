// Generates solvers for seeded patterns, compiles them, and compares them with the library.
#include <cmath>

#include "tests/codegen/compiled.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/matrices.hpp"

namespace symplan::testing {
namespace {

const std::int64_t kBudgets[] = {0, 400, CodegenOptions().unroll_budget};
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <class T>
constexpr double kTolerance = 300 * std::numeric_limits<T>::epsilon();

template <class T>
CodegenOptions options_for(const Collection& collection, std::int64_t budget) {
  return {collection.next_name(), std::is_same_v<T, float>, budget};
}

template <class T>
void check_near(const std::vector<T>& x, const std::vector<T>& expected) {
  REQUIRE(x.size() == expected.size());
  double largest = 0;
  for (const T entry : expected) largest = std::max<double>(largest, std::abs(entry));
  CHECK(std::ranges::equal(x, expected,
                           [&](T a, T b) { return std::abs(a - b) <= kTolerance<T> * largest; }));
}

// The values, but with (row, column) and its mirror set to this one.
template <class T>
std::vector<T> with_value(const SparseMatrix<T>& a, int row, int column, double value) {
  std::vector<T> values = to_vector(a.values());
  a.pattern().for_each_entry([&](int i, int j, int entry) {
    if (std::minmax(i, j) == std::minmax(row, column)) values[entry] = static_cast<T>(value);
  });
  return values;
}

// The seed picks columns or rows, sorted or not, and with repeats or not. If a half is named, the
// other gets an entry that must never be used.
template <class T>
SparseMatrix<T> stored(int size, const Entries& lower, Triangle triangle, unsigned seed) {
  Entries entries = in_triangle(lower, triangle);
  if (seed % 2 == 1) {
    for (std::size_t k = 0, count = entries.size(); k < count; k += 3) {
      entries[k].value /= 2;
      entries.push_back(entries[k]);
    }
    if (triangle != Triangle::both && std::ssize(lower) > size)
      entries.push_back(triangle == Triangle::lower ? Entry{0, size - 1, kNan}
                                                    : Entry{size - 1, 0, kNan});
    std::shuffle(entries.begin(), entries.end(), std::mt19937(seed));
  }
  return compress<T>(size, entries, seed % 4 >= 2);
}

template <class T>
void check_solves(CompiledSolver<T>& solver, const SparseMatrix<T>& a,
                  const std::vector<T>& expected) {
  const std::vector<T> b = random_vector<T>(a.rows());
  REQUIRE(solver.factor(a.values()) == 0);
  const std::vector<T> x = solver.solve(b, b.size());
  check_near(x, expected);
  CHECK(solver.solve_in_place(b) == x);
}

template <class T>
void check_failures(CompiledSolver<T>& solver, const SparseMatrix<T>& a,
                    std::initializer_list<double> bad_diagonals) {
  for (int j = a.rows() - 1; j >= 0; j -= 1 + a.rows() / 12)
    for (const double bad : bad_diagonals) CHECK(solver.factor(with_value(a, j, j, bad)) == j + 1);
}

template <class T>
void check_symmetry_test(CompiledSolver<T>& solver, const SparseMatrix<T>& a) {
  a.pattern().for_each_entry([&](int row, int column, int entry) {
    if (row >= column || entry % 5 != 0) return;
    std::vector<T> values = to_vector(a.values());
    values[entry] = std::nextafter(values[entry], T{9});
    CHECK(solver.factor(values) == 0);
    values[entry] += T{0.5};
    CHECK(solver.factor(values) == column + 1);
  });
}

template <class T>
void add_cholesky(Collection& collection, const SparseMatrix<double>& lower, unsigned seed,
                  std::int64_t budget) {
  const auto triangle = static_cast<Triangle>(seed % 3);
  const SparseMatrix<T> a = stored<T>(lower.rows(), entries_of(lower), triangle, seed);
  const CholeskyPlan plan = analyze_cholesky(
      a.pattern(),
      {.triangle = triangle, .ordering = seed % 5 == 4 ? Ordering::natural : Ordering::automatic});
  Cholesky<T> factor(plan);
  REQUIRE(factor.factorize(a));
  std::vector<T> x = random_vector<T>(a.rows());
  factor.solve(x, x);

  const GeneratedCode code = generate_cholesky(plan, options_for<T>(collection, budget));
  CHECK(code.unrolled <= budget);
  collection.add<T>(code, [=](CompiledSolver<T>& solver, const Library&) {
    check_failures(solver, a, {-1, 0, kNan, HUGE_VAL, -HUGE_VAL});
    const Entries entries = entries_of(lower);
    for (std::size_t k = 0; k < entries.size(); k += 1 + entries.size() / 12) {
      const int failed = solver.factor(with_value(a, entries[k].row, entries[k].column, HUGE_VAL));
      CHECK((failed == entries[k].row + 1 || failed == entries[k].column + 1));
    }
    if (triangle == Triangle::both) check_symmetry_test(solver, a);
    check_solves(solver, a, x);
  });
}

// Signs flipped on a dominant diagonal make a quasi-definite matrix.
template <class T>
void add_ldlt(Collection& collection, const SparseMatrix<double>& lower, unsigned seed,
              std::int64_t budget) {
  const int n = lower.rows();
  const bool has_signs = seed % 3 > 0, is_regularized = seed % 3 == 2;
  std::vector<int> signs;
  for (const double number : random_vector(n, seed)) signs.push_back(number < 0 ? -1 : 1);
  PivotRules rules;
  if (has_signs) rules.signs = signs;
  if (is_regularized) rules = {signs, 0.25, 1e-6, 1e3};

  Entries entries = entries_of(lower), shifted;
  for (auto& [row, column, value] : entries) {
    if (row == column) value *= signs[row];
    shifted.push_back({row, column, row == column ? value + signs[row] * rules.shift : value});
  }
  const SparseMatrix<T> a = stored<T>(n, entries, Triangle::upper, seed);
  const SparseMatrix<T> whole = compress<T>(n, in_triangle(shifted, Triangle::both));
  const GeneratedCode code = generate_ldlt(analyze_cholesky(a.pattern(), {Triangle::upper}),
                                           options_for<T>(collection, budget), rules);

  collection.add<T>(code, [=, name = code.name](CompiledSolver<T>& solver, const Library& library) {
    const auto replaced = [&] {
      return library.find<int(const T*)>(name + "_replaced")(solver.work());
    };
    check_failures(solver, a, {kNan, HUGE_VAL, -HUGE_VAL});
    for (int j = 0; j < n; j += 1 + n / 12) {
      const int failed = solver.factor(with_value(a, j, j, -1e3 * signs[j]));
      CHECK(failed == (has_signs && !is_regularized ? j + 1 : 0));
      if (is_regularized) CHECK(replaced() == 1);
    }
    REQUIRE(solver.factor(a.values()) == 0);
    if (is_regularized) CHECK(replaced() == 0);
    const std::vector<T> b = random_vector<T>(n);
    if (n > 0) CHECK(backward_error(whole, solver.solve(b, n), b) < kTolerance<T>);
  });
}

template <class T>
void add_triangle(Collection& collection, const SparseMatrix<double>& lower, unsigned seed,
                  std::int64_t budget, bool is_sparse) {
  const AnalysisOptions options{.triangle = seed % 3 == 0 ? Triangle::upper : Triangle::lower,
                                .transposed = seed % 5 >= 3,
                                .unit_diagonal = seed % 7 >= 5};
  const int n = lower.rows();
  Entries entries = entries_of(lower);
  for (Entry& entry : entries) entry.value /= entry.row == entry.column ? 1 : n;
  const SparseMatrix<T> a = stored<T>(n, entries, options.triangle, seed);
  const TriangularPlan plan = analyze_triangular(a.pattern(), options);
  TriangularSolver<T> reference(plan);
  REQUIRE(reference.set_values(a));

  const auto check_values = [=](CompiledSolver<T>& solver) {
    if (!options.unit_diagonal) check_failures(solver, a, {0, kNan, HUGE_VAL});
    for (std::size_t k = 0; k < entries.size(); k += 1 + entries.size() / 12) {
      const std::vector<T> values = with_value(a, entries[k].row, entries[k].column, kNan);
      CHECK(solver.factor(values) == TriangularSolver<T>(plan).set_values(values).column() + 1);
    }
  };
  const CodegenOptions code_options = options_for<T>(collection, budget);
  if (!is_sparse) {
    std::vector<T> x = random_vector<T>(n);
    reference.solve(x, x);
    return collection.add<T>(generate_triangular(plan, code_options),
                             [=](CompiledSolver<T>& solver, const Library&) {
                               check_values(solver);
                               check_solves(solver, a, x);
                             });
  }

  std::mt19937 random(seed);
  std::vector<int> b_rows(n > 0 && seed % 8 != 7 ? 1 + seed % 4 : 0);
  for (int& row : b_rows) row = random_int(random, 0, n - 1);
  if (b_rows.size() > 2) b_rows.back() = b_rows.front();
  const std::vector<T> b = random_vector<T>(b_rows.size());
  const SparseVector<T> x = reference.solve_sparse(b_rows, b);
  collection.add<T>(generate_sparse_triangular(plan, b_rows, code_options),
                    [=](CompiledSolver<T>& solver, const Library& library) {
                      check_values(solver);
                      REQUIRE(solver.factor(a.values()) == 0);
                      check_near(solver.solve(b, x.rows.size()), x.values);
                      const int* const rows = library.find<const int>(code_options.name + "_rows");
                      CHECK(std::equal(x.rows.begin(), x.rows.end(), rows));
                    });
}

template <class T>
void add_every_method(Collection& collection, const SparseMatrix<double>& lower, unsigned seed) {
  add_cholesky<T>(collection, lower, seed, kBudgets[seed % 3]);
  add_ldlt<T>(collection, lower, seed, kBudgets[(seed + seed / 3) % 3]);
  add_triangle<T>(collection, lower, seed, kBudgets[seed / 2 % 2], false);
  add_triangle<T>(collection, lower, seed, kBudgets[seed / 3 % 2], true);
}

// Well conditioned, so that two right solutions are close.
SparseMatrix<double> dominant_grid(const std::string& name) {
  const SparseMatrix<double> grid = generated_matrix(name);
  Entries entries = entries_of(grid);
  for (Entry& entry : entries) entry.value *= entry.row == entry.column ? 2 : 1;
  return compress(grid.rows(), entries);
}

void add_pitfalls(Collection& collection) {
  const auto add = [&](const std::string& name, bool is_ldlt, const std::vector<int>& outcomes) {
    const SparseMatrix<double> a = pitfall(name);
    const CholeskyPlan plan = analyze_cholesky(a.pattern());
    const CodegenOptions options{collection.next_name()};
    collection.add<double>(
        is_ldlt ? generate_ldlt(plan, options) : generate_cholesky(plan, options),
        [=](CompiledSolver<double>& solver, const Library&) {
          const int failed = solver.factor(a.values());
          REQUIRE(std::ranges::count(outcomes, failed) == 1);
          if (failed != 0) return;
          const auto x = solver.solve(pitfall_vector(name + ".b"), a.rows());
          CHECK(std::ranges::equal(x, pitfall_vector(name + ".x"), [](double found, double exact) {
            return std::abs(found - exact) <= 1e-12 * std::abs(exact);
          }));
        });
  };
  add("badly_scaled", false, {0});
  add("badly_scaled", true, {0});
  add("indefinite", false, {3});
  add("indefinite", true, {0});
  add("missing_diagonal", false, {3});
  add("quasi_definite", true, {0});
  add("tiny_pivot", true, {1, 2});
}

// Two constraints with zeros on the diagonal must wait for all variables. Variable 0 touches only
// them, which tempts the generator to put them first in their supernode.
void add_saddle_point(Collection& collection) {
  constexpr int kVariables = 12, kSize = kVariables + 2;
  Entries lower{{0, 0, 1}, {kVariables, 0, 1}, {kVariables + 1, 0, 1}};
  for (int column = 1; column < kVariables; ++column)
    for (int row = column; row < kSize; ++row)
      lower.push_back({row, column, row == column ? 20 : std::sin(row * column)});
  const SparseMatrix<double> a = compress(kSize, in_triangle(lower, Triangle::both));
  const CholeskyPlan plan = analyze_cholesky(a.pattern(), {.last = {kVariables, kVariables + 1}});
  collection.add<double>(generate_ldlt(plan, options_for<double>(collection, 0)),
                         [=](CompiledSolver<double>& solver, const Library&) {
                           REQUIRE(solver.factor(a.values()) == 0);
                           const std::vector<double> b = random_vector(kSize);
                           CHECK(backward_error(a, solver.solve(b, kSize), b) < kTolerance<double>);
                         });
}

const Collection& collection() {
  static const Collection all = [] {
    Collection made;
    for (unsigned seed = 0; seed < 12; ++seed)
      (seed % 4 == 3
           ? add_every_method<float>
           : add_every_method<double>)(made,
                                       random_positive_definite(seed, seed % 2 == 0 ? 50 : 25),
                                       seed);
    for (unsigned seed = 0; seed < 3; ++seed) {
      add_every_method<double>(made, compress(0, {}), seed);
      add_every_method<double>(made, compress(1, {{0, 0, 2}}), seed + 3);
    }
    add_cholesky<double>(made, pitfall("diagonal"), 0, 0);
    add_cholesky<double>(made, dominant_grid("solid:3"), 1, 0);
    add_cholesky<float>(made, bordered_chains(6, 3, 30), 2, kBudgets[2]);
    add_ldlt<double>(made, bordered_chains(6, 3, 30), 5, kBudgets[2]);
    add_cholesky<double>(made, bordered_chains(130, 1, 3), 4, kBudgets[2]);
    add_cholesky<double>(made, bordered_chains(800, 3, 14), 6, 0);
    add_triangle<double>(made, generated_matrix("solid:3"), 3, 0, false);
    add_triangle<double>(made, generated_matrix("grid2d:50"), 4, 0, true);
    add_pitfalls(made);
    add_saddle_point(made);
    return made;
  }();
  return all;
}

TEST_CASE("the seeded patterns reach every kind of code") {
  CHECK(collection().count_with({"_factor_tiles(w)", "_factor_tape(w)", "_forward_tape("}) > 0);
  CHECK(collection().count_with({"_factor_tiles(w)", "_load(", "_forward_1("}) > 0);
  CHECK(collection().count_with({"_factor_tiles(w)", "_factor_1(", "_mended("}) > 0);
  CHECK(collection().count_with({"_factor_tape(w)", "_mended("}) > 0);
  CHECK(collection().count_with({"_tile_targets["}) > 0);
  CHECK(collection().count_with({"_LATEST + "}) > 0);
  CHECK(collection().count_with({"_substitute(", "s3 -="}) > 0);
  CHECK(collection().count_with({"_substitute(", "_b_places"}) > 0);
  CHECK(collection().count_with({"_solve_1(", "_b_rows"}) > 0);
}

TEST_CASE("generated code agrees with the library, under gcc") {
  collection().check_with("gcc -std=c99");
  collection().check_with("gcc -std=c99 -O3 -march=native", 13);
  collection().check_with("g++ -x c++ -DSYMPLAN_NO_VECTORS", 3);
}

// CTest runs this one on its own.
TEST_CASE("generated code agrees with the library, under clang" * doctest::skip()) {
  if (Shell().run("command -v clang && command -v clang++").status != 0) {
    MESSAGE("clang is not installed");
    return;
  }
  collection().check_with("clang -std=c99");
  collection().check_with("clang -std=c99 -O2 -DSYMPLAN_NO_VECTORS", 13);
  collection().check_with("clang++ -x c++", 3);
}

}  // namespace
}  // namespace symplan::testing
