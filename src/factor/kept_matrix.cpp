#include "src/factor/kept_matrix.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

namespace symplan::factor {
namespace {

using symbolic::Index;
using symbolic::Offset;
using symbolic::Range;

// Each sweep takes the root of what is left to even out, so these cover the range of a double.
constexpr int kMostSweeps = 12;
constexpr double kEvenEnough = 4;

constexpr Offset kRun = 16;

// Every processor has registers for these.
using Pair [[gnu::vector_size(2 * sizeof(double))]] = double;

// The sum of the products, and of their sizes. It is Kahan's sum of short runs, for the rounding
// errors of like terms would else add up in a long row.
template <class T>
[[gnu::noinline]] std::pair<double, double> sum_of_runs(const T* values, const Index* columns,
                                                        const T* x, Offset runs) {
  double sum = 0, lost = 0, sizes = 0;
  for (; runs > 0; --runs, values += kRun, columns += kRun) {
    Pair run{}, run_sizes{};
    const auto add_run = [&](auto x_at) {
      for (Offset k = 0; k < kRun; k += 2) {
        const Pair terms = Pair{values[k], values[k + 1]} * Pair{x_at(k), x_at(k + 1)};
        run += terms;
        run_sizes += Pair{std::abs(terms[0]), std::abs(terms[1])};
      }
    };
    // Columns ascend, so these are neighbours, as in a band or a block.
    if (columns[kRun - 1] - columns[0] == kRun - 1)
      add_run([&](Offset k) { return x[columns[0] + k]; });
    else
      add_run([&](Offset k) { return x[columns[k]]; });
    lost += run[0] + run[1];
    const double before = std::exchange(sum, sum + lost);
    lost -= sum - before;
    sizes += run_sizes[0] + run_sizes[1];
  }
  return {sum, sizes};
}

// The maximum norms of r, x and b.
struct Sizes {
  double r = 0, x = 0, b = 0;

  void include(Sizes other) {
    r = std::max(r, other.r);
    x = std::max(x, other.x);
    b = std::max(b, other.b);
  }
  // Dividing first keeps |A| |x| from overflowing.
  double backward_error(double norm) const {
    const double unit = std::max(x, b);
    return r == 0 ? 0 : r / unit / (norm * (x / unit) + b / unit);
  }
};

}  // namespace

template <class T>
KeptMatrix<T>::KeptMatrix(const Pattern& pattern, Triangle triangle, int threads)
    : input_(pattern, triangle, threads),
      rows_(input_.rows().whole()),
      chunks_(size(), 4 + 2 * static_cast<double>(rows_.columns().size()) / std::max(size(), 1),
              threads),
      values_(rows_.columns().size()),
      scales_(size()),
      largest_(size()) {
  for (Index row = 0; row < size(); ++row) diagonal_.push_back(rows_.diagonal_place(row));
}

template <class T>
Status KeptMatrix<T>::set_values(std::span<const T> values, T shift) {
  return input_.accept(values, [&] {
    chunks_.for_each([&](Range rows) {
      for (Offset at = rows_.starts()[rows.begin]; at < rows_.starts()[rows.end]; ++at)
        values_[at] = input_.value(rows_.source(at));
    });
    for (Index row = 0; shift != 0 && row < size(); ++row) {
      values_[diagonal_[row]] += shift;
      if (!std::isfinite(values_[diagonal_[row]])) return Status(StatusCode::not_finite, row, row);
    }
    equilibrate();
    return Status();
  });
}

template <class T>
void KeptMatrix<T>::copy_values(const KeptMatrix& other) {
  values_ = other.values_;
  scales_ = other.scales_;
  first_scales_ = other.first_scales_;
  norm_ = other.norm_;
  scaled_norm_ = other.scaled_norm_;
}

template <class T>
void KeptMatrix<T>::start_scaling_from(symbolic::Array<T> scales) {
  first_scales_ = std::move(scales);
  equilibrate();
}

// Ruiz's iteration: divide each row and column by the root of its largest entry.
template <class T>
void KeptMatrix<T>::equilibrate() {
  if (first_scales_.empty())
    std::ranges::fill(scales_, 1);
  else
    scales_ = first_scales_;
  double uneven_rows = measure_rows();
  // Scales that were made for other values may overflow.
  if (!first_scales_.empty() && !std::isfinite(scaled_norm_)) return start_scaling_from({});
  for (int sweep = 0; sweep < kMostSweeps && uneven_rows > 0; ++sweep) {
    chunks_.for_each([&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) scales_[row] /= std::sqrt(largest_[row]);
    });
    uneven_rows = measure_rows();
  }
}

