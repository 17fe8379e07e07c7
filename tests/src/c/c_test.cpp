#include <symplan/symplan.h>

#include <memory>
#include <thread>

#include "tests/src/pivoting/cases.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/indefinite_grids.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

using Vector = std::vector<double>;

/// Calls make(arguments..., &handle, &error), which must succeed.
template <class Handle, class Make, class... Arguments>
std::shared_ptr<Handle> made(void (*free)(Handle*), Make make, Arguments... arguments) {
  Handle* handle = nullptr;
  symplan_error error;
  const symplan_status status = make(arguments..., &handle, &error);
  REQUIRE_MESSAGE(status == SYMPLAN_OK, std::string(error.message));
  return {handle, free};
}

/// Calls function(arguments..., &error), which must fail in this way, with or without the error.
template <class Function, class... Arguments>
symplan_error fails(symplan_status status, const char* cause, Function function,
                    Arguments... arguments) {
  symplan_error error;
  CHECK(function(arguments..., nullptr) == status);
  CHECK(function(arguments..., &error) == status);
  CHECK(error.status == status);
  check_mentions(error.message, {cause});
  return error;
}

void succeeds(symplan_status status) { REQUIRE(status == SYMPLAN_OK); }

auto pattern_of(const SparseMatrix<>& a) {
  const Pattern& p = a.pattern();
  return made(symplan_pattern_free, p.is_csr() ? symplan_pattern_csr : symplan_pattern_csc,
              p.rows(), p.columns(), p.entries(), p.starts().data(), p.indices().data());
}

auto plan_of(const SparseMatrix<>& a, const symplan_analysis_options* options = nullptr) {
  return made(symplan_plan_free, symplan_analyze, pattern_of(a).get(), options);
}

/// One of the pitfalls, and a factor of it that has outlived its pattern and its plan.
struct System {
  explicit System(const std::string& name, const symplan_ldlt_options* ldlt = nullptr)
      : a(pitfall(name)),
        b(pitfall_vector(name + ".b")),
        exact(pitfall_vector(name + ".x")),
        x(b.size()),
        owner(ldlt
                  ? made(symplan_factor_free, symplan_ldlt_create, plan_of(a).get(), ldlt)
                  : made(symplan_factor_free, symplan_cholesky_create, plan_of(a).get(), nullptr)) {
  }

  void factorize(double shift = 0) const {
    succeeds(symplan_factorize(factor, entries, values, shift, nullptr));
  }

  SparseMatrix<> a;
  Vector b, exact, x;
  std::shared_ptr<symplan_factor> owner;
  symplan_factor* factor = owner.get();
  int64_t n = a.rows(), entries = a.pattern().entries();
  const double* values = a.values().data();
};

}  // namespace

TEST_CASE("rows and columns of either index width give the same triangle its meaning") {
  const std::vector<int32_t> starts = {0, 2, 3}, indices = {0, 1, 1};
  const std::vector<int64_t> wide_starts = {0, 2, 3}, wide_indices = {0, 1, 1};
  const auto solution = [](auto make, const auto& start, const auto& index) {
    const auto pattern = made(symplan_pattern_free, make, 2, 2, 3, start.data(), index.data());
    const auto solver =
        made(symplan_triangular_free, symplan_triangular_create, pattern.get(), nullptr);
    Vector x = {4, 8};
    succeeds(symplan_triangular_set_values(solver.get(), 3, Vector{1, 2, 4}.data(), nullptr));
    succeeds(symplan_triangular_solve(solver.get(), 2, x.data(), x.data(), nullptr));
    return x;
  };
  CHECK(solution(symplan_pattern_csc, starts, indices) == Vector{4, 0});
  CHECK(solution(symplan_pattern_csc64, wide_starts, wide_indices) == Vector{4, 0});
  CHECK(solution(symplan_pattern_csr, starts, indices) == Vector{0, 2});
  CHECK(solution(symplan_pattern_csr64, wide_starts, wide_indices) == Vector{0, 2});
}

