// The systems of a batch that are factored in the lanes of vectors, a group at a time.
#pragma once

#include <bitset>

#include "numeric/batch/kernels.hpp"
#include "numeric/singularity.hpp"
#include "src/batch/ordinary_factor.hpp"

namespace symplan::batch {

using symbolic::Extent;
using symbolic::Index;
using symbolic::Offset;

using Lanes = std::bitset<symbolic::kMostLanes>;

template <class T>
struct Matrices {
  MatrixView<const T> values;
  T shift;
};

template <class T>
struct Vectors {
  MatrixView<const T> b;
  MatrixView<T> x;
};

/// What a solve made of the lanes that have a factor.
struct Solved {
  Lanes factored, written;
  /// For a lane that was not written. If its matrix is not singular, then its x is not finite.
  numeric::ByLane<Status> singular = {};
};

/// Accepts only systems that an ordinary factor would accept with room to spare, and leaves the
/// verdict on the others to one. A group is the systems from a multiple of lanes() on.
template <class T>
class LaneFactors {
 public:
  LaneFactors(const CholeskyPlan& plan, Offset count, const Options& options);

  int lanes() const { return kernels_->lanes; }
  /// What one worker needs.
  Offset scratch_size() const;

  /// Must come before factorize().
  void make_room();
  /// Returns the lanes that are accepted.
  Lanes factorize(Extent group, const Matrices<T>& matrices, T* scratch);
  Solved solve(Extent group, Lanes factored, const Vectors<T>& vectors, T* scratch) const;
  /// Keeps no factor.
  Solved factorize_and_solve(Extent group, const Matrices<T>& matrices, const Vectors<T>& vectors,
                             T* scratch);

  Index changed_pivots(Offset system) const { return systems_[system].changed_pivots; }
  /// These need a factor that was kept.
  Status test_singularity(Offset system, T* scratch) const;
  double log_determinant(Offset system) const;
  Inertia inertia(Offset system) const;

 private:
  using Sizes = numeric::ByLane<T>;

  struct System {
    T greatest_entry = 0;
    Index changed_pivots = 0;
    bool has_succeeded = false;
    mutable bool is_known_regular = false;  // by inverse iteration on the present factor
  };

  Lanes factor_group(Extent group, const Matrices<T>& matrices, const Vectors<T>* vectors,
                     T* scratch, T* far_copy);
  bool is_symmetric(std::span<const T> values, T asymmetry) const;
  bool are_sound(const numeric::GroupSummary<T>& summary, int lane) const;
  bool may_be_singular(const numeric::GroupSummary<T>& summary, int lane) const;
  Lanes singular_among(Extent group, Lanes doubted, double least_margin, const T* cells,
                       T* scratch) const;
  Sizes read_b(Extent group, MatrixView<const T> b, T* unknowns) const;
  Solved finish_solve(Extent group, Lanes factored, const T* cells, const Sizes& b_sizes,
                      MatrixView<T> x, T* scratch) const;

  T* unknowns_in(T* scratch) const { return scratch + layout_->assembly_scalars; }
  Offset start_of(Offset system) const { return system / lanes() * layout_->factor_scalars; }
  const T* kept_lane(Offset system) const {
    return kept_.data() + start_of(system) + system % lanes();
  }

  CholeskyPlan plan_;
  const numeric::BatchKernels<T>* kernels_;
  std::shared_ptr<const numeric::BatchLayout> layout_;  // shared by copies
  numeric::SingularityTest<T> singularity_;
  bool tests_every_factor_;
  numeric::PivotPolicy<T> policy_;           // without its signs, to which a copy must not point
  symbolic::Array<T> signs_, start_vector_;  // by pivot
  symbolic::Array<System> systems_;
  symbolic::Array<T> kept_;
};

extern template class LaneFactors<double>;
extern template class LaneFactors<float>;

}  // namespace symplan::batch
