// Dense factors, solves, batches and updates, against LAPACK on seeded matrices.
#include <symplan/dense_cholesky.hpp>

#include "numeric/dense/factor.hpp"
#include "tests/src/dense/dense_matrix.hpp"
#include "tests/support/counting_allocator.hpp"
#include "tests/support/machines.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

constexpr std::array kHalves{Triangle::lower, Triangle::upper};

// Its entries are exact in float.
Square random_square(int n, unsigned seed) {
  Square a(n);
  std::ranges::copy(random_vector<float>(a.entries.size(), seed), a.entries.begin());
  for (int j = 0; j < n; ++j) a(j, j) = static_cast<float>(a(j, j) + 2 + 2 * std::sqrt(n));
  return a;
}

// A weighted path with no boundary condition, whose rows sum to rounding errors.
Square path_laplacian(int n) {
  Square a(n);
  for (int j = 0; j + 1 < n; ++j) {
    const double weight = 1.1 + std::sin(j + 1.0);
    a(j, j) += weight;
    a(j + 1, j + 1) += weight;
    a(j + 1, j) = -weight;
  }
  return a;
}

Square identity(int n) {
  Square a(n);
  for (int j = 0; j < n; ++j) a(j, j) = 1;
  return a;
}

// Triangles side by side, among NaNs that would spoil whatever read them.
template <class T>
struct Stored {
  Stored(const std::vector<Square>& matrices, Triangle half)
      : n(matrices.front().n),
        half(half),
        numbers(matrices.size() * n * (n + n % 3), std::numeric_limits<T>::quiet_NaN()) {
    for (int k = 0; k < std::ssize(matrices); ++k)
      matrices[k].for_each_place([&](int i, int j) { at(i, j, k) = matrices[k](i, j); });
  }

  MatrixView<T> view() { return {numbers.data(), n, std::ssize(numbers) / (n + n % 3), n + n % 3}; }
  T& at(int i, int j, int k = 0) {
    return half == Triangle::lower ? view()(i, k * n + j) : view()(j, k * n + i);
  }
  Square square(int k = 0) {
    Square result(n);
    result.for_each_place([&](int i, int j) { result(i, j) = at(i, j, k); });
    return result;
  }
  bool only_triangles_are_written() {
    const auto written = std::ranges::count_if(numbers, [](T x) { return !std::isnan(x); });
    return written == view().columns() * (n + 1) / 2;
  }

  int n;
  Triangle half;
  std::vector<T> numbers;
};

template <class T>
double solve_error(const Square& a, const T* x, const T* b) {
  std::vector<double> residual(b, b + a.n);
  a.for_each_place([&](int i, int j) {
    residual[i] -= a(i, j) * x[j];
    if (i != j) residual[j] -= a(i, j) * x[i];
  });
  return std::sqrt(std::inner_product(residual.begin(), residual.end(), residual.begin(), 0.0) /
                   std::inner_product(b, b + a.n, b, 0.0));
}

// Runs the test with a matrix's size and triangle, on each instruction set.
template <class Test>
void for_each_shape(std::initializer_list<int> sizes, Test test) {
  for_each_instruction_set([&] {
    for (const int n : sizes)
      for (const Triangle half : kHalves) {
        INFO("n = ", n, half == Triangle::lower ? ", lower" : ", upper");
        test(n, half);
      }
  });
}

// The fault must leave every bit as it was.
template <class Action>
Status refusal(Stored<double> stored, Action action) {
  const std::vector<double> before = stored.numbers;
  DenseCholesky<double> cholesky(stored.n, {.triangle = stored.half});
  const Status status = action(cholesky, stored.view());
  CHECK(same_bits(stored.numbers, before));
  return status;
}

Status refusal(const Square& a, Triangle half) {
  return refusal({{a}, half}, [](auto& cholesky, auto view) { return cholesky.factorize(view); });
}

}  // namespace