TEST_CASE("the analysis takes its options") {
  const SparseMatrix a = generated_matrix("grid2d:6");
  const auto pattern = pattern_of(a);
  symplan_analysis_options options{};
  options.triangle = SYMPLAN_LOWER;
  symplan_plan_info info;
  std::vector<int32_t> order(36), reported(36);

  for (const auto& [constant, ordering] : {std::pair{SYMPLAN_ORDERING_AMD, Ordering::amd},
                                           {SYMPLAN_ORDERING_METIS, Ordering::metis},
                                           {SYMPLAN_ORDERING_MIN_FILL, Ordering::min_fill},
                                           {SYMPLAN_ORDERING_DISSECTION, Ordering::dissection},
                                           {SYMPLAN_ORDERING_NATURAL, Ordering::natural},
                                           {SYMPLAN_ORDERING_MIN_DEGREE, Ordering::min_degree}}) {
    options.ordering = constant;
    const auto plan = plan_of(a, &options);
    const CholeskyPlan native = analyze_cholesky(a.pattern(), {Triangle::lower, ordering});
    succeeds(symplan_plan_get_info(plan.get(), &info, nullptr));
    succeeds(symplan_plan_permutation(plan.get(), 36, order.data(), nullptr));
    CHECK((info.size == 36 && info.factor_entries == native.factor_entries()));
    CHECK((info.ordering == options.ordering && info.flops == native.flops()));
    CHECK(std::ranges::equal(order, native.permutation()));
  }

  options.ordering = SYMPLAN_ORDERING_AUTOMATIC;
  std::ranges::reverse(order);
  const auto given =
      made(symplan_plan_free, symplan_analyze_ordered, pattern.get(), 36, order.data(), &options);
  succeeds(symplan_plan_permutation(given.get(), 36, reported.data(), nullptr));
  CHECK(reported == order);
  const auto changed = made(symplan_plan_free, symplan_analyze_changed, pattern.get(),
                            plan_of(a, &options).get(), &options);
  succeeds(symplan_plan_get_info(changed.get(), &info, nullptr));
  CHECK(info.size == 36);

  const int32_t last = 7;
  options.last_count = 1;
  options.last = &last;
  succeeds(symplan_plan_permutation(plan_of(a, &options).get(), 36, order.data(), nullptr));
  CHECK(order.back() == last);
}

TEST_CASE("a Cholesky factor solves in every form") {
  System s("full_general");
  s.factorize();
  Vector& x = s.x;

  SUBCASE("with a copy, after the original has changed") {
    const auto copy = made(symplan_factor_free, symplan_factor_copy, s.factor);
    s.factorize(1);
    succeeds(symplan_solve(copy.get(), s.n, s.b.data(), x.data(), nullptr));
  }
  SUBCASE("in the second of two padded columns") {
    Vector columns(s.n + 3, 1.0), solutions(2 * s.n);
    columns.insert(columns.end(), s.b.begin(), s.b.end());
    succeeds(symplan_solve_columns(s.factor, s.n, 2, columns.data(), s.n + 3, solutions.data(), s.n,
                                   nullptr));
    x.assign(solutions.begin() + s.n, solutions.end());
  }
  SUBCASE("for a sparse b") {
    const std::array<int32_t, 5> rows = {4, 3, 2, 1, 0};
    std::ranges::reverse(s.b);
    succeeds(symplan_solve_sparse(s.factor, 5, rows.data(), s.b.data(), s.n, x.data(), nullptr));
  }
  SUBCASE("in stages, which the products undo") {
    x = s.exact;
    for (const int stage : {SYMPLAN_STAGE_P, SYMPLAN_STAGE_LT, SYMPLAN_STAGE_L, SYMPLAN_STAGE_PT})
      succeeds(symplan_multiply_stage(s.factor, stage, s.n, x.data(), x.data(), nullptr));
    check_close(x, s.b);
    for (int stage = SYMPLAN_STAGE_P; stage <= SYMPLAN_STAGE_PT; ++stage)
      succeeds(symplan_solve_stage(s.factor, stage, s.n, x.data(), x.data(), nullptr));
  }
  SUBCASE("by refinement, which says if it falls short") {
    s.factorize(1e-3);
    symplan_refinement refinement;
    fails(SYMPLAN_NOT_CONVERGED, "converged", symplan_solve_refined, s.factor, s.entries, s.values,
          s.n, s.b.data(), x.data(), 1, 0.0, nullptr);
    succeeds(symplan_solve_refined(s.factor, s.entries, s.values, s.n, s.b.data(), x.data(), 20, 0,
                                   &refinement, nullptr));
    CHECK((refinement.steps > 1 && refinement.backward_error < 1e-14));
  }
  SUBCASE("after downdates that take a shift away") {
    s.factorize(3);
    for (int32_t row = 0; row < s.n; ++row) {
      succeeds(symplan_update(s.factor, 1, &row, Vector{1}.data(), nullptr));
      succeeds(symplan_downdate(s.factor, 1, &row, Vector{2}.data(), nullptr));
    }
    succeeds(symplan_solve(s.factor, s.n, s.b.data(), x.data(), nullptr));
  }
  check_close(x, s.exact);
}

