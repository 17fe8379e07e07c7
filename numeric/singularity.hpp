// Tells a singular matrix from one that is only ill-conditioned, which pivots alone cannot.
#pragma once

#include <limits>

#include "numeric/factor.hpp"

namespace symplan::numeric {

template <class T>
class SingularityTest {
 public:
  /// `threshold` scales both tests; 0 turns them off.
  explicit SingularityTest(double threshold) : threshold_(threshold) {}

  /// A pivot fails at once if a_jj / d_j reaches this.
  T loss_limit() const {
    return threshold_ > 0 ? static_cast<T>(1 / (threshold_ * kEpsilon))
                          : std::numeric_limits<T>::infinity();
  }

  /// Whether the pivots of a factor, which all passed, call for dependent_unknown().
  bool doubts(const Factor<T>& factor) const;
  /// The same for a solve. Some singular matrices have no small pivot, but then x gives them away.
  bool doubts(SolveOutcome outcome) const { return threshold_ * outcome.growth > kDoubtfulGrowth; }

  /// An unknown whose column depends on others, or kNone. It costs a solve.
  Index dependent_unknown(const Factor<T>& factor, std::span<T> workspace) const;

  static std::size_t workspace_size(const Factor<T>& factor) {
    return 2 * Offset{factor.analysis().tree.size()} + factor.workspace_size(1);
  }

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
  // A singular matrix makes x grow by about 1 / epsilon, less what b lacks of the null vector.
  static constexpr double kDoubtfulGrowth = 1e-5 / kEpsilon;

  double threshold_;
};

extern template class SingularityTest<double>;
extern template class SingularityTest<float>;

}  // namespace symplan::numeric
