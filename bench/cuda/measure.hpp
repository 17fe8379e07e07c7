// The measurements that every contender on the GPU goes through. A time is the host's wall clock
// until the device is idle, with the data already there, and is reported once its answer is right.
#pragma once

#include <functional>
#include <string>

#include <symplan/cuda/memory.hpp>

#include "bench/stencil/problem.hpp"
#include "bench/support/trial.hpp"

namespace symplan::bench {

inline constexpr int kBatchCount = 1024;

/// It must return with the device idle.
using Work = std::function<void()>;

/// Copies of a lower triangle, with a b and an x for each.
class DeviceSystems {
 public:
  DeviceSystems(const Trial& trial, Shape shape, int count);

  /// A triangle has nothing to refactor.
  void time(const std::string& contender, const Work& refactor, const Work& solve);

  Matrix lower;
  cuda::DeviceArray<double> values, b, x;

 private:
  const Trial& trial_;
  Shape shape_;
};

/// A 2-D grid of doubles with no source.
struct DeviceGrid {
  explicit DeviceGrid(const Trial& trial);

  /// Reports the checksum of u after the first call, and then the time of one step.
  void time(const std::string& contender, const Work& take_steps);

  const Trial& trial;
  GridProblem problem;
  cuda::DeviceArray<double> u;
};

}  // namespace symplan::bench