TEST_CASE_TEMPLATE("a dense factor is LAPACK's, and solves", T, double, float) {
  for_each_shape(
      {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 31, 50, 144, 145, 211},
      [](int n, Triangle half) {
        const Square a = random_square(n, n);
        Stored<T> stored({a}, half);
        DenseCholesky<T> cholesky(n, {.triangle = half});
        REQUIRE(cholesky.factorize(stored.view()));
        CHECK(stored.only_triangles_are_written());
        CHECK(factor_distance(stored.square(), lapack_factor(a)) < 20 * kEpsilon<T>);

        for (const int columns : {1, 2, n > 50 ? 14 : 50}) {
          const std::vector<T> b = random_vector<T>(n * columns);
          std::vector<T> x((n + 1) * columns, 7), in_place = b;
          cholesky.solve(stored.view(), {b.data(), n, columns}, {x.data(), n, columns, n + 1});
          cholesky.solve(stored.view(), {in_place.data(), n, columns},
                         {in_place.data(), n, columns});
          for (int k = 0; k < columns; ++k) {
            CHECK(solve_error(a, &x[k * (n + 1)], &b[k * n]) < 20 * kEpsilon<T>);
            CHECK(std::equal(&in_place[k * n], &in_place[k * n] + n, &x[k * (n + 1)]));
            CHECK(x[k * (n + 1) + n] == 7);
          }
        }
      });
}

TEST_CASE("dense tiles give the same bits in any order, and on any threads") {
  const int n = 301;
  const Square a = random_square(n, 1);
  const symbolic::DensePlan plan = symbolic::plan_dense(n, {.tile = symbolic::kTileUnit});
  const auto factor_with = [&](numeric::Runner runner, int threads) {
    std::vector<double> numbers = a.entries;
    const numeric::Lower<double> lower{numbers.data(), n, n, false};
    numeric::DenseFactor<double> factor(plan, numeric::SingularityTest<double>(1), runner);
    REQUIRE(factor.factorize(lower.as_const(), threads));
    factor.store(lower, threads);
    return numbers;
  };
  const std::vector<double> serial = factor_with(numeric::run, 1);
  for (int trial = 0; trial < 4; ++trial)
    CHECK(same_bits(factor_with(run_in_random_order, 1), serial));
  with_threads(4, [&] { CHECK(same_bits(factor_with(numeric::run, 4), serial)); });
}

TEST_CASE("N1: an entry of a dense matrix that is not finite is named") {
  for_each_shape({3, 5, 20, 150}, [](int n, Triangle half) {
    for (const double bad : {std::nan(""), HUGE_VAL, -HUGE_VAL})
      for (const auto& [i, j] : {std::pair(2, 1), std::pair(0, 0), std::pair(n - 1, n - 1)}) {
        Square a = random_square(n, 1);
        a(i, j) = bad;
        const bool is_lower = half == Triangle::lower;
        check_fault(refusal(a, half), StatusCode::not_finite, is_lower ? i : j, is_lower ? j : i);
      }
  });
  const SparseMatrix<double> sparse = pitfall("nan");
  Square a(sparse.rows());
  for (const auto [i, j, value] : entries_of(sparse)) a(i, j) = value;
  check_mentions(refusal(a, Triangle::lower).message(), {"not finite", "(3,2)"});
}

TEST_CASE("indefinite and singular dense matrices are refused, and badly scaled ones are not") {
  for_each_shape({4, 7, 20, 200}, [](int n, Triangle half) {
    Square a = random_square(n, 2);
    a(n / 2, n / 2) = a(n - 1, n - 1) = -1;
    check_fault(refusal(a, half), StatusCode::not_positive_definite, n / 2, n / 2);
    CHECK(refusal(path_laplacian(n), half).column() == n - 1);

    DenseCholesky<double> cholesky(n, {.triangle = half});
    a = path_laplacian(n);
    a(0, 0) += 1e-10;
    CHECK(cholesky.factorize(Stored<double>({a}, half).view()));
    a = random_square(n, 3);
    a.for_each_place(
        [&](int i, int j) { a(i, j) = std::ldexp(a(i, j), 100 * (i % 5 + j % 5 - 4)); });
    Stored<double> scaled({a}, half);
    REQUIRE(cholesky.factorize(scaled.view()));
    CHECK(factor_distance(scaled.square(), lapack_factor(a)) < 20 * kEpsilon<double>);
  });
}

