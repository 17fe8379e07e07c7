// Batches for tests, and their comparison with ordinary factors.
#pragma once

#include <symplan/batch.hpp>

#include "tests/support/checks.hpp"

namespace symplan::testing {

/// Columns of one length, with padding that nothing may touch.
template <class T>
class Columns {
 public:
  Columns(std::int64_t rows, std::int64_t count)
      : rows_(rows), count_(count), numbers_((rows + kPadding) * count, kUntouched) {}

  MatrixView<T> view() { return {numbers_.data(), rows_, count_, rows_ + kPadding}; }
  std::span<T> operator[](std::int64_t k) { return view().column(k); }
  std::vector<T> copy_of(std::int64_t k) { return {(*this)[k].begin(), (*this)[k].end()}; }
  const std::vector<T>& all() const { return numbers_; }

  bool is_nan(std::int64_t k) {
    return std::ranges::all_of((*this)[k], [](T value) { return std::isnan(value); });
  }
  bool has_its_padding() const {
    return std::ranges::count(numbers_, kUntouched) == kPadding * count_;
  }

 private:
  static constexpr int kPadding = 3;
  static constexpr T kUntouched = -777;

  std::int64_t rows_, count_;
  std::vector<T> numbers_;
};

/// System k is S_k A S_k for a random diagonal S_k, with a random b.
template <class T>
struct Problem {
  Problem(const SparseMatrix<double>& a, int count, Triangle triangle = Triangle::lower)
      : plan(analyze_cholesky(a.pattern(), {.triangle = triangle})),
        values(a.pattern().entries(), count),
        b(a.rows(), count),
        x(a.rows(), count),
        statuses(count) {
    for (int k = 0; k < count; ++k) {
      const std::vector<double> random = random_vector(a.rows(), k + 1);
      a.pattern().for_each_entry([&](int row, int column, int entry) {
        values[k][entry] =
            static_cast<T>(a.values()[entry] * ((2 + random[row]) * (2 + random[column])));
      });
      std::ranges::copy(random_vector<T>(a.rows(), 1000 + k), b[k].begin());
    }
  }

  int count() const { return static_cast<int>(statuses.size()); }
  T& at(int k, int row, int column) {
    int found = -1;
    plan.pattern().for_each_entry([&](int i, int j, int entry) {
      if (i == row && j == column) found = entry;
    });
    REQUIRE(found >= 0);
    return values[k][found];
  }

  std::int64_t solve(FactorBatch<T>& batch, bool at_once, T shift = 0) {
    if (at_once)
      return batch.factorize_and_solve(values.view(), b.view(), x.view(), statuses, shift);
    const std::int64_t failures = batch.factorize(values.view(), statuses, shift);
    batch.solve(b.view(), x.view());
    return failures;
  }

  CholeskyPlan plan;
  Columns<T> values, b, x;
  std::vector<Status> statuses;
};

template <class T>
double relative_distance(std::span<const T> x, std::span<const T> exact) {
  double distance = 0, size = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    distance += std::abs(x[i] - exact[i]);
    size += std::abs(exact[i]);
  }
  return distance / size;
}

/// Solves in both ways, and holds each system against a new ordinary factor. Returns the failures.
template <class Single, class T, class Options>
std::int64_t check_against(FactorBatch<T>& batch, Problem<T>& problem, const Options& options,
                           double tolerance, std::type_identity_t<T> shift = 0) {
  const std::int64_t failures = problem.solve(batch, true, shift);
  Columns<T> at_once = problem.x;
  const std::vector<Status> first = problem.statuses;
  CHECK(problem.solve(batch, false, shift) == failures);
  bool shares_pivots = false;
  if constexpr (requires { options.pivoting; }) shares_pivots = options.pivoting == Pivoting::safe;
  CHECK((shares_pivots || same_bits(problem.x.all(), at_once.all())));
  CHECK(problem.x.has_its_padding());

  std::int64_t expected_failures = 0;
  for (int k = 0; k < problem.count(); ++k) {
    CAPTURE(k);
    Single single(problem.plan, options);
    const Status status = single.factorize(problem.values[k], shift);
    CHECK(first[k].message() == status.message());
    CHECK(problem.statuses[k].message() == status.message());
    if (!status) {
      ++expected_failures;
      CHECK((problem.x.is_nan(k) && at_once.is_nan(k)));
      check_error([&] { return batch.log_determinant(k); }, {status.message().c_str()});
      continue;
    }
    const std::vector<T> x = solved(single, problem.b.copy_of(k));
    CHECK(relative_distance<T>(problem.x[k], x) <= tolerance);
    CHECK(relative_distance<T>(at_once[k], x) <= tolerance);
    CHECK(batch.log_determinant(k) == doctest::Approx(single.log_determinant()).epsilon(tolerance));
    CHECK(batch.inertia(k) == single.inertia());
  }
  CHECK(failures == expected_failures);
  return failures;
}

}  // namespace symplan::testing
