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

  /// The scratch that dependent_unknown() needs.
  static std::size_t workspace_size(const Factor<T>& factor) {
    return 2 * Offset{factor.analysis().tree.size()} + factor.workspace_size(1);
  }

  /// For a factor whose pivots all passed: an unknown whose column depends on others, or kNone.
  /// If a pivot is small, inverse iteration decides, at the cost of a solve.
  Index dependent_unknown(const Factor<T>& factor, std::span<T> workspace) const;

 private:
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();

  double threshold_;
};

extern template class SingularityTest<double>;
extern template class SingularityTest<float>;

}  // namespace symplan::numeric
