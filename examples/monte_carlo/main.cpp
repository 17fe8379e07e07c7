// Correlated Monte Carlo samples: if C = L L^T and z is standard normal, L z has covariance C.
// Draws the returns of some assets, and then again after a market-wide risk v v^T has been added.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

#include <symplan/dense_cholesky.hpp>

namespace {

using symplan::MatrixView;

constexpr int kAssets = 12;
constexpr int kSamples = 50000;

// The largest error in the samples' covariance, in standard errors. Uses only lower triangles.
double sampling_error(MatrixView<const double> factor, MatrixView<const double> covariance) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<double> sums(kAssets * kAssets), sample(kAssets);
  for (int count = 0; count < kSamples; ++count) {
    std::fill(sample.begin(), sample.end(), 0);
    for (int j = 0; j < kAssets; ++j) {
      const double z = normal(random);
      for (int i = j; i < kAssets; ++i) sample[i] += factor(i, j) * z;
    }
    for (int j = 0; j < kAssets; ++j)
      for (int i = j; i < kAssets; ++i) sums[i + j * kAssets] += sample[i] * sample[j];
  }

  double largest = 0;
  for (int j = 0; j < kAssets; ++j)
    for (int i = j; i < kAssets; ++i) {
      const double exact = covariance(i, j);
      const double variance = (covariance(i, i) * covariance(j, j) + exact * exact) / kSamples;
      const double error = sums[i + j * kAssets] / kSamples - exact;
      largest = std::max(largest, std::abs(error) / std::sqrt(variance));
    }
  return largest;
}

bool check(const char* model, symplan::Status status, MatrixView<const double> factor,
           MatrixView<const double> covariance) {
  if (!status) {
    std::cerr << model << ": " << status.message() << '\n';
    return false;
  }
  const double error = sampling_error(factor, covariance);
  std::cout << model << ": the covariance is within " << error << " standard errors\n";
  return error < 5;
}

}  // namespace

int main() {
  // Volatilities rise from 10%, and neighbours are the most correlated.
  std::vector<double> entries(kAssets * kAssets);
  const MatrixView<double> covariance(entries.data(), kAssets, kAssets);
  for (int j = 0; j < kAssets; ++j)
    for (int i = j; i < kAssets; ++i)
      covariance(i, j) = (0.1 + 0.02 * i) * (0.1 + 0.02 * j) * std::pow(0.8, i - j);

  std::vector<double> copy = entries;
  const MatrixView<double> factor(copy.data(), kAssets, kAssets);
  symplan::DenseCholesky<double> cholesky(kAssets, {.triangle = symplan::Triangle::lower});
  if (!check("sectors", cholesky.factorize(factor), factor, covariance)) return 1;

  const std::vector<double> market(kAssets, 0.15);
  for (int j = 0; j < kAssets; ++j)
    for (int i = j; i < kAssets; ++i) covariance(i, j) += market[i] * market[j];
  const symplan::Status updated = cholesky.update(factor, {market.data(), kAssets, 1});
  return check("sectors and market", updated, factor, covariance) ? 0 : 1;
}
