// Seeded random symmetric matrices of many kinds, and what LAPACK says of them.
#pragma once

#include "numeric/singularity.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/indefinite_grids.hpp"
#include "tests/support/plans.hpp"

extern "C" void dsyev_(const char* job, const char* half, const int* n, double* a,
                       const int* stride, double* values, double* work, const int* work_size,
                       int* info);

namespace symplan::testing {

struct Spectrum {
  explicit Spectrum(const SparseMatrix<double>& full) {
    const int n = full.rows(), work_size = 64 * n;
    std::vector<double> dense(std::size_t{1} * n * n), values(n), work(work_size);
    for (const auto [row, column, value] : entries_of(full)) dense[row + column * n] += value;
    int info = 0;
    dsyev_("N", "L", &n, dense.data(), &n, values.data(), work.data(), &work_size, &info);
    REQUIRE(info == 0);
    double least = HUGE_VAL, greatest = 0;
    for (const double value : values) {
      ++(value > 0 ? inertia.positive : inertia.negative);
      log_determinant += std::log(std::abs(value));
      least = std::min(least, std::abs(value));
      greatest = std::max(greatest, std::abs(value));
    }
    condition = least > 0 ? greatest / least : HUGE_VAL;
  }

  Inertia inertia;
  double log_determinant = 0, condition = 0;
};

inline SparseMatrix<double> both_triangles(const SparseMatrix<double>& lower) {
  return in_triangle(lower, Triangle::both);
}

/// Some of these are singular.
inline SparseMatrix<double> random_symmetric(unsigned seed, int largest) {
  enum Kind { any, zero_diagonal, saddle, tiny_diagonal, small_integers, crossed, definite, kinds };
  const SparseMatrix<double> source = random_positive_definite(seed, largest);
  const int n = source.rows();
  std::mt19937 random(seed);
  const std::vector<int> order = random_permutation(n, random);
  const auto kind = static_cast<Kind>(seed % kinds);
  Entries entries;
  for (auto [row, column, value] : entries_of(source)) {
    if (kind == saddle && order[row] < n / 3 && order[column] < n / 3) continue;
    if (row == column && kind == any) value = random_real(random, -1, 1);
    if (row == column && kind == zero_diagonal) value = 0;
    if (row == column && kind == tiny_diagonal) value = std::pow(10, random_real(random, -18, 0));
    if (kind == small_integers) value = random_int(random, -1, 1);
    if (kind == crossed) {
      if (row != column) entries.push_back({n + column, row, random_real(random, -1, 1)});
      row += n;
    }
    entries.push_back({row, column, value});
  }
  // These make most of them regular.
  for (int k = 0; kind != crossed && kind != definite && k < n / 2; ++k) {
    const auto [column, row] = std::minmax(order[k], order[n - 1 - k]);
    entries.push_back({row, column, kind == small_integers ? 2 : random_real(random, 0.5, 1)});
  }
  return compress(kind == crossed ? 2 * n : n, in_triangle(entries, Triangle::both));
}

/// The null vector z fades along a chain, so no pivot is small, and it is orthogonal to the probe.
inline SparseMatrix<double> secretly_singular() {
  constexpr int kSize = 70;
  std::vector<double> z(kSize + 1);
  for (int i = 1; i < kSize; ++i) {
    z[i] = std::pow(0.45, i);
    z[0] -= z[i] * (0.25 + numeric::scattered(i)) / (0.25 + numeric::scattered(0));
  }
  LowerTriangle lower(kSize, true);
  for (int i = 0; i < kSize; ++i) {
    lower.add(i, i, ((i > 0 ? z[i - 1] : 0) + z[i + 1]) / z[i]);
    if (i > 0) lower.add(i, i - 1, -1);
  }
  return both_triangles(lower.matrix());
}

/// Powers of two, so that scaling by them is exact.
inline std::vector<double> random_scales(int size, int octaves, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> scales(size);
  for (double& scale : scales) scale = std::ldexp(1, random_int(random, -octaves, octaves));
  return scales;
}

template <class T = double>
SparseMatrix<T> scaled(const SparseMatrix<double>& a, std::span<const double> scales) {
  Entries entries = entries_of(a);
  for (Entry& entry : entries) entry.value *= scales[entry.row] * scales[entry.column];
  return compress<T>(a.rows(), entries);
}

inline CholeskyPlan some_plan(const Pattern& pattern, unsigned seed) {
  const symbolic::Graph graph = symbolic::graph_of(pattern, Triangle::both);
  const auto analysis = std::make_shared<symbolic::Analysis>(
      pattern, Triangle::both, graph,
      symbolic::choose_ordering(graph, {.ordering = kOrderings[seed % kOrderings.size()]}),
      kGranularities[seed % kGranularities.size()]);
  // A factor that is made only once keeps its perturbations.
  if (seed % 3 == 0) analysis->expected_factorizations = 1;
  return CholeskyPlan(analysis);
}

}  // namespace symplan::testing
