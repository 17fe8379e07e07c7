// The host's verdicts on the device's factors. The device only screens them, and the host looks
// closer at those in doubt.
#pragma once

#include <optional>
#include <vector>

#include "numeric/singularity.hpp"
#include "src/cuda/pivots.hpp"

namespace symplan::cuda {

/// Refers to the arguments of its constructor.
template <class T>
class Judge {
 public:
  Judge(const CholeskyPlan& plan, const std::optional<PivotRules>& rules,
        const numeric::SingularityTest<T>& singularity, const Queue& queue,
        const numeric::cuda::Factor<T>& factor, Index count);

  /// On a system that was just factored from these values, which are on the device.
  Status verdict(Index system, MatrixView<const T> values);

  /// Throws if a system that has passed turns out to be singular.
  void require_regular(Index system);
  /// Throws if a solution overflowed, or if its size shows the system to be singular.
  void check_solution(Index system, double largest_b, double largest_x);

  Index changed_pivots(Index system) const { return systems_[system].changed_pivots; }
  /// They last until the next call.
  const Pivots<T>& pivots_of(Index system) { return pivots_.of(system); }

 private:
  using Findings = numeric::cuda::Findings<T>;

  struct System {
    bool has_succeeded = false;
    bool is_known_regular = false;  // by inverse iteration on the present factor
    T greatest_entry = 0;
    Index changed_pivots = 0;
  };

  /// One system's values. They last until the next call.
  std::span<const T> on_host(MatrixView<const T> values);
  Status definite_verdict(Index system, const Findings& findings);
  Status quasi_definite_verdict(Index system, const Findings& findings, MatrixView<const T> values);
  Status test_singularity(Index system);

  const CholeskyPlan& plan_;
  const std::optional<PivotRules>& rules_;
  const numeric::SingularityTest<T>& singularity_;
  const Queue& queue_;
  const numeric::cuda::Factor<T>& factor_;
  Pivots<T> pivots_;
  std::vector<System> systems_;
  std::vector<T> test_workspace_, host_values_;
};

extern template class Judge<double>;
extern template class Judge<float>;

}  // namespace symplan::cuda