TEST_CASE("a factor tells what the C++ one does") {
  const System s("full_general");
  s.factorize();
  Cholesky<> native(analyze_cholesky(s.a.pattern()));
  REQUIRE(native.factorize(s.a));
  double log_determinant = 0, condition = 0;
  std::vector<int32_t> permutation(s.n);
  succeeds(symplan_log_determinant(s.factor, &log_determinant, nullptr));
  succeeds(symplan_condition_estimate(s.factor, &condition, nullptr));
  succeeds(symplan_factor_permutation(s.factor, s.n, permutation.data(), nullptr));
  CHECK(log_determinant == native.log_determinant());
  CHECK(condition == native.condition_estimate());

  const auto arrays = made(symplan_factor_arrays_free, symplan_factor_export, s.factor);
  const LdltFactors<double> factors = native.export_ldlt();
  const auto begins = [](const auto& all, auto* copy) {
    return std::equal(all.begin(), all.end(), copy);
  };
  CHECK((arrays->size == s.n && permutation == factors.permutation));
  CHECK(begins(factors.permutation, arrays->permutation));
  CHECK(begins(factors.unit_lower.pattern().starts(), arrays->starts));
  CHECK(begins(factors.unit_lower.pattern().indices(), arrays->rows));
  CHECK(begins(factors.unit_lower.values(), arrays->values));
  CHECK(begins(factors.diagonal, arrays->diagonal));
  CHECK(begins(factors.subdiagonal, arrays->subdiagonal));
}

TEST_CASE("the entries of the inverse are those of the solves") {
  const System s("full_general");
  s.factorize();
  Vector storage(s.n * s.n), diagonal(s.n), on_pattern(s.entries);
  const MatrixView inverse(storage.data(), s.n, s.n);
  for (int i = 0; i < s.n; ++i) inverse(i, i) = 1;
  succeeds(
      symplan_solve_columns(s.factor, s.n, s.n, inverse.data(), s.n, inverse.data(), s.n, nullptr));

  const int32_t row = 4, column = 1;
  double entry = 0;
  succeeds(symplan_inverse_diagonal(s.factor, s.n, diagonal.data(), nullptr));
  succeeds(symplan_inverse_on_pattern(s.factor, s.entries, on_pattern.data(), nullptr));
  succeeds(symplan_inverse_entries(s.factor, 1, &row, &column, &entry, nullptr));
  CHECK(entry == doctest::Approx(inverse(row, column)));
  for (int i = 0; i < s.n; ++i) CHECK(diagonal[i] == doctest::Approx(inverse(i, i)));
  s.a.pattern().for_each_entry(
      [&](int i, int j, int p) { CHECK(on_pattern[p] == doctest::Approx(inverse(i, j))); });
}

