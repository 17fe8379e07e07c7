#include "numeric/singularity.hpp"

#include <sstream>

namespace symplan::numeric {
namespace {

// In units of epsilon. Rounding leaves a singular matrix with unit diagonal an eigenvalue under 1.
constexpr double kLeastEigenvalue = 8;

}  // namespace

double scattered(std::uint32_t index) {
  std::uint32_t bits = (index + 1) * 0x9E3779B1U;
  bits = (bits ^ bits >> 15) * 0x85EBCA77U;
  return bits * 0x1p-32;
}

template <class T>
SingularityTest<T>::SingularityTest(double threshold)
    : threshold_(threshold),
      noise_(threshold * kLeastEigenvalue * kEpsilon),
      loss_limit_(threshold > 0 ? static_cast<T>(1 / (threshold * kEpsilon))
                                : std::numeric_limits<T>::infinity()) {
  if (threshold >= 0) return;
  std::ostringstream message;
  message << "singular_threshold is " << threshold << ", but must be 0 or more";
  throw Error(message.str());
}

// The errors add up like a random walk.
template <class T>
SingularityTest<T> SingularityTest<T>::after(Offset changes) const {
  SingularityTest worn = *this;
  worn.noise_ = std::max(noise_, threshold_ * kEpsilon * std::sqrt(static_cast<double>(changes)));
  return worn;
}

template class SingularityTest<double>;
template class SingularityTest<float>;

}  // namespace symplan::numeric
