// Small matrices for tests: seeded random ones, and the many ways to store one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <symplan/symplan.hpp>

namespace symplan::testing {

struct Entry {
  int row, column;
  double value;
};

using Entries = std::vector<Entry>;

inline int random_int(std::mt19937& random, int least, int most) {
  return std::uniform_int_distribution(least, most)(random);
}

inline double random_real(std::mt19937& random, double least, double most) {
  return std::uniform_real_distribution(least, most)(random);
}

template <class T = double>
std::vector<T> random_vector(std::size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(size);
  for (T& value : values) value = static_cast<T>(random_real(random, -1, 1));
  return values;
}

inline std::vector<int> random_permutation(int size, std::mt19937& random) {
  std::vector<int> permutation(size);
  std::iota(permutation.begin(), permutation.end(), 0);
  std::shuffle(permutation.begin(), permutation.end(), random);
  return permutation;
}

/// Entries keep their order within each column, or each row, and repeats stay apart.
template <class T = double>
SparseMatrix<T> compress(int size, Entries entries, bool by_rows = false) {
  if (by_rows)
    for (Entry& entry : entries) std::swap(entry.row, entry.column);
  std::stable_sort(entries.begin(), entries.end(),
                   [](Entry a, Entry b) { return a.column < b.column; });
  std::vector<std::int64_t> starts(size + 1), indices;
  std::vector<T> values;
  for (const Entry entry : entries) {
    ++starts[entry.column + 1];
    indices.push_back(entry.row);
    values.push_back(static_cast<T>(entry.value));
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return {(by_rows ? Pattern::csr : Pattern::csc)(size, size, starts, indices), std::move(values)};
}

template <class T>
Entries entries_of(const SparseMatrix<T>& matrix) {
  Entries entries;
  matrix.pattern().for_each_entry([&](int row, int column, int entry) {
    entries.push_back({row, column, matrix.values()[entry]});
  });
  return entries;
}

/// The named triangles of the symmetric matrix whose lower one is among these entries.
inline Entries in_triangle(const Entries& entries, Triangle triangle) {
  Entries stored;
  for (const auto [row, column, value] : entries) {
    if (row < column) continue;
    if (triangle != Triangle::upper || row == column) stored.push_back({row, column, value});
    if (triangle != Triangle::lower && row != column) stored.push_back({column, row, value});
  }
  return stored;
}

template <class T>
SparseMatrix<T> in_triangle(const SparseMatrix<T>& matrix, Triangle triangle) {
  return compress<T>(matrix.rows(), in_triangle(entries_of(matrix), triangle));
}

/// The lower triangle of a positive definite matrix, in sorted columns. The seed picks a mix of
/// trees, bands, cliques, hubs and scattered edges.
inline SparseMatrix<double> random_positive_definite(unsigned seed, int largest) {
  std::mt19937 random(seed);
  const int n = random_int(random, 1, largest);
  const auto any = [&] { return random_int(random, 0, n - 1); };
  const auto some = [&](int most) { return random() % 2 == 0 ? 0 : random_int(random, 1, most); };
  std::set<std::pair<int, int>> edges;
  const auto join = [&](int i, int j) {
    if (i != j) edges.insert(std::minmax(i, j));
  };

  for (int i = some(n) - 1; i > 0; --i) join(i, random_int(random, 0, i));
  for (int width = some(6); width > 0; --width)
    for (int i = width; i < n; ++i) join(i, i - width);
  for (int count = some(4 * n); count > 0; --count) join(any(), any());
  for (int count = some(3); count > 0; --count)
    for (int hub = any(), i = 0; i < n; i += 2) join(hub, i);
  for (int count = some(5); count > 0; --count) {
    std::vector<int> clique = random_permutation(n, random);
    clique.resize(1 + any() / 2);
    for (const int i : clique)
      for (const int j : clique) join(i, j);
  }

  Entries entries;
  for (int j = 0; j < n; ++j) entries.push_back({j, j, random_real(random, 0.5, 1.5)});
  for (const auto& [column, row] : edges) {
    entries.push_back({row, column, random_real(random, -1, 1)});
    for (const int j : {row, column}) entries[j].value += std::abs(entries.back().value);
  }
  return compress(n, entries);
}

/// The lower triangle of a matrix in which many chains of unknowns touch only a common border:
/// the last of each chain touches all of it, and the others a few of its unknowns.
inline SparseMatrix<double> bordered_chains(int chains, int length, int border) {
  const int inner = chains * length;
  Entries entries;
  for (int j = 0; j < inner + border; ++j)
    entries.push_back({j, j, j < inner ? 2.0 * border : 2.0 * inner});
  for (int j = 0; j < inner; ++j) {
    const bool is_last = j % length == length - 1;
    if (!is_last) entries.push_back({j + 1, j, -1});
    for (int k = is_last ? 0 : j / length % 5; k < border; k += is_last ? 1 : border / 14)
      entries.push_back({inner + k, j, std::sin(j + 3.0 * k)});
  }
  return compress(inner + border, entries);
}

/// |b - A x| / (|A| |x| + |b|) in the infinity norm, for a matrix that stores all its entries.
template <class T>
double backward_error(const SparseMatrix<T>& a, std::span<const std::type_identity_t<T>> x,
                      std::span<const std::type_identity_t<T>> b) {
  std::vector<long double> residual(b.begin(), b.end()), row_sums(b.size());
  for (const auto [row, column, value] : entries_of(a)) {
    residual[row] -= static_cast<long double>(value) * x[column];
    row_sums[row] += std::abs(value);
  }
  const auto norm = [](const auto& vector) {
    double largest = 0;
    for (const double entry : vector)
      largest = std::isnan(entry) ? HUGE_VAL : std::max(largest, std::abs(entry));
    return largest;
  };
  return norm(residual) / (norm(row_sums) * norm(x) + norm(b));
}

inline std::string pitfall_path(const std::string& name) {
  return SYMPLAN_TEST_DATA "/pitfalls/" + name + ".mtx";
}

inline SparseMatrix<double> pitfall(const std::string& name) {
  return read_matrix_market(pitfall_path(name));
}

inline std::vector<double> pitfall_vector(const std::string& name) {
  return read_dense_matrix_market(pitfall_path(name)).values;
}

}  // namespace symplan::testing
