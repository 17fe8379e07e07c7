#include "src/pivoting/central_scales.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <symplan/iterative.hpp>

namespace symplan::pivoting {
namespace {

using symbolic::Array;
using symbolic::Index;
using symbolic::Offset;

// The ratio of two scales may change this much before it is doubted.
constexpr double kWidestDrift = 0x1p16;
// In octaves. A scaled entry that is further under 1 is an outlier, and counts for ever less.
constexpr double kUsualSpread = 4;
constexpr int kFits = 3;
constexpr int kStepsOfFit = 25;
// Settles the scales that the entries leave open, as in [0 B; B^T 0].
constexpr double kStiffness = 1e-6;

// Least squares for log |a_ij| + u_i + u_j = 0, over the nonzeros.
class LogFit {
 public:
  template <class T>
  explicit LogFit(const factor::KeptMatrix<T>& matrix) : rows_(matrix.rows()) {
    for (const T scale : matrix.scales()) u_.push_back(std::log2(scale));
    for (const T value : matrix.values()) {
      logs_.push_back(value == 0 ? 0 : static_cast<float>(std::log2(std::abs(value))));
      weights_.push_back(value == 0 ? 0 : 1);
    }
  }

  std::span<const double> log_scales() const { return u_; }

  void fit() {
    Array<double> gradient(u_.size()), totals(u_.size(), kStiffness), step(u_.size());
    for_each_entry([&](Index i, Index j, Offset at) {
      gradient[i] += weights_[at] * (logs_[at] + u_[i] + u_[j]);
      totals[i] += weights_[at];
    });
    const auto multiply = [&](std::span<const double> x, std::span<double> y) {
      std::ranges::transform(x, totals, y.begin(), std::multiplies());
      for_each_entry([&](Index i, Index j, Offset at) { y[i] += weights_[at] * x[j]; });
    };
    const auto precondition = [&](std::span<const double> r, std::span<double> z) {
      std::ranges::transform(r, totals, z.begin(), std::divides());
    };
    // A rough fit will do.
    (void)conjugate_gradients(multiply, precondition, gradient, step,
                              {.threads = 1, .tolerance = 1e-3, .max_iterations = kStepsOfFit});
    std::ranges::transform(u_, step, u_.begin(), std::minus());
  }

  void discount_outliers() {
    for_each_entry([&](Index i, Index j, Offset at) {
      const double excess = std::max(1.0, -(logs_[at] + (u_[i] + u_[j])) / kUsualSpread);
      if (weights_[at] != 0) weights_[at] = static_cast<float>(1 / (excess * excess));
    });
  }

 private:
  template <class Visit>
  void for_each_entry(Visit visit) const {
    for (Index row = 0; row < rows_.size(); ++row)
      for (auto [at, end] = rows_.places(row); at < end; ++at) visit(row, rows_.columns()[at], at);
  }

  const symbolic::SortedRows& rows_;
  Array<float> logs_, weights_;  // by place
  Array<double> u_;
};

}  // namespace

template <class T>
bool has_drifted(const factor::KeptMatrix<T>& matrix) {
  const std::span<const T> first = matrix.first_scales(), present = matrix.scales();
  double least = HUGE_VAL, greatest = 0;
  for (std::size_t i = 0; i < present.size(); ++i) {
    const double drift = first.empty() ? present[i] : double{present[i]} / first[i];
    least = std::min(least, drift);
    greatest = std::max(greatest, drift);
  }
  return greatest > kWidestDrift * least;
}

template <class T>
Array<T> central_scales(const factor::KeptMatrix<T>& matrix) {
  if (!std::ranges::all_of(matrix.scales(), [](T scale) { return std::isnormal(scale); }))
    return {};
  LogFit fit(matrix);
  for (int round = 0; round < kFits; ++round) {
    if (round > 0) fit.discount_outliers();
    fit.fit();
  }
  return scales_from_logs<T>(fit.log_scales());
}

template <class T>
Array<T> scales_from_logs(std::span<const double> logs) {
  constexpr double kWidest = 0.75 * std::numeric_limits<T>::max_exponent;
  Array<T> scales;
  for (const double log : logs) {
    if (!(std::abs(log) <= kWidest)) return {};
    scales.push_back(static_cast<T>(std::exp2(log)));
  }
  return scales;
}

#define SYMPLAN_INSTANTIATE(T)                                    \
  template bool has_drifted(const factor::KeptMatrix<T>&);        \
  template Array<T> central_scales(const factor::KeptMatrix<T>&); \
  template Array<T> scales_from_logs(std::span<const double>);

SYMPLAN_INSTANTIATE(double)
SYMPLAN_INSTANTIATE(float)
#undef SYMPLAN_INSTANTIATE

}  // namespace symplan::pivoting