// Finds both norms, and each scaled row's largest entry. Returns how many of those are far from 1.
template <class T>
double KeptMatrix<T>::measure_rows() {
  std::atomic<double> norm = 0, scaled_norm = 0;
  const double uneven_rows = chunks_.sum([&](Range rows) {
    const Index* const columns = rows_.columns().data();
    double greatest_sum = 0, greatest_scaled_sum = 0;
    Index uneven = 0;
    for (Index row = rows.begin; row < rows.end; ++row) {
      T largest = 0;
      double sum = 0, scaled_sum = 0;
      for (auto [at, end] = rows_.places(row); at < end; ++at) {
        const T entry = std::abs(values_[at]), scaled = entry * scales_[columns[at]];
        largest = std::max(largest, scaled);
        sum += entry;
        scaled_sum += scaled;
      }
      largest = largest_[row] = largest == 0 ? 1 : largest * scales_[row];
      greatest_sum = std::max(greatest_sum, sum);
      greatest_scaled_sum = std::max(greatest_scaled_sum, scaled_sum * scales_[row]);
      uneven += largest > kEvenEnough || largest < 1 / kEvenEnough;
    }
    numeric::raise_to(norm, greatest_sum);
    numeric::raise_to(scaled_norm, greatest_scaled_sum);
    return uneven;
  });
  norm_ = norm;
  scaled_norm_ = scaled_norm;
  return uneven_rows;
}

template <class T>
inline std::pair<T, double> KeptMatrix<T>::minus_row_times(T entry, Index row, const T* x) const {
  const Index* const columns = rows_.columns().data();
  double rest = entry, terms = std::abs(entry);
  auto [at, end] = rows_.places(row);
  if (const Offset runs = (end - at) / kRun; runs > 0) [[unlikely]] {
    const auto [sum, sizes] = sum_of_runs(&values_[at], columns + at, x, runs);
    rest -= sum;
    terms += sizes;
    at += runs * kRun;
  }
  for (; at < end; ++at) {
    const double term = double{values_[at]} * x[columns[at]];
    rest -= term;
    terms += std::abs(term);
  }
  return {static_cast<T>(rest), terms};
}

template <class T>
void KeptMatrix<T>::subtract_product(const T* b, const T* x, T* r) const {
  chunks_.for_each([&](Range rows) {
    for (Index row = rows.begin; row < rows.end; ++row)
      r[row] = minus_row_times(b[row], row, x).first;
  });
}

template <class T>
BackwardErrors KeptMatrix<T>::residual(const T* b, const T* x, T* r) const {
  Sizes plain, scaled;
  double rowwise = 0;
  std::mutex mutex;
  const double poison = chunks_.sum([&](Range rows) {
    Sizes own_plain, own_scaled;
    double zero_if_finite = 0, worst_row = 0;
    for (Index row = rows.begin; row < rows.end; ++row) {
      const auto [rest, terms] = minus_row_times(b[row], row, x);
      const Sizes own{std::abs(rest), std::abs(x[row]), std::abs(b[row])};
      r[row] = rest;
      if (own.r > worst_row * terms) worst_row = own.r / terms;
      zero_if_finite += 0 * rest;
      own_plain.include(own);
      own_scaled.include({own.r * scales_[row], own.x / scales_[row], own.b * scales_[row]});
    }
    const std::scoped_lock lock(mutex);
    rowwise = std::max(rowwise, worst_row);
    plain.include(own_plain);
    scaled.include(own_scaled);
    return zero_if_finite;
  });
  if (poison != 0) return {HUGE_VAL, HUGE_VAL};
  return {std::max(plain.backward_error(norm_), scaled.backward_error(scaled_norm_)), rowwise};
}

template class KeptMatrix<double>;
template class KeptMatrix<float>;

}  // namespace symplan::factor
