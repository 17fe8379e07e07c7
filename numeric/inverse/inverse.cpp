#include "numeric/inverse/inverse.hpp"

#include "symbolic/memory_limit.hpp"

#include <atomic>

namespace symplan::numeric {

template <class T>
Inverse<T>::Inverse(const Factor<T>& factor, const InverseKernels<T>& kernels, Runner runner)
    : kernels_(kernels),
      runner_(runner),
      program_(symbolic::build_inverse_program(factor.analysis().structure)),
      maps_(symbolic::build_inverse_maps(factor.analysis().structure, factor.layout(),
                                         factor.blocks())),
      runner_scratch_(runner_scratch_bytes(program_.schedule)) {
  symbolic::require_memory("the inverse", factor.cells().size_bytes());
  cells_ = Buffer<T>(factor.cells().size());
}

template <class T>
bool Inverse<T>::compute(const Factor<T>& factor) {
  const int workers = workers_for(program_.schedule, factor.threads());
  const Offset scratch_size = InverseScratch(maps_).size;
  scratch_.ensure(workers * scratch_size);
  const symbolic::ColumnBlocks& blocks = factor.blocks();

  std::atomic<bool> is_finite = true;
  const auto run_step = [&](Index task, int worker) {
    const InverseContext<T> context{factor.analysis().structure,
                                    factor.layout(),
                                    blocks,
                                    maps_,
                                    factor.choices(),
                                    factor.cells().data(),
                                    cells_.data(),
                                    scratch_.data() + worker * scratch_size};
    if (!kernels_.run_step(context, program_.steps[task])) is_finite = false;
  };
  runner_({program_.schedule, workers, runner_scratch_, run_step});
  return is_finite;
}

template class Inverse<double>;
template class Inverse<float>;

}  // namespace symplan::numeric
