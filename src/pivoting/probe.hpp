// Judges a factor F against the matrix A itself, with a fixed vector that has no pattern.
#pragma once

#include "numeric/factor.hpp"
#include "src/factor/kept_matrix.hpp"

namespace symplan::pivoting {

struct Verdict {
  enum class Kind {
    regular,   // refinement converges, so A is regular and has the inertia of F
    singular,  // A has a null vector, to working precision
    unproven,  // neither could be shown
  };

  Kind kind;
  /// Whether F solved with a backward error that rounding explains.
  bool is_stable;
  /// Unless A is regular: the unknown that is largest in the nearest thing to a null vector.
  symbolic::Index column = symbolic::kNone;
  /// If it is: |x| / |b| for the probe, which is about the condition number or less.
  double growth = 0;
};

/// All sizes are those of the scaled matrix.
template <class T>
class Probe {
 public:
  static std::size_t scratch_size(const numeric::Factor<T>& factor) {
    return 3 * symbolic::Offset{factor.size()} +
           std::max(factor.workspace_size(1),
                    std::size_t{factor.size() + 2U * symbolic::kMostLanes});
  }

  Probe(const factor::KeptMatrix<T>& matrix, const numeric::Factor<T>& factor,
        std::span<T> scratch);

  struct Demands {
    double noise;     // the greatest eigenvalue that counts as zero
    bool is_wary;     // there is reason to think that A may be singular
    bool is_patient;  // slow convergence will do, even if it is the factor's fault
  };
  Verdict verdict(Demands demands);

  /// An estimate of |A - F| / |A| in the maximum norm.
  double factor_error();

  /// The size of the least column of b that is not zero.
  double least_side(MatrixView<const T> b) const;
  /// Throws if x, for a b of that size, has grown along a null vector that verdict() missed.
  void require_regular(double side, MatrixView<const T> x, double noise);

 private:
  double size_of_side(std::span<const T> b) const;
  double size_of_solution(std::span<const T> x) const;
  symbolic::Index largest_in(std::span<const T> x) const;
  bool solve(std::span<T> x) { return factor_.solve_column(r_.data(), x.data(), workspace_); }
  bool has_eigenvalue_under(double noise, std::span<const T> start);
  bool refines_to_null_vector(std::span<T> y, std::span<T> correction, double noise);

  const factor::KeptMatrix<T>& matrix_;
  const numeric::Factor<T>& factor_;
  std::span<const T> scales_;
  std::span<T> r_, first_x_, x_, workspace_;
};

extern template class Probe<double>;
extern template class Probe<float>;

}  // namespace symplan::pivoting
