#include <sys/resource.h>

#include "tests/support/checks.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/grids.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

// Large buffers are mapped, past operator new, but would fault in their pages.
long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_minflt;
}

}  // namespace

TEST_CASE("after the first calls, factorize and solve allocate nothing") {
  for (const char* name : {"grid2d:6", "grid3d:24"})
    for (const int threads : {1, 0}) {
      INFO(std::string(name), ", threads ", threads);
      const SparseMatrix a = in_triangle(generated_matrix(name), Triangle::both);
      std::vector x = random_vector(16 * a.rows());
      const MatrixView<double> columns(x.data(), a.rows(), 16);
      const std::size_t at_start = allocations();
      Cholesky<double> factor(analyze_cholesky(a.pattern()), {.threads = threads});
      const auto step = [&] {
        const bool factored = static_cast<bool>(factor.factorize(a));
        factor.solve(columns.column(0), columns.column(0));
        factor.solve(columns, columns);
        return factored;
      };
      REQUIRE(step());
      REQUIRE(allocations() > at_start);

      const std::size_t after_first = allocations();
      const long faults_after_first = page_faults();
      const bool refused = !factor.factorize(a, -100);
      // Nearly singular, which takes the path of inverse iteration.
      const bool accepted = static_cast<bool>(factor.factorize(a, -1e-2 + 1e-12));
      const bool solved_again = step();
      const std::size_t after_second = allocations();
      const long faults = page_faults() - faults_after_first;

      CHECK(after_second == after_first);
      CHECK((refused && accepted && solved_again));
      if (threads == 1) CHECK(faults < 32);
    }
}

TEST_CASE("after the first calls, triangular solves and new values allocate nothing") {
  const SparseMatrix a = generated_matrix("grid2d:400");
  TriangularSolver<double> solver(analyze_triangular(a.pattern()));
  const ReachPlan reach = analyze_reach(solver.plan(), std::array{900});
  const std::vector b = random_vector(a.rows());
  std::vector<double> x(b.size());
  SparseVector<double> sparse_x;
  const auto step = [&] {
    const bool set = static_cast<bool>(solver.set_values(a));
    solver.solve(b, x);
    solver.solve(reach, std::span(b).first(1), std::span(x).first(reach.rows().size()));
    solver.solve_sparse(std::array{900}, std::span(b).first(1), sparse_x);
    return set;
  };
  REQUIRE(step());
  const std::size_t after_first = allocations();
  const bool again = step();
  const std::size_t after_second = allocations();
  CHECK(again);
  CHECK(after_second == after_first);
}
