#include "tests/src/iterative/support.hpp"
#include "tests/support/counting_allocator.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

using Vector = std::vector<double>;
using In = std::span<const double>;
using Out = std::span<double>;

const std::array kMethods{&conjugate_gradients<Vector&>, &gmres<Vector&>,
                          &jacobi_iteration<Vector&>};

}  // namespace

TEST_CASE_TEMPLATE("the methods converge, and report the true residual", T, double, float) {
  const SparseMatrix<T> a = whole_grid<T>("grid2d:23"), g = made_unsymmetric(a);
  const MatrixProduct<T> symmetric(a), unsymmetric(g);
  const std::vector b = random_vector<T>(a.rows());
  const IterativeOptions options{.tolerance = std::is_same_v<T, float> ? 1e-4 : 1e-10,
                                 .restart = 5};
  const auto steps = [&](auto method, const LinearMap<T>& product, const LinearMap<T>& m) {
    std::vector<T> x(b.size(), 1);
    const IterativeResult result = method(product, m, b, x, options);
    CHECK_MESSAGE(result, result.message());
    const double residual = distance(times(product.product() == &symmetric ? a : g, x), b);
    CHECK(result.relative_residual <= options.tolerance);
    CHECK(std::abs(result.relative_residual - residual) <= 0.05 * options.tolerance);
    return result.iterations;
  };
  const auto cg = &conjugate_gradients<std::vector<T>&>;
  const auto restarted = &gmres<std::vector<T>&>;
  const auto stationary = &jacobi_iteration<std::vector<T>&>;

  const std::int64_t plain = steps(cg, symmetric, {});
  CHECK(steps(cg, symmetric, factorized<IncompleteCholesky>(a)) < plain / 2);
  for (const auto ordering : {SweepOrdering::multicolour, SweepOrdering::reverse_cuthill_mckee})
    CHECK(steps(cg, symmetric, factorized<SymmetricGaussSeidel>(a, {.ordering = ordering})) <
          plain);
  CHECK(steps(restarted, unsymmetric, factorized<IncompleteLu>(g)) <
        steps(restarted, unsymmetric, {}));
  CHECK(steps(stationary, unsymmetric, factorized<Jacobi>(g, JacobiOptions{.sweeps = 3})) <
        steps(stationary, unsymmetric, factorized<Jacobi, JacobiOptions>(g)));

  Cholesky<T> exact(analyze_cholesky(a.pattern()));
  REQUIRE(exact.factorize(a));
  for (const auto method : {cg, restarted, stationary}) CHECK(steps(method, symmetric, exact) == 1);
}

TEST_CASE("K3: Jacobi iteration reports divergence, with a finite x") {
  const SparseMatrix a = pitfall("jacobi_diverges");
  Vector x(3);
  const IterativeResult result =
      jacobi_iteration(MatrixProduct(a), factorized<Jacobi, JacobiOptions>(a),
                       pitfall_vector("jacobi_diverges.b"), x);
  CHECK(result.code == IterativeCode::diverged);
  check_mentions(result.message(), {"not converged", "diverges"});
  CHECK(std::isfinite(x[0] + x[1] + x[2] + result.relative_residual));
}

TEST_CASE("K4: b = 0, an exact guess, and b at any scale") {
  const SparseMatrix a = pitfall("full_general");
  const MatrixProduct product(a);
  const Jacobi m = factorized<Jacobi, JacobiOptions>(a);
  const Vector b = pitfall_vector("full_general.b");
  for (const auto method : kMethods) {
    Vector x = pitfall_vector("full_general.x");
    const IterativeResult guessed = method(product, m, b, x, {});
    CHECK((guessed && guessed.iterations == 0 && guessed.relative_residual == 0));
    const IterativeResult zero = method(product, m, Vector(5), x, {});
    CHECK((zero && zero.iterations == 0 && zero.relative_residual == 0));
    CHECK(x == Vector(5));

    CHECK(method(product, m, b, x, {.tolerance = 1e-14}));
    check_close(x, pitfall_vector("full_general.x"));
    for (const int exponent : {-70, -600, 600, -960, 1000}) {
      Vector scaled = b, y(5);
      for (double& entry : scaled) entry = std::ldexp(entry, exponent);
      CHECK(method(product, m, scaled, y, {.tolerance = 1e-14}));
      for (double& entry : y) entry = std::ldexp(entry, -exponent);
      check_close(y, x);
    }
  }
}