TEST_CASE("by default both halves are read, and must agree") {
  for (const int n : {3, 20, 50}) {
    CAPTURE(n);
    constexpr int kCount = 19;
    const Square a = random_square(n, n);
    Stored<double> stored(std::vector(kCount, a), Triangle::lower);
    for (int k = 0; k < kCount; ++k)
      a.for_each_place([&](int i, int j) { stored.at(j, i, k) = a(i, j); });
    stored.at(0, 1, 0) = std::nextafter(a(1, 0), 9);
    stored.at(1, n - 1, 4) += 1e-9;
    stored.at(0, 2, 5) = HUGE_VAL;
    stored.at(2, 1, 18) = std::nan("");

    DenseCholesky<double> cholesky(n);
    Stored<double> singly = stored;
    std::vector<Status> statuses(kCount);
    CHECK(cholesky.factorize_batch(stored.view(), statuses) == 3);
    check_fault(statuses[4], StatusCode::not_symmetric, 1, n - 1);
    check_fault(statuses[5], StatusCode::not_finite, 0, 2);
    check_fault(statuses[18], StatusCode::not_finite, 2, 1);
    for (int k = 0; k < kCount - 1; ++k) {
      const Status status = cholesky.factorize({&singly.at(0, 0, k), n, n, singly.view().stride()});
      CHECK(status.message() == statuses[k].message());
      for (Stored<double>* result : {&stored, &singly})
        CHECK(factor_distance(result->square(k), status ? lapack_factor(a) : a) < 1e-14);
    }
  }
}

TEST_CASE("a dense solve finds a singular matrix that has no small pivot") {
  const int n = 32;
  Square factor = identity(n);
  for (int j = 0; j + 1 < n; ++j) factor(j + 1, j) = -3;
  Stored<double> one({factor}, Triangle::lower), two({identity(n), factor}, Triangle::lower);
  std::vector<double> x(2 * n, 1);
  const DenseCholesky<double> cholesky(n);
  const MatrixView<double> both(x.data(), n, 2);
  check_error([&] { cholesky.solve_batch(two.view(), both, both); }, {"matrix 2", "singular"});
  check_error([&] { cholesky.solve(one.view(), both.column(0), both.column(0)); }, {"singular"});
}

TEST_CASE_TEMPLATE("each matrix of a batch is factored and solved, or refused, by itself", T,
                   double, float) {
  for_each_shape({1, 2, 3, 4, 5, 7, 8, 14, 32, 33}, [](int n, Triangle half) {
    const int count = 21, indefinite = 2, not_finite = count - 1;
    std::vector<Square> matrices;
    matrices.reserve(count);
    for (int k = 0; k < count; ++k) matrices.push_back(random_square(n, k));
    matrices[5](0, 0) *= 0x1p60;  // in doubt, but sound
    std::vector<Square> spoiled = matrices;
    spoiled[indefinite](n - 1, n - 1) = -1;
    spoiled[not_finite](0, 0) = HUGE_VAL;

    DenseCholesky<T> cholesky(n, {.triangle = half});
    std::vector<Status> statuses(count, {StatusCode::singular, 0, 0});
    Stored<T> partly(spoiled, half), all(matrices, half);
    CHECK(cholesky.factorize_batch(partly.view(), statuses) == 2);
    check_fault(statuses[indefinite], StatusCode::not_positive_definite, n - 1, n - 1);
    check_fault(statuses[not_finite], StatusCode::not_finite, 0, 0);
    CHECK(cholesky.factorize_batch(all.view(), statuses) == 0);
    CHECK(all.only_triangles_are_written());

    const std::vector<T> b = random_vector<T>(n * count);
    std::vector<T> x = b;
    cholesky.solve_batch(all.view(), {x.data(), n, count}, {x.data(), n, count});
    for (int k = 0; k < count; ++k) {
      CHECK(factor_distance(all.square(k), lapack_factor(matrices[k])) < 20 * kEpsilon<T>);
      CHECK(solve_error(matrices[k], &x[k * n], &b[k * n]) < 20 * kEpsilon<T>);
      const Square kept = k == indefinite || k == not_finite
                              ? Stored<T>({spoiled[k]}, half).square()
                              : all.square(k);
      CHECK(same_bits(partly.square(k).entries, kept.entries));
    }
  });
}