TEST_CASE("L D L^T solves with and without pivoting, and replaces pivots if asked") {
  symplan_ldlt_options options{};
  for (const char* name : {"tiny_pivot", "quasi_definite"}) {
    System s(name, &options);
    s.factorize();
    succeeds(symplan_solve(s.factor, s.n, s.b.data(), s.x.data(), nullptr));
    check_close(s.x, s.exact);
    int32_t positive = 0, negative = 0;
    succeeds(symplan_inertia(s.factor, &positive, &negative, nullptr));
    CHECK((positive == (s.n + 1) / 2 && negative == s.n / 2));
    fails(SYMPLAN_INVALID, "Cholesky", symplan_update, s.factor, 0, nullptr, nullptr);
    options.pivoting = SYMPLAN_PIVOTING_NONE;
  }

  const std::vector<int> signs(5, 1);
  options.sign_count = 5;
  options.signs = signs.data();
  const System strict("indefinite", &options);
  fails(SYMPLAN_WRONG_SIGN, "sign", symplan_factorize, strict.factor, strict.entries, strict.values,
        0.0);
  options.pivot_threshold = 1e-13;
  options.pivot_replacement = 100;
  const System mended("indefinite", &options);
  mended.factorize();
  int32_t changed = 0;
  succeeds(symplan_changed_pivots(mended.factor, &changed, nullptr));
  CHECK(changed == 1);
}

TEST_CASE("by default L D L^T pivots, and its stages and its inverse are those of A") {
  const SparseMatrix a = stokes_matrix({4, 3, 1}, /*stores_zeros=*/false);
  const int32_t n = a.rows();
  symplan_analysis_options lower{};
  lower.triangle = SYMPLAN_LOWER;
  const auto original =
      made(symplan_factor_free, symplan_ldlt_create, plan_of(a, &lower).get(), nullptr);
  succeeds(symplan_factorize(original.get(), a.pattern().entries(), a.values().data(), 0, nullptr));
  const auto factor = made(symplan_factor_free, symplan_factor_copy, original.get());

  // b = A e, where e is the last column of the identity.
  Vector b(n), x(n), diagonal(n);
  for (const auto [row, column, value] : entries_of(a))
    if (row == n - 1) b[column] = value;
  succeeds(symplan_solve(factor.get(), n, b.data(), x.data(), nullptr));
  for (int stage = SYMPLAN_STAGE_P; stage <= SYMPLAN_STAGE_PT; ++stage)
    succeeds(symplan_solve_stage(factor.get(), stage, n, b.data(), b.data(), nullptr));
  for (int i = 0; i < n; ++i)
    CHECK(std::abs(x[i] - (i == n - 1)) + std::abs(b[i] - (i == n - 1)) < 1e-12);

  succeeds(symplan_solve(factor.get(), n, x.data(), x.data(), nullptr));
  succeeds(symplan_inverse_diagonal(factor.get(), n, diagonal.data(), nullptr));
  CHECK(diagonal.back() == doctest::Approx(x.back()).epsilon(1e-10));
  int32_t positive = 0, pressures = 0;
  succeeds(symplan_inertia(factor.get(), &positive, &pressures, nullptr));
  CHECK((pressures == 11 && positive == n - 11));
}

TEST_CASE("options that are all 0 still refuse a singular matrix") {
  // The second pivot is positive, but is only rounding.
  const std::vector<int32_t> starts = {0, 2, 4}, rows = {0, 1, 0, 1};
  const SparseMatrix<> a(Pattern::csc(2, 2, starts, rows), {1, 1, 1, 1 + 0x1p-52});
  const auto factorize = [&](auto create, auto options) {
    const auto factor = made(symplan_factor_free, create, plan_of(a).get(), &options);
    return symplan_factorize(factor.get(), 4, a.values().data(), 0, nullptr);
  };
  symplan_cholesky_options options{};
  CHECK(factorize(symplan_cholesky_create, options) == SYMPLAN_SINGULAR);
  CHECK(factorize(symplan_ldlt_create, symplan_ldlt_options{}) == SYMPLAN_SINGULAR);
  options.singular_threshold = -1;
  CHECK(factorize(symplan_cholesky_create, options) == SYMPLAN_OK);
}

