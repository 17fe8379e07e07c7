// A factor with pivoting, the matrix that it was judged against, and the search for a better one.
#pragma once

#include "src/pivoting/attempt.hpp"
#include "src/pivoting/probe.hpp"

namespace symplan::pivoting {

/// After a success, refinement with the factor converges, and D has the matrix's inertia. The plan
/// and the scales that were found for one matrix are the first to be tried for the next.
template <class T>
class ProvenFactor {
 public:
  ProvenFactor(std::shared_ptr<const symbolic::Analysis> plan, const LdltOptions& options);
  ProvenFactor(const ProvenFactor& other);
  ProvenFactor& operator=(const ProvenFactor&) = delete;

  Status factorize(std::span<const T> values, T shift);

  /// Whether L D L^T is the matrix itself, to working precision. Calls must not overlap.
  bool is_accurate() const;
  /// Makes it so, or throws.
  void make_accurate();

  const factor::KeptMatrix<T>& matrix() const { return matrix_; }
  const Attempt<T>& attempt() const { return attempt_; }
  /// The greatest eigenvalue of the scaled matrix that counts as zero.
  double noise() const { return noise_; }
  /// Grows whenever a matrix needs another plan or other scales than the last one.
  std::int64_t searches() const { return searches_; }

 private:
  // These factor the matrix, perhaps several times, and leave the verdict on the last factor.
  Status factorize_with_pivoting(const factor::Progress* progress);
  Status search();
  void refactor_in_pairs(Matching<T> matching);
  void refactor_in_pairs_if_better(double allowed_growth);
  Status delay_until_proven(Remedies<T> remedies);

  // These factor it, and leave the verdict as it was.
  void refactor(Recipe recipe);
  void delay_until_accurate();

  // These change the scales, so the factor must be made again.
  void scale_afresh();
  Matching<T> match_afresh();

  // These judge the factor. prove() renews the verdict, and returns whether it is `regular`.
  bool prove(bool is_patient = false);
  Probe<T> probe() const;
  bool has_doubtful_scales() const;
  double factor_error() const;

  std::shared_ptr<const symbolic::Analysis> plan_;  // the caller's
  LdltOptions options_;
  double noise_;
  factor::KeptMatrix<T> matrix_;
  Array<T> values_;
  T shift_ = 0;
  Attempt<T> attempt_;
  Verdict verdict_{};
  mutable numeric::Buffer<T> scratch_;

  // What earlier searches have reached, and so what later ones need not try to beat.
  std::optional<double> matched_growth_;
  double error_reached_ = 0;
  std::int64_t searches_ = 0;
};

[[noreturn]] void throw_inaccurate(const char* what, double error);

extern template class ProvenFactor<double>;
extern template class ProvenFactor<float>;

}  // namespace symplan::pivoting