TEST_CASE("batches give the same bits on any threads") {
  for (const auto& shape : {std::pair(6, 4000), std::pair(40, 100), std::pair(150, 3)}) {
    const int n = shape.first, count = shape.second;
    std::vector<Square> matrices(count, random_square(n, 1));
    for (int k = 0; k < count; ++k) matrices[k](0, 0) += k;
    const auto solutions = [&](int threads) {
      Stored<double> stored(matrices, Triangle::lower);
      std::vector<Status> statuses(count);
      std::vector<double> x = random_vector(n * count);
      DenseCholesky<double> cholesky(n, {.threads = threads, .triangle = Triangle::lower});
      CHECK(cholesky.factorize_batch(stored.view(), statuses) == 0);
      cholesky.solve_batch(stored.view(), {x.data(), n, count}, {x.data(), n, count});
      return x;
    };
    with_threads(4, [&] { CHECK(same_bits(solutions(4), solutions(1))); });
  }
}

TEST_CASE_TEMPLATE("a dense update gives LAPACK's factor, and a downdate takes it back", T, double,
                   float) {
  for_each_shape({1, 3, 8, 21, 70, 163}, [](int n, Triangle half) {
    const Square a = random_square(n, n), before = lapack_factor(a);
    DenseCholesky<T> cholesky(n, {.triangle = half});
    for (const int rank : {1, 2, 11}) {
      const std::vector<T> numbers = random_vector<T>((n + 2) * rank, rank);
      const MatrixView<const T> w(numbers.data(), n, rank, n + 2);
      Square sum = a;
      for (int k = 0; k < rank; ++k)
        a.for_each_place([&](int i, int j) { sum(i, j) += 1.0 * w(i, k) * w(j, k); });
      Stored<T> stored({before}, half);
      REQUIRE(cholesky.update(stored.view(), w));
      CHECK(factor_distance(stored.square(), lapack_factor(sum)) < 50 * kEpsilon<T>);
      REQUIRE(cholesky.downdate(stored.view(), w));
      CHECK(factor_distance(stored.square(), before) < 100 * kEpsilon<T>);
      CHECK(stored.only_triangles_are_written());
    }
  });
}

TEST_CASE("an update that dwarfs a pivot is accurate") {
  for_each_shape({3, 40}, [](int n, Triangle half) {
    Square a = random_square(n, 1);
    Stored<double> stored({lapack_factor(a)}, half);
    std::vector<double> w = random_vector(n);
    w[0] = 1e9;
    REQUIRE(DenseCholesky<double>(n, {.triangle = half}).update(stored.view(), {w.data(), n, 1}));
    a.for_each_place([&](int i, int j) { a(i, j) += w[i] * w[j]; });
    CHECK(factor_distance(stored.square(), lapack_factor(a)) < 20 * kEpsilon<double>);
  });
}

