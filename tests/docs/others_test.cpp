// The pages on everything but sparse factors.
#include <filesystem>

#include "demo.h"
#include "tests/docs/scene.hpp"
#include "tests/support/files.hpp"

namespace symplan::testing {
namespace {

TEST_CASE_FIXTURE(Scene, "codegen.md: the caller") {
  const SparseMatrix half = in_triangle(a, Triangle::lower);
  const double *values = half.values().data(), *b = this->b.data();
  double* x = this->x.data();
#include "docs/codegen.1.inc"
  check_solution(this->x);
}

TEST_CASE_FIXTURE(Scene, "codegen.md: the generator") {
  const WorkingFolder folder;
  const std::vector signs(n, 1);
  const Pattern triangle = in_triangle(a, Triangle::lower).pattern();
#include "docs/codegen.2.inc"
  CHECK(std::filesystem::exists("generated/demo.c"));
  check_mentions(kkt.header, {"kkt_factor"});
}

TEST_CASE_FIXTURE(Scene, "dense.md") {
  const int stride = n, count = 3;
  std::vector<double> one = dense(), many = dense(count), rhs = columns(count), solutions = rhs;
  double *A = one.data(), *data = many.data(), *B = rhs.data(), *X = solutions.data();
#include "docs/dense.1.inc"
  check_solution(x);
#include "docs/dense.2.inc"
  // NOLINTNEXTLINE(*-misleading-indentation): the manual is not indented
  check_solution(std::span(solutions).last(n));
}

TEST_CASE("files.md") {
  const WorkingFolder folder;
  write_matrix_market("A.mtx.xz", pitfall("full_general"));
  write_matrix_market("b.mtx", read_dense_matrix_market(pitfall_path("full_general.b")).view());
#include "docs/files.1.inc"
  Scene::check_solution(read_dense_matrix_market("x.mtx").values);
}

TEST_CASE_FIXTURE(Scene, "iterative.md") {
  const SparseMatrix matrix = a;
#include "docs/iterative.1.inc"
  CHECK(backward_error(matrix, x, b) < 1e-8);
  {
#include "docs/iterative.2.inc"
    CHECK(result);
    CHECK(x[0] == doctest::Approx(b[0] / 2));
  }
}

TEST_CASE("rotations.md") {
  {
    const int n = 2, incx = 1, incy = 1;
    std::vector<double> x{3, 1}, y{4, 2};
    double d1 = 1, d2 = 1, x1 = 1, y1 = 0;
#include "docs/rotations.1.inc"
    CHECK(x[0] == doctest::Approx(5));
  }
  std::vector<double> cells{1, 2, 3, 5};
  const MatrixView<double> a(cells.data(), 2, 2);
  {
    const int size = 2;
    const std::vector first{0}, second{1};
    const std::vector<Rotation<double>> rotations{{0, 1}};
#include "docs/rotations.2.inc"
    CHECK(cells == std::vector<double>{5, -3, -2, 1});
  }
  const int m = 2, n = 2;
  std::vector<double> b{3, -2}, x(2);
#include "docs/rotations.3.inc"
  check_close(x, std::vector<double>{1, 1});
}

TEST_CASE("stencil.md") {
  const int nx = 9, ny = 7;
  const std::vector<double> source(std::size_t{nx} * ny, 1);
#include "docs/stencil.1.inc"
  CHECK(result);
  CHECK(u[3 * nx + 4] != 0);
}

TEST_CASE_FIXTURE(Scene, "triangular.md") {
  const SparseMatrix half = in_triangle(a, Triangle::lower);
  pattern = half.pattern();
  values = half.values();
#include "docs/triangular.1.inc"
  CHECK(backward_error(half, x, b) < 1e-15);
#include "docs/triangular.2.inc"
  CHECK(x.values == x_values);
}

}  // namespace
}  // namespace symplan::testing