TEST_CASE("a singular matrix that only a solve finds has its own status and place") {
  const SparseMatrix<> a = secretly_singular();
  symplan_analysis_options natural{};
  natural.ordering = SYMPLAN_ORDERING_NATURAL;
  const auto factor =
      made(symplan_factor_free, symplan_ldlt_create, plan_of(a, &natural).get(), nullptr);
  succeeds(symplan_factorize(factor.get(), a.pattern().entries(), a.values().data(), 0, nullptr));
  Vector b = random_vector(a.rows()), x(a.rows());
  const symplan_error error = fails(SYMPLAN_SINGULAR, "singular", symplan_solve, factor.get(),
                                    a.rows(), b.data(), x.data());
  CHECK(error.column >= 0);
}

TEST_CASE("a fault names its place, and the factor goes on") {
  System s("indefinite");
  const symplan_error fault = fails(SYMPLAN_NOT_POSITIVE_DEFINITE, "column 3", symplan_factorize,
                                    s.factor, s.entries, s.values, 0.0);
  CHECK(fault.column == 2);
  fails(SYMPLAN_INVALID, "no factor", symplan_solve, s.factor, s.n, s.b.data(), s.x.data());

  symplan_error error = fault;
  succeeds(symplan_factorize(s.factor, s.entries, s.values, 100, &error));
  CHECK((error.status == SYMPLAN_OK && error.column == -1 && error.message[0] == '\0'));
  s.b[1] = NAN;
  fails(SYMPLAN_NOT_FINITE, "not finite", symplan_solve, s.factor, s.n, s.b.data(), s.x.data());

  const SparseMatrix unsymmetric = pitfall("unsymmetric");
  const auto factor =
      made(symplan_factor_free, symplan_cholesky_create, plan_of(unsymmetric).get(), nullptr);
  fails(SYMPLAN_NOT_SYMMETRIC, "(2,3)", symplan_factorize, factor.get(),
        unsymmetric.pattern().entries(), unsymmetric.values().data(), 0.0);
}

