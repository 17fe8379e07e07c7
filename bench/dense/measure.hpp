// The matrices that every dense contender factors in place, their timing and their check.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bench/support/trial.hpp"

namespace symplan::bench {

inline const std::vector<std::string> kTriangles = {"lower", "upper"};

/// In a batch, the loop has the threads and the BLAS has one.
Trial for_blas(Trial trial);

/// Zeros that begin on a cache line.
class AlignedNumbers {
 public:
  explicit AlignedNumbers(std::size_t count);
  AlignedNumbers(const AlignedNumbers&) = delete;
  AlignedNumbers& operator=(const AlignedNumbers&) = delete;

  double* data() const { return data_; }

 private:
  std::vector<double> room_;
  double* data_;
};

/// Positive definite matrices side by side, with both triangles filled in. batch:N has 10,000.
/// dense:N has enough to dwarf the clock's own cost, and they are factored one call at a time.
class DenseProblem {
 public:
  explicit DenseProblem(const Trial& trial);

  bool is_batch() const { return is_batch_; }
  int size() const { return size_; }
  std::int64_t count() const { return count_; }
  double* matrix(std::int64_t k) const { return numbers_.data() + k * size_ * size_; }

  void reset();

  /// Times `factor_all`, checks the factors in that triangle, and reports the time of one call,
  /// which it also returns.
  double measure(const std::string& contender, const std::string& triangle,
                 const std::function<void()>& factor_all);

 private:
  double checked_error(bool is_upper) const;

  const Trial& trial_;
  bool is_batch_;
  int size_;
  std::int64_t count_;
  AlignedNumbers numbers_;
  std::vector<double> originals_;
};

}  // namespace symplan::bench
