// Rank-k changes of a sparse factor, along the tree paths from the vectors' first rows.
#pragma once

#include <array>
#include <vector>

#include "numeric/factor.hpp"
#include "numeric/updates/kernels.hpp"
#include "numeric/updates/probes.hpp"
#include "symbolic/updates/exact_pattern.hpp"

namespace symplan::numeric {

/// What the tests for a singular matrix must remember of the changes since a factorization.
///
/// Rounding errors are relative to the most that a_jj has been, so that is what the factor holds.
template <class T>
struct ChangeHistory {
  Offset vectors = 0;
  /// How far each a_jj is below its most, by column; empty while there has been no change.
  symbolic::Array<T> removed;
  /// Epsilon squared times the least a_jj. So small a change moves no pivot of a regular matrix.
  T negligible = 0;
  /// The factor by which the least eigenvalue may yet fall before it must be estimated again.
  double slack = 0;
  /// An update has overflowed on a factor that was singular without having been found out.
  bool is_lost = false;

  void clear() {
    vectors = 0;
    removed.clear();
    slack = 0;
    is_lost = false;
  }
};

template <class T>
class Updater {
 public:
  explicit Updater(Factor<T>& factor);

  /// W is given entry by entry, in any order, with its rows in the caller's numbering.
  void clear_vectors() { entries_.clear(); }
  void add_entry(Index unknown, Index vector, T value) {
    entries_.push_back({vector, pattern_.column_of(unknown), value});
  }

  /// On a fault, the factor and its history keep their bits, unless the history is then `is_lost`.
  Status apply(Change change, const SingularityTest<T>& fresh_test, ChangeHistory<T>& history);

 private:
  struct Entry {
    Index vector, row;
    T value;
  };
  struct Term {
    Index vector, row;
    T value;
    Offset diagonal = 0, reciprocal = 0;  // the cells of its row's pivot
    T old_entry = 0, old_removed = 0;
  };

  /// The least eigenvalue of the scaled matrix is multiplied by at least `share`, and its inverse
  /// grows by at most `rise`.
  struct Effect {
    Offset vectors = 0;
    double share = 1, rise = 0;
    bool is_finite = true;
  };

  void collect_terms();
  Status find_fill() const;

  void begin_history(ChangeHistory<T>& history);
  bool cannot_fail(Change change, const SingularityTest<T>& test) const;
  Effect rotate(Change change, Journal<T>* journal, T negligible);
  void start(Walker<T>& walker, std::span<const Term> vector, Change change) const;

  double change_diagonal(Change change, symbolic::Array<T>& removed);
  void restore_diagonal(symbolic::Array<T>& removed);
  Status judge(Change change, const SingularityTest<T>& test, const Effect& effect,
               const symbolic::Array<T>& removed, double& slack);
  Status judge_pivots(const SingularityTest<T>& test, T& greatest_loss) const;
  Status find_cancellation(const SingularityTest<T>& test, const symbolic::Array<T>& removed) const;

  Status overflow_fault(Change change) const;
  Status fault(StatusCode code, Index row, Index column) const;

  Factor<T>& factor_;
  T* cells_;
  const UpdateKernels<T>& kernels_;
  const symbolic::ColumnBlocks& blocks_;
  symbolic::ExactPattern pattern_;
  Journal<T> journal_;
  Probes<T> probes_;
  Buffer<T> rows_;
  Buffer<T> test_workspace_;
  std::array<Walker<T>, kVectorsPerPass> walkers_;
  std::vector<Entry> entries_;
  std::vector<Term> terms_;
};

extern template class Updater<double>;
extern template class Updater<float>;

}  // namespace symplan::numeric