TEST_CASE("null pointers, wrong sizes and unknown constants are refused") {
  System s("full_general");
  s.factorize();
  double *b = s.b.data(), *x = s.x.data();
  const auto refuses = [](const char* cause, auto... call) {
    fails(SYMPLAN_INVALID, cause, call...);
  };

  const std::array<int64_t, 3> starts = {0, 1, 2}, indices = {0, int64_t{1} << 32};
  const auto good = pattern_of(s.a);
  symplan_pattern* pattern = good.get();
  refuses("indices[1]", symplan_pattern_csc64, 2, 2, 2, starts.data(), indices.data(), &pattern);
  CHECK(pattern == nullptr);
  refuses("starts[2]", symplan_pattern_csc64, 2, 2, 1, starts.data(), indices.data(), &pattern);
  refuses("size", symplan_pattern_csr64, -1, 2, 2, starts.data(), indices.data(), &pattern);
  refuses("size", symplan_pattern_csr64, 2, 2, -2, starts.data(), indices.data(), &pattern);
  refuses("too large", symplan_pattern_csr64, INT64_MAX, 2, 2, starts.data(), indices.data(),
          &pattern);
  refuses("starts is null", symplan_pattern_csc, 2, 2, 0, nullptr, nullptr, &pattern);

  symplan_plan* plan = nullptr;
  symplan_factor* factor = nullptr;
  symplan_preconditioner* preconditioner = nullptr;
  symplan_analysis_options options{};
  options.ordering = 99;
  refuses("ordering numbered 99", symplan_analyze, good.get(), &options, &plan);
  refuses("pattern is null", symplan_analyze, nullptr, nullptr, &plan);
  refuses("handle is null", symplan_analyze, good.get(), nullptr, nullptr);
  refuses("plan is null", symplan_ldlt_create, nullptr, nullptr, &factor);
  refuses("kind", symplan_preconditioner_create, good.get(), -1, nullptr, &preconditioner);

  refuses("factor is null", symplan_solve, nullptr, s.n, b, x);
  refuses("solver is null", symplan_triangular_solve, nullptr, s.n, b, x);
  refuses("preconditioner is null", symplan_preconditioner_solve, nullptr, s.n, b, x);
  refuses("x is null", symplan_solve, s.factor, s.n, b, nullptr);
  refuses("size", symplan_solve, s.factor, s.n - 1, b, x);
  refuses("size", symplan_solve, s.factor, -1, b, x);
  refuses("stride", symplan_solve_columns, s.factor, s.n, 1, b, s.n - 1, x, s.n);
  refuses("stage", symplan_solve_stage, s.factor, 5, s.n, b, x);
  refuses("size", symplan_factor_permutation, s.factor, 1, nullptr);
  refuses("null", symplan_log_determinant, s.factor, nullptr);

  refuses("values", symplan_factorize, s.factor, s.entries, nullptr, 0.0);
  refuses("no factor", symplan_solve, s.factor, s.n, b, x);
  refuses("size", symplan_factorize, s.factor, s.entries - 1, s.values, 0.0);
  symplan_factor_free(nullptr);
  symplan_factor_arrays_free(nullptr);
}

TEST_CASE("an empty matrix needs no arrays but its one start") {
  const int32_t start = 0;
  const auto pattern = made(symplan_pattern_free, symplan_pattern_csc, 0, 0, 0, &start, nullptr);
  const auto plan = made(symplan_plan_free, symplan_analyze, pattern.get(), nullptr);
  const auto factor = made(symplan_factor_free, symplan_cholesky_create, plan.get(), nullptr);
  succeeds(symplan_factorize(factor.get(), 0, nullptr, 0, nullptr));
  succeeds(symplan_solve(factor.get(), 0, nullptr, nullptr, nullptr));
}

TEST_CASE("a triangle solves for a sparse b, and says how much room x needs") {
  const SparseMatrix a = pitfall("tri_reach");
  symplan_triangular_options options{};
  const auto solver_for = [&] {
    auto solver =
        made(symplan_triangular_free, symplan_triangular_create, pattern_of(a).get(), &options);
    succeeds(symplan_triangular_set_values(solver.get(), a.pattern().entries(), a.values().data(),
                                           nullptr));
    return solver;
  };
  const int32_t b_row = 1;
  const double b_value = 4;
  std::vector<int32_t> rows(4);
  Vector values(4), dense(a.rows());
  int64_t count = 0;
  const auto solver = solver_for();
  fails(SYMPLAN_INVALID, "size", symplan_triangular_solve_sparse, solver.get(), 1, &b_row, &b_value,
        3, rows.data(), values.data(), &count);
  CHECK(count == 4);
  succeeds(symplan_triangular_solve_sparse(solver.get(), 1, &b_row, &b_value, 4, rows.data(),
                                           values.data(), &count, nullptr));
  CHECK(rows == std::vector<int32_t>{1, 3, 5, 6});
  dense[b_row] = b_value;
  succeeds(symplan_triangular_solve(solver.get(), a.rows(), dense.data(), dense.data(), nullptr));
  for (int k = 0; k < 4; ++k) CHECK(values[k] == doctest::Approx(dense[rows[k]]));

  options.transposed = options.unit_diagonal = 1;
  TriangularSolver<> native(
      analyze_triangular(a.pattern(), {.transposed = true, .unit_diagonal = true}));
  REQUIRE(native.set_values(a));
  const int64_t n = a.rows();
  const Vector b = random_vector(2 * n);
  Vector x(b.size());
  succeeds(symplan_triangular_solve_columns(solver_for().get(), n, 2, b.data(), n, x.data(), n,
                                            nullptr));
  CHECK(same_bits(x, solved(native, b)));
}