TEST_CASE("a dense change that fails leaves the factor as it was") {
  for_each_shape({4, 150}, [](int n, Triangle half) {
    const auto downdate = [&](const Square& factor, int row, double value) {
      std::vector<double> w(n);
      w[row] = value;
      return refusal({{factor}, half}, [&](auto& cholesky, auto view) {
        return cholesky.downdate(view, {w.data(), n, 1});
      });
    };
    check_fault(downdate(identity(n), 2, 1.5), StatusCode::not_positive_definite, 2, 2);
    check_fault(downdate(identity(n), 2, 1), StatusCode::not_positive_definite, 2, 2);
    check_fault(downdate(identity(n), 2, 1 - 1e-10), StatusCode::breakdown, 2, 2);
    check_fault(downdate(identity(n), 1, std::nan("")), StatusCode::not_finite, 1, 0);
    check_fault(downdate(Square(n), 1, 1), StatusCode::not_positive_definite, 0, 0);

    Square grounded = path_laplacian(n);
    grounded(0, 0) += 0.49;
    CHECK(downdate(lapack_factor(grounded), 0, 0.7).column() == n - 1);
    const std::vector<double> huge(n, 1e10);
    const auto update = [&](auto& cholesky, auto view) {
      return cholesky.update(view, {huge.data(), n, 1});
    };
    CHECK(refusal({{identity(n)}, half}, update).code() == StatusCode::singular);
  });
}

TEST_CASE("a dense downdate that cancels half of the digits is refused, however it is cut up") {
  for_each_shape({3, 40}, [](int n, Triangle half) {
    const auto downdate = [n](DenseCholesky<double>& cholesky, Stored<double>& factor, double by) {
      std::vector<double> w(n);
      w[2] = std::sqrt(by);
      return cholesky.downdate(factor.view(), {w.data(), n, 1});
    };
    Square a = identity(n);
    a(2, 2) = 0x1p40;
    Stored<double> first({a}, half), second = first;
    DenseCholesky<double> cholesky(n, {.triangle = half});
    for (Stored<double>* factor : {&first, &second}) {
      REQUIRE(cholesky.factorize(factor->view()));
      REQUIRE(downdate(cholesky, *factor, 0x1p40 - 0x1p20));
    }
    Stored<double> copy = second;
    DenseCholesky<double> other = cholesky;
    for (Stored<double>* factor : {&first, &second, &copy})
      check_fault(downdate(other, *factor, 0x1p20 - 1), StatusCode::breakdown, 2, 2);

    // A new factor has no history, whoever made it, and even if it has the same bits.
    first.at(2, 2) *= first.at(2, 2);
    REQUIRE(other.factorize(first.view()));
    CHECK(same_bits(first.square().entries, second.square().entries));
    second.at(0, 0) = 2;
    for (Stored<double>* factor : {&second, &first}) CHECK(downdate(other, *factor, 0x1p20 - 1));
  });
}

// What is left of the ground is noise of either sign, but far above that of the last matrix.
TEST_CASE("dense downdates cannot creep up on a singular matrix") {
  for_each_shape({5, 6, 7, 8, 9, 30}, [](int n, Triangle half) {
    Square a = path_laplacian(n);
    a(1, 1) += 0x1p20 + 0x1p10 + 1;
    Stored<double> stored({lapack_factor(a)}, half);
    DenseCholesky<double> cholesky(n, {.triangle = half});
    std::vector<double> w(n);
    for (const double root : {0x1p10, 0x1p5, 1.0}) {
      w[1] = root;
      CHECK(static_cast<bool>(cholesky.downdate(stored.view(), {w.data(), n, 1})) == (root > 1));
    }
  });
}

