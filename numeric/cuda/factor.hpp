// The numbers of one or many matrices that share a plan, on the device.
#pragma once

#include <optional>
#include <span>

#include "numeric/cuda/front_kernels.hpp"
#include "numeric/cuda/survey_kernels.hpp"
#include "numeric/cuda/tape_kernels.hpp"

namespace symplan::numeric::cuda {

/// Checks no sizes and no call order. Views are of device memory.
template <class T>
class Factor {
 public:
  /// Without rules, all pivots must be positive.
  Factor(const Queue& queue, const symbolic::Analysis& analysis, Index count,
         const std::optional<PivotRules>& rules);

  /// What the constructor allocates on the device, at most. It needs no device.
  static std::size_t bytes_for(const symbolic::Analysis& analysis, Index count);

  /// The most columns that solve() takes.
  Index pass_width() const { return systems().count == 1 ? kColumnsPerPass : systems().count; }

  /// Waits for the result.
  void factorize(MatrixView<const T> values, T shift);
  Findings<T> findings(Index system) const;
  /// Copies a_jj and 1 / d_j, by unknown, to the host.
  void read_pivots(Index system, std::span<T> diagonal, std::span<T> reciprocals) const;

  /// Does not wait.
  void solve(const RightHandSides<T>& sides) const;

 private:
  struct Layouts;

  /// The kernels' arguments, but for what changes from launch to launch.
  struct Addresses {
    void lay_out(Arena& arena, const Layouts& layouts, Index count, const PivotRules& rules);

    MatrixSurvey<T> survey{};
    TapeWork<T> tape_factor{}, tape_solve{};
    FrontWork<T> fronts{};
    FrontSolve<T> forward{}, backward{};
  };

  const Systems<T>& systems() const { return at_.survey.systems; }
  void record(const symbolic::cuda::FrontLayout& layout);
  void record_branch(const symbolic::cuda::FrontLayout& layout, FrontWork<T> work);

  Queue queue_;
  Addresses at_;
  Memory memory_{nullptr, nullptr};
  std::optional<Mailbox<Findings<T>>> findings_;
  std::optional<Graph> graph_;  // absent for a tape
};

extern template class Factor<double>;
extern template class Factor<float>;

}  // namespace symplan::numeric::cuda
