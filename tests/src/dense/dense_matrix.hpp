// Dense symmetric matrices in double, and LAPACK's factors of them.
#pragma once

#include "tests/support/checks.hpp"

extern "C" void dpotrf_(const char* triangle, const int* size, double* a, const int* stride,
                        int* info, std::size_t triangle_length);

namespace symplan::testing {

template <class T>
constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

/// Only its lower triangle counts.
struct Square {
  explicit Square(int size) : n(size), entries(std::size_t{1} * size * size) {}

  double& operator()(int i, int j) { return entries[i + j * n]; }
  double operator()(int i, int j) const { return entries[i + j * n]; }

  template <class Visit>
  void for_each_place(Visit visit) const {
    for (int j = 0; j < n; ++j)
      for (int i = j; i < n; ++i) visit(i, j);
  }

  int n;
  std::vector<double> entries;
};

inline Square lapack_factor(Square a) {
  int info = 0;
  dpotrf_("L", &a.n, a.entries.data(), &a.n, &info, 1);
  REQUIRE(info == 0);
  return a;
}

/// The largest difference between two factors, relative to the length of its row.
inline double factor_distance(const Square& factor, const Square& exact) {
  std::vector<double> squares(exact.n);
  exact.for_each_place([&](int i, int j) { squares[i] += exact(i, j) * exact(i, j); });
  double largest = 0;
  exact.for_each_place([&](int i, int j) {
    const double error = std::abs(factor(i, j) - exact(i, j)) / std::sqrt(squares[i]);
    largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
  });
  return largest;
}

inline void check_fault(Status status, StatusCode code, int row, int column) {
  CHECK_MESSAGE(status.code() == code, status.message());
  CHECK(std::pair(status.row(), status.column()) == std::pair(row, column));
}

}  // namespace symplan::testing