TEST_CASE("a dense change in which w^T A^-1 w overflows is refused") {
  const int n = 400;
  Square chain = identity(n);
  for (int j = 0; j + 1 < n; ++j) chain(j + 1, j) = -3;
  std::vector<double> w(n);
  w[1] = 1;
  const auto update = [&](auto& cholesky, auto view) {
    return cholesky.update(view, {w.data(), n, 1});
  };
  check_fault(refusal({{chain}, Triangle::lower}, update), StatusCode::singular, 1, 1);

  w[2] = 1e200;
  DenseCholesky<double> untested(n, {.triangle = Triangle::lower, .singular_threshold = 0});
  Stored<double> stored({identity(n)}, Triangle::lower);
  w[1] = 0.5;
  check_fault(untested.downdate(stored.view(), {w.data(), n, 1}), StatusCode::not_positive_definite,
              2, 2);
}

TEST_CASE("a batch's error names the first matrix to fail, on any threads") {
  const int count = 40000;
  std::vector<double> factors(count, 1), x(count, 1);
  std::fill(factors.begin() + 1700, factors.end(), -1);
  const MatrixView<double> columns(x.data(), 1, count);
  const DenseCholesky<double> cholesky(1);
  with_threads(4, [&] {
    for (int trial = 0; trial < 20; ++trial)
      check_error(
          [&] {
            cholesky.solve_batch({factors.data(), 1, count}, columns, columns);
          },
          {"matrix 1701:", "no factor"});
  });
}

TEST_CASE("wrong dense sizes and arguments are errors") {
  check_error([] { return DenseCholesky<double>(-1); }, {"size", "-1"});
  check_error([] { return DenseCholesky<double>(kMaxDenseSize + 1); }, {"too large"});
  check_error([] { return DenseCholesky<double>(3, {.singular_threshold = -1}); }, {"threshold"});

  DenseCholesky<double> cholesky(3), empty(0);
  Square a = identity(3);
  const MatrixView<double> view(a.entries.data(), 3, 3), none(nullptr, 0, 0);
  std::vector<double> b{1, 2, HUGE_VAL}, x(3, 7);
  std::vector<Status> statuses(2);
  check_error([&] { return cholesky.factorize({view.data(), 3, 2}); }, {"size", "2 columns"});
  check_error([&] { return cholesky.factorize_batch(view, statuses); }, {"size", "6 are needed"});
  check_error([&] { return cholesky.update(view, {x.data(), 2, 1}); }, {"size", "rows in W"});
  check_error([&] { cholesky.solve(view, b, x); }, {"b is not finite", "(3,1)"});
  CHECK(x == std::vector<double>(3, 7));
  check_error([&] { cholesky.solve(view, x, view.column(1)); }, {"overlaps the factor"});
  a(2, 1) = std::nan("");
  check_error([&] { cholesky.solve(view, x, b); }, {"not finite", "(3,2)"});
  a(1, 1) = 0;
  check_error([&] { cholesky.solve(view, x, b); }, {"no factor", "(2,2)"});

  CHECK(empty.factorize(none));
  CHECK(empty.update(none, none));
  CHECK(empty.factorize_batch(none, statuses) == 0);
  CHECK_NOTHROW(empty.solve(none, none, none));
}

TEST_CASE("dense calls allocate nothing after the first") {
  for (const int n : {4, 30, 160}) {
    const Square a = random_square(n, 1);
    DenseCholesky<double> cholesky(n, {.threads = 1, .triangle = Triangle::lower});
    std::vector<double> x = random_vector(n * 9);
    const MatrixView<double> columns(x.data(), n, 9);
    const Stored<double> matrix({a}, Triangle::lower);
    Stored<double> one = matrix;
    for (const bool is_first : {true, false}) {
      one = matrix;
      Stored<double> two({a, a}, Triangle::lower);
      std::array<Status, 2> statuses;
      const std::size_t before = allocations();
      const bool succeeded = cholesky.factorize(one.view()) &&
                             cholesky.update(one.view(), columns) &&
                             cholesky.factorize_batch(two.view(), statuses) == 0;
      cholesky.solve(one.view(), columns, columns);
      const std::size_t made = allocations() - before;
      CHECK(succeeded);
      CHECK((is_first || made == 0));
    }
  }
}
