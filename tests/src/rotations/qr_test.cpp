#include <algorithm>
#include <cmath>

#include <symplan/qr.hpp>

#include "tests/src/rotations/support.hpp"

extern "C" void dgels_(const char* transposed, const int* rows, const int* columns,
                       const int* right_hand_sides, double* a, const int* a_stride, double* b,
                       const int* b_stride, double* work, const int* work_size, int* info,
                       std::size_t transposed_length);

using namespace symplan;
using namespace symplan::testing;

namespace {

template <class T>
struct Dense {
  Dense(int rows, int columns) : rows(rows), columns(columns), values(rows * columns) {}
  Dense(int rows, int columns, unsigned seed)
      : rows(rows), columns(columns), values(uniform_numbers<T>(rows * columns, seed)) {}

  T& operator()(int i, int j) { return values[i + j * rows]; }
  MatrixView<T> view() { return {values.data(), rows, columns}; }

  int rows, columns;
  std::vector<T> values;
};

bool contains(const QrShape& shape, int i, int j) {
  return i >= shape.rows - shape.full_rows || (i - j <= shape.below && j - i <= shape.above);
}

// Random in the shape and `outside` elsewhere. The diagonal keeps it well conditioned.
template <class T>
Dense<T> matrix_of(const QrShape& shape, double outside = 0) {
  Dense<T> a(shape.rows, shape.columns, 3);
  for (int j = 0; j < a.columns; ++j) {
    for (int i = 0; i < a.rows; ++i)
      if (!contains(shape, i, j)) a(i, j) = outside;
    a(j, j) += 3 + std::sqrt(a.columns);
  }
  return a;
}

template <class T, class Other>
double distance(Dense<T>& found, Dense<Other>& expected) {
  double error = 0, size = 1e-300;
  for (int j = 0; j < found.columns; ++j)
    for (int i = 0; i < found.rows; ++i) {
      error += std::pow(found(i, j) - expected(i, j), 2);
      size += std::pow(expected(i, j), 2);
    }
  return std::sqrt(error / size) / std::numeric_limits<T>::epsilon();
}

// A = Q R, Q^T Q = I, and R and x are LAPACK's; each within a few roundings.
template <class T>
void check_factor(const Qr<T>& qr, Dense<T> a) {
  const int m = a.rows, n = a.columns, sides = 5;
  const double limit = 5 + 2 * std::sqrt(m);
  Dense<T> product(m, n);
  qr.copy_r({product.values.data(), n, n, m});
  Dense<T> r = product;
  qr.apply_q(product.view());
  CHECK(distance(product, a) < limit);

  Dense<T> b(m, sides, 4), there_and_back = b, x(n, sides), first_x(n, 1);
  qr.apply_q_transposed(there_and_back.view());
  qr.apply_q(there_and_back.view());
  qr.apply_q_transposed(there_and_back.view().column(0));
  qr.apply_q(there_and_back.view().column(0));
  CHECK(distance(there_and_back, b) < limit);

  Dense<double> lapack_r(m, n), lapack_x(m, sides);
  std::ranges::copy(a.values, lapack_r.values.begin());
  std::ranges::copy(b.values, lapack_x.values.begin());
  const int work_size = 64 * (m + sides);
  std::vector<double> work(work_size);
  int info = 1;
  dgels_("N", &m, &n, &sides, &lapack_r(0, 0), &m, &lapack_x(0, 0), &m, work.data(), &work_size,
         &info, 1);
  REQUIRE(info == 0);
  for (int i = 0; i < m; ++i) {
    const double sign = i < n && r(i, i) * lapack_r(i, i) < 0 ? -1 : 1;
    for (int j = 0; j < n; ++j) lapack_r(i, j) *= j < i ? 0 : sign;
  }
  CHECK(distance(r, lapack_r) < 2 * limit);
  qr.solve(b.view(), x.view());
  qr.solve(b.view().column(0), first_x.values);
  CHECK(distance(x, lapack_x) < 10 * limit);
  CHECK(distance(first_x, lapack_x) < 10 * limit);
}

Status factorize(Qr<double>& qr, Dense<double> a) { return qr.factorize(a.view()); }

}  // namespace

TEST_CASE_TEMPLATE("QR of every shape meets its identities and agrees with LAPACK", T, double,
                   float) {
  const QrShape shapes[] = {QrShape::full(1, 1),
                            QrShape::full(9, 4),
                            QrShape::full(210, 101),
                            QrShape::full(530, 97),
                            QrShape::banded(60, 60, 1, 1),
                            QrShape::banded(70, 50, 3, 0),
                            QrShape::banded(170, 160, 9, 60),
                            QrShape::hessenberg(41, 40),
                            QrShape::triangle_with_rows(30, 0),
                            QrShape::triangle_with_rows(150, 7)};
  for (const QrShape& shape : shapes) {
    INFO("shape ", &shape - shapes);
    const QrPlan plan = analyze_qr(shape);
    for_each_instruction_set([&] {
      Qr<T> qr(plan);
      REQUIRE(qr.factorize(matrix_of<T>(shape, kNotANumber).view()));
      check_factor(qr, matrix_of<T>(shape));
    });
  }
}