TEST_CASE("each preconditioner gives the bits of the C++ one") {
  const SparseMatrix a = pitfall("ic0_breakdown");
  const Vector b = random_vector(a.rows());
  symplan_preconditioner_options options{};
  const auto shift_if_same = [&](int kind, Preconditioner<>&& native) {
    const auto made_in_c = made(symplan_preconditioner_free, symplan_preconditioner_create,
                                pattern_of(a).get(), kind, &options);
    Vector x(b.size()), expected(b.size());
    succeeds(symplan_preconditioner_factorize(made_in_c.get(), a.pattern().entries(),
                                              a.values().data(), nullptr));
    succeeds(symplan_preconditioner_solve(made_in_c.get(), a.rows(), b.data(), x.data(), nullptr));
    REQUIRE(native.factorize(a));
    native.solve(b, expected);
    CHECK(same_bits(x, expected));
    double shift = NAN;
    succeeds(symplan_preconditioner_shift(made_in_c.get(), &shift, nullptr));
    return shift;
  };
  const Pattern& p = a.pattern();
  CHECK(shift_if_same(SYMPLAN_JACOBI, Jacobi<>(p)) == 0);
  CHECK(shift_if_same(SYMPLAN_BLOCK_JACOBI, BlockJacobi<>(p)) == 0);
  options.block_size = 2;
  options.sweeps = 3;
  options.weight = 0.5;
  CHECK(shift_if_same(SYMPLAN_JACOBI, Jacobi<>(p, {.weight = 0.5, .sweeps = 3})) == 0);
  CHECK(shift_if_same(SYMPLAN_BLOCK_JACOBI, BlockJacobi<>(p, {.block_size = 2})) == 0);
  CHECK(shift_if_same(SYMPLAN_INCOMPLETE_LU, IncompleteLu<>(p)) == 0);
  CHECK(shift_if_same(SYMPLAN_INCOMPLETE_CHOLESKY, IncompleteCholesky<>(p)) > 0);
  options.ordering = SYMPLAN_SWEEP_MULTICOLOUR;
  CHECK(shift_if_same(SYMPLAN_SYMMETRIC_GAUSS_SEIDEL,
                      SymmetricGaussSeidel<>(p, {.ordering = SweepOrdering::multicolour})) == 0);
}

TEST_CASE("refactoring, failing and solving allocate nothing") {
  System s("full_general");
  symplan_error error;
  const auto step = [&] {
    return symplan_factorize(s.factor, s.entries, s.values, -100, nullptr) != SYMPLAN_OK &&
           symplan_factorize(s.factor, s.entries, s.values, 0, &error) == SYMPLAN_OK &&
           symplan_solve(s.factor, s.n, s.b.data(), s.x.data(), &error) == SYMPLAN_OK;
  };
  REQUIRE(step());
  const std::size_t before = allocations();
  const bool stepped = step();
  const std::size_t after = allocations();
  CHECK((stepped && after == before));
}

TEST_CASE("threads that share a factor each get their own message") {
  const System s("full_general");
  s.factorize();
  std::array<bool, 4> agrees{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(agrees.size());
    for (int id = 0; id < 4; ++id)
      threads.emplace_back([&, id] {
        Vector x(s.n);
        agrees[id] = true;
        for (int repeat = 0; repeat < 50; ++repeat) {
          symplan_error error;
          symplan_solve(s.factor, -10 - id, s.b.data(), x.data(), &error);
          agrees[id] &= symplan_solve(s.factor, s.n, s.b.data(), x.data(), nullptr) == SYMPLAN_OK &&
                        std::strstr(error.message, std::to_string(-10 - id).c_str()) != nullptr;
        }
      });
  }
  CHECK(agrees == std::array{true, true, true, true});
}
