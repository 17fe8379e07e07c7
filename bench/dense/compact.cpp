// Times MKL's compact form, which interleaves matrices: from and to the caller's layout, and alone.
#include <mkl_compact.h>

#include <algorithm>

#include "bench/dense/measure.hpp"
#include "bench/support/blas.hpp"

namespace symplan::bench {
namespace {

class CompactBatch {
 public:
  CompactBatch(const DenseProblem& problem, const std::string& triangle)
      : n_(problem.size()),
        triangle_(triangle == "lower" ? MKL_LOWER : MKL_UPPER),
        numbers_((problem.count() + kWidestGroup) * n_ * n_) {
    for (std::int64_t k = 0; k < problem.count(); ++k) matrices_.push_back(problem.matrix(k));
  }

  /// Converts as many matrices at a time as stay in the cache, and reuses their room.
  void convert_and_factor(int threads) {
    const int part = kWidestGroup * std::max(1, 512 / n_ / n_);
    for_each_share(threads, [&](int begin, int end) {
      for (int first = begin; first < end; first += part) {
        const int count = std::min(part, end - first);
        pack(first, count, room(begin));
        factor(count, room(begin));
        mkl_dgeunpack_compact(MKL_COL_MAJOR, n_, n_, &matrices_[first], n_, room(begin), n_,
                              format_, count);
      }
    });
  }

  void pack_all(int threads) {
    for_each_share(threads, [&](int begin, int end) { pack(begin, end - begin, room(begin)); });
  }

  void factor_all(int threads) {
    for_each_share(threads, [&](int begin, int end) { factor(end - begin, room(begin)); });
  }

 private:
  static constexpr int kWidestGroup = 8;

  template <class Work>
  void for_each_share(int threads, const Work& work) {
    const int count = static_cast<int>(matrices_.size());
    const int share = (count / kWidestGroup + threads) / threads * kWidestGroup;
#pragma omp parallel for num_threads(threads)
    for (int begin = 0; begin < count; begin += share) work(begin, std::min(begin + share, count));
  }

  double* room(std::int64_t first) { return numbers_.data() + first * n_ * n_; }

  void pack(int first, int count, double* compact) {
    mkl_dgepack_compact(MKL_COL_MAJOR, n_, n_, &matrices_[first], n_, compact, n_, format_, count);
  }

  void factor(int count, double* compact) const {
    MKL_INT info = 0;
    mkl_dpotrf_compact(MKL_COL_MAJOR, triangle_, n_, compact, n_, &info, format_, count);
  }

  int n_;
  MKL_UPLO triangle_;
  MKL_COMPACT_PACK format_ = mkl_get_format_compact();
  AlignedNumbers numbers_;
  std::vector<double*> matrices_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, kTriangles, [](const Trial& trial) {
    start_blas(for_blas(trial));
    DenseProblem problem(trial);
    for (const std::string& triangle : trial.settings) {
      const std::string name = "MKL compact " + triangle;
      CompactBatch batch(problem, triangle);
      problem.measure(name, triangle, [&] { batch.convert_and_factor(trial.threads); });
      problem.reset();
      const double alone = fastest(
          trial.effort("batch"), [&] { batch.factor_all(trial.threads); },
          [&] { batch.pack_all(trial.threads); });
      trial.report(name, "batch, compact", alone);
    }
  });
}
