#include "bench/dense/measure.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace symplan::bench {
namespace {

constexpr int kCacheLine = 64;
constexpr int kBatch = 10000;
constexpr int kLargestSmall = 256;
constexpr double kLargestError = 1e-13;

int size_of(const std::string& input) {
  const bool is_known = input.starts_with("dense:") || input.starts_with("batch:");
  const int size = is_known ? std::stoi(input.substr(input.find(':') + 1)) : 0;
  if (size < 1) throw std::runtime_error("an input is dense:N or batch:N, with N from 1");
  return size;
}

}  // namespace

Trial for_blas(Trial trial) {
  if (trial.input.starts_with("batch:")) trial.threads = 1;
  return trial;
}

AlignedNumbers::AlignedNumbers(std::size_t count) : room_(count + kCacheLine) {
  void* start = room_.data();
  std::size_t bytes = room_.size() * sizeof(double);
  data_ = static_cast<double*>(std::align(kCacheLine, count * sizeof(double), start, bytes));
}

DenseProblem::DenseProblem(const Trial& trial)
    : trial_(trial),
      is_batch_(trial.input.starts_with("batch:")),
      size_(size_of(trial.input)),
      count_(is_batch_ ? kBatch : std::clamp(16384 / size_ / size_, 1, 256)),
      numbers_(count_ * size_ * size_),
      originals_(random_vector(count_ * size_ * size_)) {
  const std::int64_t n = size_;
  for (std::int64_t k = 0; k < count_; ++k) {
    double* const a = &originals_[k * n * n];
    for (std::int64_t j = 0; j < n; ++j) {
      a[j + j * n] += 2 + 2 * std::sqrt(n);
      for (std::int64_t i = 0; i < j; ++i) a[i + j * n] = a[j + i * n];
    }
  }
}

void DenseProblem::reset() { std::ranges::copy(originals_, numbers_.data()); }

double DenseProblem::measure(const std::string& contender, const std::string& triangle,
                             const std::function<void()>& factor_all) {
  const std::string phase = is_batch_ ? "batch" : size_ <= kLargestSmall ? "small" : "large";
  const double all = fastest(trial_.effort(phase), factor_all, [&] { reset(); });
  const double seconds = is_batch_ ? all : all / count_;
  trial_.report(contender, "relative error", checked_error(triangle == "upper"));
  trial_.report(contender, phase, seconds);
  return seconds;
}

// The largest entry of A v - L L^T v, over the largest of |A| |v|.
double DenseProblem::checked_error(bool is_upper) const {
  const std::int64_t n = size_;
  const std::vector<double> v = random_vector(n);
  double worst = 0;
  for (std::int64_t k = 0; k < count_; ++k) {
    const auto for_each_entry = [&](auto visit) {
      for (std::int64_t j = 0; j < n; ++j)
        for (std::int64_t i = is_upper ? 0 : j; i < (is_upper ? j + 1 : n); ++i)
          visit(std::max(i, j), std::min(i, j), matrix(k)[i + j * n]);
    };
    std::vector<double> half(n), product(n);
    for_each_entry([&](auto i, auto j, double entry) { half[j] += entry * v[i]; });
    for_each_entry([&](auto i, auto j, double entry) { product[i] += entry * half[j]; });
    double error = 0, scale = 0;
    for (std::int64_t j = 0; j < n; ++j) {
      const double* const column = &originals_[(k * n + j) * n];
      double magnitude = 0;
      for (std::int64_t i = 0; i < n; ++i) {
        product[j] -= column[i] * v[i];
        magnitude += std::abs(column[i] * v[i]);
      }
      error = std::isnan(product[j]) ? HUGE_VAL : std::max(error, std::abs(product[j]));
      scale = std::max(scale, magnitude);
    }
    worst = std::max(worst, error / scale);
  }
  if (worst > kLargestError) throw std::runtime_error("a factor is wrong");
  return worst;
}

}  // namespace symplan::bench