TEST_CASE("a plan spends one rotation on each entry below the diagonal, and fills no more") {
  CHECK(analyze_qr(QrShape::full(10, 4)).rotations() == 9 + 8 + 7 + 6);
  CHECK(analyze_qr(QrShape::hessenberg(51, 50)).rotations() == 50);
  CHECK(analyze_qr(QrShape::triangle_with_rows(50, 3)).rotations() == 150);
  const QrPlan band = analyze_qr(QrShape::banded(1000, 1000, 2, 3));
  CHECK(band.rotations() == 999 + 998);
  CHECK(band.factor_entries() == 6 * 1000 - 15);
}

TEST_CASE("a pattern may have its rows in any order, with gaps, repeats and empty rows") {
  const int m = 400, n = 120;
  std::mt19937 random(5);
  std::vector<int> starts{0}, columns;
  for (int i = 0; i < m; ++i) {
    if (i % 50 != 7)
      for (int k = 0, first = 37 * i % n; k < 5; ++k)
        columns.push_back(std::min<int>(n - 1, first + (k == 0 ? 0 : random() % (i % 9 * 9 + 2))));
    starts.push_back(std::ssize(columns));
  }
  const SparseMatrix<double> sparse(Pattern::csr(m, n, starts, columns),
                                    uniform_numbers<double>(columns.size()));
  Dense<double> a(m, n);
  sparse.pattern().for_each_entry([&](int i, int j, int at) { a(i, j) += sparse.values()[at]; });

  Qr<double> qr(analyze_qr(sparse.pattern()));
  REQUIRE(qr.factorize(sparse));
  check_factor(Qr<double>(qr), a);

  Dense<double> dense_r(n, n), from_sparse(n, n);
  qr.copy_r(dense_r.view());
  const SparseMatrix<double> r = qr.r();
  r.pattern().for_each_entry([&](int i, int j, int at) { from_sparse(i, j) = r.values()[at]; });
  CHECK(from_sparse.values == dense_r.values);
  check_error([&] { return qr.factorize(r); }, {"pattern"});
  check_error([&] { return qr.factorize(a.view()); }, {"dense"});
}

TEST_CASE("a long band is solved from its own entries, in place, without allocating") {
  const int n = 20'000;
  std::vector<double> values{4, -1}, b(n, 1);
  for (int row = 1; row < n; ++row) values.insert(values.end(), {-2, 4, -1});
  values.pop_back();
  b.front() = 3, b.back() = 2;
  std::vector<double> x = b;

  Qr<double> qr(analyze_qr(QrShape::banded(n, n, 1, 1)), {.threads = 1});
  REQUIRE(qr.factorize(values));
  qr.solve(b, x);
  const std::size_t before = allocations();
  const Status again = qr.factorize(values);
  qr.solve(b, b);
  CHECK(allocations() == before);
  CHECK(again);
  CHECK(b == x);
  CHECK(std::ranges::all_of(x, [](double entry) { return std::abs(entry - 1) < 1e-14; }));
}

TEST_CASE("QR gives the same bits on any number of threads") {
  const QrShape shape = QrShape::full(300, 260);
  const QrPlan plan = analyze_qr(shape);
  const auto r_on = [&](int threads) {
    Qr<double> qr(plan, {threads});
    REQUIRE(factorize(qr, matrix_of<double>(shape)));
    Dense<double> r(260, 260);
    qr.copy_r(r.view());
    return r.values;
  };
  with_threads(4, [&] { CHECK(same_bits(r_on(1), r_on(0))); });
}

TEST_CASE("a dependent column is named, and the factor serves all but solves") {
  const QrShape shape = QrShape::full(150, 100);
  Qr<double> qr(analyze_qr(shape));
  Dense<double> a(150, 100, 6), b(150, 1, 7), x(100, 1), product(150, 100);
  for (int i = 0; i < 150; ++i) a(i, 70) = 0.3 * a(i, 2) - 1.7 * a(i, 55);
  const Status status = factorize(qr, a);
  CHECK(status.code() == StatusCode::rank_deficient);
  CHECK(status.column() == 70);
  check_error([&] { qr.solve(b.values, x.values); }, {"rank deficient", "71"});
  qr.copy_r({product.values.data(), 100, 100, 150});
  qr.apply_q(product.view());
  CHECK(distance(product, a) < 30);

  Qr<double> lenient(qr.plan(), {.rank_threshold = 0});
  CHECK(factorize(lenient, a));
  std::ranges::fill(a.view().column(9), 0);
  CHECK(factorize(lenient, a).column() == 9);
  CHECK(factorize(qr, matrix_of<double>(shape)));
}

