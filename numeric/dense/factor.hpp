// A dense matrix's numbers while they are worked on. The caller's array is written only by store().
#pragma once

#include <optional>
#include <vector>

#include <symplan/matrix_view.hpp>

#include "numeric/buffer.hpp"
#include "numeric/dense/kernels.hpp"
#include "numeric/kernels.hpp"
#include "numeric/runner.hpp"
#include "numeric/singularity.hpp"
#include "numeric/updates/kernels.hpp"

namespace symplan::numeric {

/// What the tests for a singular matrix must remember of the changes since a factorization.
template <class T>
struct DenseHistory {
  Offset vectors = 0;
  /// The most that each a_jj has been, since rounding errors are relative to that.
  std::vector<T> greatest;

  void clear(Index size) {
    vectors = 0;
    greatest.assign(size, 0);
  }
};

/// Checks no sizes. A fault names a pivot, even if its cause is an entry that is not finite.
template <class T>
class DenseFactor {
 public:
  DenseFactor(const symbolic::DensePlan& plan, const SingularityTest<T>& test,
              Runner runner = &run);

  Status factorize(const Lower<const T>& a, int threads);
  void load(const Lower<const T>& factor);
  /// A fault leaves the history as it was.
  Status change(Change change, MatrixView<const T> w, DenseHistory<T>& history);
  /// Writes the Cholesky factor L sqrt(D).
  void store(const Lower<T>& factor, int threads) const;

  /// By inverse iteration.
  Status test_singularity(const SingularityTest<T>& test);

  // What a SingularityTest reads.
  Index size() const { return front_.plan.size; }
  template <class Visit>
  void for_each_pivot(Visit visit) const {
    for (Index j = 0; j < size(); ++j) visit(j, front_.diagonal[j], front_.reciprocals[j]);
  }
  bool solve_column(const T* b, T* x, std::span<T> workspace) const;

 private:
  void factor_tiles(const Lower<const T>& a, int threads);
  std::optional<double> rotate(Change change, MatrixView<const T> w);
  Status overflow_fault(Change change, MatrixView<const T> w) const;
  PivotSummary<T> summarize(Range pivots) const;
  Status first_unsound_pivot() const;
  Status judge(const SingularityTest<T>& test, double share);

  const DenseKernels<T>& kernels_;
  const Kernels<T>& sparse_kernels_;
  const UpdateKernels<T>& update_kernels_;
  SingularityTest<T> test_;
  Runner runner_;
  Offset padded_size_;
  Buffer<T> numbers_;
  DenseFront<T> front_;
  std::span<T> vectors_;  // kVectorsPerPass columns of scratch
  std::vector<std::byte> runner_scratch_;
};

extern template class DenseFactor<double>;
extern template class DenseFactor<float>;

}  // namespace symplan::numeric