TEST_CASE("callables serve as maps, and each failure names its cause") {
  const auto diagonal = [](double first, double second) {
    return [=](In in, Out out) {
      out[0] = first * in[0];
      out[1] = second * in[1];
    };
  };
  const Vector b{1, 1};
  Vector x(2);
  CHECK(gmres(diagonal(1, -2), diagonal(3, 1), b, x));
  check_close(x, Vector{1, -0.5});

  IterativeResult result = conjugate_gradients(diagonal(1, -2), {}, b, Vector(2));
  CHECK(result.code == IterativeCode::not_positive_definite);
  check_mentions(result.message(), {"matrix is not positive definite"});
  result = conjugate_gradients(diagonal(1, 2), diagonal(-1, -1), b, Vector(2));
  check_mentions(result.message(), {"preconditioner is not positive definite"});
  CHECK(gmres(diagonal(0, 0), {}, b, Vector(2)).code == IterativeCode::breakdown);
  result = gmres(diagonal(1, 0), {}, b, Vector(2));
  CHECK(!result);
  CHECK(result.relative_residual == doctest::Approx(std::sqrt(0.5)));

  for (const auto method : kMethods) {
    x = {0, 0};
    CHECK(method(diagonal(NAN, 1), {}, b, x, {}).code == IterativeCode::breakdown);
    CHECK(method(diagonal(1, 2), diagonal(NAN, 1), b, x, {}).code == IterativeCode::breakdown);
    CHECK(x == Vector(2));
  }
}

TEST_CASE("a map keeps a temporary, and refers to anything else") {
  const auto times = [](double factor) {
    return [factors = Vector{factor}](In in, Out out) { out[0] = factors.at(0) * in[0]; };
  };
  int calls = 0;
  auto counter = [&, own = 0](In /*in*/, Out out) mutable { out[0] = calls = ++own; };
  const LinearMap<double> twice = times(2), counted = counter;
  const LinearMap<double> thrice = MatrixProduct(compress(1, {{0, 0, 3}}));
  Vector x(1), y(1);
  REQUIRE(conjugate_gradients(twice, {}, Vector{6}, x));
  REQUIRE(conjugate_gradients(thrice, {}, Vector{6}, y));
  CHECK(x == Vector{3});
  CHECK(y == Vector{2});
  counted.apply(x, y);
  counter(x, y);
  CHECK(calls == 2);
}

TEST_CASE("a solve ends at the limit, on the callback's word, or when rounding stalls it") {
  const SparseMatrix a = whole_grid("grid2d:70");
  const MatrixProduct product(a, {.threads = 1});
  const IncompleteCholesky m = factorized<IncompleteCholesky>(a, {.threads = 1});
  const Vector b = random_vector(a.rows());
  for (const auto method : kMethods) {
    Vector x(b.size());
    IterativeResult result = method(product, m, b, x, {.max_iterations = 7, .restart = 3});
    CHECK(result.code == IterativeCode::not_converged);
    CHECK(result.iterations == 7);
    CHECK(result.relative_residual == doctest::Approx(distance(times(a, x), b)));

    std::array<std::size_t, 10> allocated{};
    double estimate = 0;
    const auto watch = [&](std::int64_t iteration, double residual) {
      allocated.at(iteration - 1) = allocations();
      estimate = residual;
      return iteration < 10;
    };
    result = method(product, m, b, x, {.restart = 3, .callback = watch});
    CHECK(result.code == IterativeCode::stopped);
    CHECK(result.iterations == 10);
    CHECK(estimate == doctest::Approx(result.relative_residual));
    CHECK(allocated.front() == allocated.back());
  }
  for (const auto method : {kMethods[0], kMethods[1]}) {
    Vector x(b.size());
    const IterativeResult result = method(product, m, b, x, {.tolerance = 0});
    check_mentions(result.message(), {"not converged", "stopped falling"});
    CHECK(result.relative_residual < 1e-13);
  }
}

TEST_CASE("bad arguments throw") {
  const MatrixProduct a(pitfall("full_general"));
  const Vector b(5, 1), spoiled{1, 1, NAN, 1, 1};
  check_error([&] { return gmres(a, {}, Vector(4), Vector(4)); }, {"size", "4", "5"});
  check_error([&] { return gmres(a, {}, b, Vector(4)); }, {"size"});
  check_error([&] { return gmres(a, {}, spoiled, Vector(5)); }, {"b is not finite", "(3,1)"});
  check_error([&] { return gmres(a, {}, b, Vector(spoiled)); }, {"first guess", "(3,1)"});
  check_error([&] { return gmres(a, {}, b, Vector(5), {.tolerance = NAN}); }, {"tolerance"});
  check_error([&] { return gmres(a, {}, b, Vector(5), {.max_iterations = -1}); }, {"max_iter"});
  check_error([&] { return gmres(a, {}, b, Vector(5), {.restart = 0}); }, {"restart"});
}