TEST_CASE("a dependence that the diagonal hides is found, and scaled columns are none") {
  const QrShape shape = QrShape::full(60, 60);
  Qr<double> qr(analyze_qr(shape));
  // 1 on the diagonal and -1 above it: the inverse has an entry of 2^58.
  Dense<double> a(60, 60);
  for (int j = 0; j < 60; ++j)
    for (int i = 0; i <= j; ++i) a(i, j) = i == j ? 1 : -1;
  CHECK(factorize(qr, a).code() == StatusCode::rank_deficient);

  a = matrix_of<double>(shape);
  for (int j = 0; j < 60; ++j)
    for (double& entry : a.view().column(j)) entry = std::ldexp(entry, (j % 3 - 1) * 900);
  CHECK(factorize(qr, a));
}

TEST_CASE_TEMPLATE("roundings do not pile up down a tall, constant column", T, double, float) {
  const int m = 300'000;
  Qr<T> qr(analyze_qr(QrShape::full(m, 2)));
  Dense<T> a(m, 2), b(m, 1), x(2, 1), expected(2, 1);
  for (int i = 0; i < m; ++i) a(i, 0) = 0.1, a(i, 1) = 0.7;
  CHECK(qr.factorize(a.view()).code() == StatusCode::rank_deficient);

  expected.values = {2, 3};
  for (int i = 0; i < m; ++i) {
    a(i, 1) = static_cast<T>(i) / m;
    b(i, 0) = 2 * a(i, 0) + 3 * a(i, 1);
  }
  REQUIRE(qr.factorize(a.view()));
  qr.solve(b.values, x.values);
  CHECK(distance(x, expected) < std::sqrt(m));
}

TEST_CASE("values that are not finite are named") {
  Qr<double> qr(analyze_qr(QrShape::full(5, 3)));
  Dense<double> a(5, 3, 8), b(5, 1, 9), x(3, 1);
  check_error([&] { qr.solve(b.values, x.values); }, {"no factor"});
  for (const double bad : {kNotANumber, kInfinite}) {
    Dense<double> spoilt = a;
    spoilt(2, 1) = bad;
    check_mentions(factorize(qr, spoilt).message(), {"not finite", "(3,2)"});
    check_error([&] { return qr.r(); }, {"no factor", "not finite"});
  }
  Dense<double> huge = a, tiny = a;
  std::ranges::fill(huge.view().column(0), 1.5e308);
  CHECK(factorize(qr, huge).code() == StatusCode::breakdown);

  for (double& entry : tiny.values) entry *= 1e-300;
  REQUIRE(factorize(qr, tiny));
  b(3, 0) = 1e300;
  check_error([&] { qr.solve(b.values, x.values); }, {"overflows"});
  b(3, 0) = kNotANumber;
  check_error([&] { qr.solve(b.values, x.values); }, {"b is not finite", "(4,1)"});
  CHECK(x.values == std::vector<double>(3));
}

TEST_CASE("wrong sizes and hopeless patterns are refused") {
  check_error([] { return analyze_qr(QrShape::full(3, 4)); }, {"size", "3 x 4"});
  check_error([] { return analyze_qr(QrShape::banded(4, 4, -1, 0)); }, {"size", "below"});
  check_error([] { return analyze_qr(QrShape::full(100'000, 100'000)); }, {"too large"});
  const std::vector starts{0, 2, 2, 3}, rows{0, 1, 2};
  check_error([&] { return analyze_qr(Pattern::csc(3, 3, starts, rows)); },
              {"rank deficient", "column 2"});

  Qr<double> qr(analyze_qr(QrShape::full(5, 3)));
  Dense<double> a(5, 3, 8), b(4, 1), x(3, 1);
  check_error([&] { return qr.factorize(b.view()); }, {"size", "rows"});
  check_error([&] { return qr.factorize(b.values); }, {"size", "15"});
  REQUIRE(factorize(qr, a));
  check_error([&] { qr.solve(b.values, x.values); }, {"size", "rows in b"});
  check_error([&] { qr.solve(a.view().column(0), b.values); }, {"size", "rows in x"});
  check_error([&] { qr.copy_r(a.view()); }, {"size", "rows in R"});
  const auto check_forgotten = [&](const auto& refused) {
    REQUIRE(factorize(qr, a));
    CHECK_THROWS_AS(static_cast<void>(qr.factorize(refused)), Error);
    check_error([&] { qr.solve(a.view().column(0), x.values); }, {"no factor"});
  };
  check_forgotten(b.view());
  check_forgotten(b.values);
  check_forgotten(SparseMatrix<double>());
  check_error([&] { return Qr<double>(qr.plan(), {.rank_threshold = -1}); }, {"rank_threshold"});

  Qr<double> empty(analyze_qr(QrShape::full(0, 0)));
  CHECK(empty.factorize(std::vector<double>()));
  CHECK(empty.r().rows() == 0);
}
