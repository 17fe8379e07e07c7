#include "src/batch/lane_factors.hpp"

#include <atomic>
#include <cmath>

#include "numeric/buffer.hpp"
#include "src/value_faults.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan::batch {
namespace {

// Lanes and an ordinary factor sum in different orders, so near a limit they may disagree.
constexpr double kRoom = 4;
// More factors than this are out of the cache when they are next used.
constexpr std::size_t kCachedBytes = 16 << 20;

// What is worth fetching ahead for some columns: nothing if they lie far apart.
template <class T>
std::span<const T> memory_of(MatrixView<const T> view, Extent columns) {
  if (columns.empty() || view.stride() >= 2 * view.rows()) return {};
  return {&view(0, columns.begin), &view(0, columns.end - 1) + view.rows()};
}

// The pivots of one lane, in the form that SingularityTest reads.
template <class T>
struct LanePivots {
  const numeric::BatchLayout& layout;
  const T* lane;

  template <class Visit>
  void for_each_pivot(Visit visit) const {
    const T* entry = lane;
    for (const Index unknown : layout.unknowns) {
      visit(unknown, *entry, entry[layout.column_scalars()]);
      entry += layout.lanes;
    }
  }
};

}  // namespace

template <class T>
LaneFactors<T>::LaneFactors(const CholeskyPlan& plan, Offset count, const Options& options)
    : plan_(plan),
      kernels_(&numeric::best_batch_kernels<T>()),
      layout_(std::make_shared<numeric::BatchLayout>(
          symbolic::batch_layout(*plan.analysis(), lanes()))),
      singularity_(std::visit([](const auto& own) { return own.singular_threshold; }, options)),
      tests_every_factor_(pivots_by_value(options)),
      policy_{singularity_.loss_limit()},
      systems_(count) {
  // With Pivoting::safe the lanes take only definite matrices, which need no pivoting.
  const auto* const ldlt = std::get_if<LdltOptions>(&options);
  if (!ldlt || pivots_by_value(options)) {
    for (const Index unknown : layout_->unknowns)
      start_vector_.push_back(static_cast<T>(numeric::scattered(unknown)));
    return;
  }
  policy_.signs.are_free = true;
  policy_.signed_shift = static_cast<T>(ldlt->signed_shift);
  policy_.threshold = static_cast<T>(ldlt->pivot_threshold);
  policy_.replacement = static_cast<T>(ldlt->pivot_replacement);
  if (!ldlt->signs.empty())
    for (const Index unknown : layout_->unknowns) signs_.push_back(ldlt->signs[unknown]);
}

// The unknowns, and two vectors for inverse iteration.
template <class T>
Offset LaneFactors<T>::scratch_size() const {
  return symbolic::round_up(layout_->assembly_scalars + 3 * layout_->column_scalars(),
                            symbolic::kMostLanes);
}

template <class T>
void LaneFactors<T>::make_room() {
  const Offset scalars = start_of(symbolic::round_up(std::ssize(systems_), lanes()));
  if (std::ssize(kept_) == scalars) return;
  symbolic::require_memory("the batch", scalars * sizeof(T));
  kept_.resize(scalars);
}

template <class T>
Lanes LaneFactors<T>::factorize(Extent group, const Matrices<T>& matrices, T* scratch) {
  T* const home = kept_.data() + start_of(group.begin);
  const bool is_far = kept_.size() * sizeof(T) > kCachedBytes;
  const Lanes accepted = factor_group(group, matrices, nullptr, scratch, is_far ? home : nullptr);
  if (!is_far) std::copy_n(scratch, layout_->factor_scalars, home);
  return accepted;
}

template <class T>
Solved LaneFactors<T>::solve(Extent group, Lanes factored, const Vectors<T>& vectors,
                             T* scratch) const {
  const T* const cells = kept_.data() + start_of(group.begin);
  const Sizes b_sizes = read_b(group, vectors.b, unknowns_in(scratch));
  kernels_->forward(*layout_, cells, unknowns_in(scratch));
  return finish_solve(group, factored, cells, b_sizes, vectors.x, scratch);
}

template <class T>
Solved LaneFactors<T>::factorize_and_solve(Extent group, const Matrices<T>& matrices,
                                           const Vectors<T>& vectors, T* scratch) {
  const Sizes b_sizes = read_b(group, vectors.b, unknowns_in(scratch));
  const Lanes accepted = factor_group(group, matrices, &vectors, scratch, nullptr);
  return finish_solve(group, accepted, scratch, b_sizes, vectors.x, scratch);
}

template <class T>
Lanes LaneFactors<T>::factor_group(Extent group, const Matrices<T>& matrices,
                                   const Vectors<T>* vectors, T* scratch, T* far_copy) {
  numeric::PivotPolicy<T> policy = policy_;
  if (!signs_.empty()) policy.signs.expected = signs_.data();
  const Extent next{group.end, std::min(group.end + lanes(), std::ssize(systems_))};
  numeric::Wanted<T> wanted{memory_of(matrices.values, next)};
  if (vectors)
    wanted = {wanted.front(), memory_of(vectors->b, next), memory_of<T>(vectors->x, group)};
  numeric::GroupSummary<T> summary;
  kernels_->factor({*layout_,
                    policy,
                    {matrices.values, group.begin},
                    matrices.shift,
                    scratch,
                    vectors ? unknowns_in(scratch) : nullptr,
                    far_copy,
                    wanted},
                   summary);

  Lanes accepted, doubted;
  for (int lane = 0; lane < group.size(); ++lane) {
    if (!are_sound(summary, lane) ||
        !is_symmetric(matrices.values.column(group.begin + lane), summary.asymmetry[lane]))
      continue;
    accepted[lane] = true;
    System& system = systems_[group.begin + lane];
    system.greatest_entry = summary.greatest_entry[lane];
    system.changed_pivots = static_cast<Index>(summary.replaced[lane]);
    system.is_known_regular = false;
    // Like a Cholesky, a system tests its first factor in any case.
    doubted[lane] = !policy_.signs.are_free && (!system.has_succeeded || tests_every_factor_ ||
                                                may_be_singular(summary, lane));
  }
  if (doubted.none()) return accepted;

  accepted &= ~singular_among(group, doubted, kRoom, scratch, scratch);
  for (int lane = 0; lane < group.size(); ++lane)
    if (accepted[lane]) systems_[group.begin + lane].has_succeeded = true;
  return accepted;
}

template <class T>
bool LaneFactors<T>::is_symmetric(std::span<const T> values, T asymmetry) const {
  const symbolic::Analysis& analysis = *plan_.analysis();
  return (asymmetry == 0 && analysis.mirrors.lower_terms.size() == 0) ||
         find_not_symmetric(analysis.pattern, analysis.mirrors, values);
}

// Rounding can leave many epsilons of a pivot that is zero in an ordinary factor, so a pivot must
// keep a quarter of its digits.
template <class T>
bool LaneFactors<T>::are_sound(const numeric::GroupSummary<T>& summary, int lane) const {
  constexpr double kGreatestLoss = std::is_same_v<T, float> ? 0x1p17 : 0x1p39;
  const double least = summary.least_reciprocal[lane], limit = policy_.loss_limit / kRoom;
  if (!(least > 0 && std::isfinite(summary.greatest_reciprocal[lane]))) return false;
  if (policy_.replacement != 0) return true;
  const bool has_grown =
      policy_.signs.are_free && numeric::has_grown(summary.greatest_entry[lane], least, limit);
  return summary.greatest_loss[lane] < std::min(limit, kGreatestLoss) && !has_grown;
}

template <class T>
bool LaneFactors<T>::may_be_singular(const numeric::GroupSummary<T>& summary, int lane) const {
  return singularity_.doubts(
      {.against_diagonal = static_cast<T>(kRoom * summary.greatest_loss[lane]),
       .against_trace = kRoom * summary.trace[lane] * summary.greatest_reciprocal[lane]},
      layout_->size());
}

template <class T>
Lanes LaneFactors<T>::singular_among(Extent group, Lanes doubted, double least_margin,
                                     const T* cells, T* scratch) const {
  if (singularity_.noise() == 0) return {};
  numeric::ByLane<T> bounds;
  kernels_->bound_least_eigenvalues(*layout_, cells, start_vector_.data(),
                                    unknowns_in(scratch) + layout_->column_scalars(), bounds);
  for (int lane = 0; lane < group.size(); ++lane)
    if (doubted[lane] && bounds[lane] > least_margin * singularity_.noise()) {
      doubted[lane] = false;
      std::atomic_ref(systems_[group.begin + lane].is_known_regular)
          .store(true, std::memory_order_relaxed);
    }
  return doubted;
}

template <class T>
auto LaneFactors<T>::read_b(Extent group, MatrixView<const T> b, T* unknowns) const -> Sizes {
  kernels_->read_unknowns(*layout_, {b, group.begin}, unknowns);
  Sizes sizes{};
  if (!policy_.signs.are_free) kernels_->measure(*layout_, unknowns, sizes);
  return sizes;
}

template <class T>
Solved LaneFactors<T>::finish_solve(Extent group, Lanes factored, const T* cells,
                                    const Sizes& b_sizes, MatrixView<T> x, T* scratch) const {
  T* const unknowns = unknowns_in(scratch);
  Sizes x_sizes;
  kernels_->backward(*layout_, cells, unknowns, x_sizes);

  Solved solved{factored, {}};
  Lanes doubted;
  for (int lane = 0; lane < group.size(); ++lane) {
    if (!factored[lane] || !std::isfinite(x_sizes[lane])) continue;
    solved.written[lane] = true;
    const System& system = systems_[group.begin + lane];
    doubted[lane] =
        b_sizes[lane] > 0 &&
        singularity_.doubts_growth(double{x_sizes[lane]} / b_sizes[lane] * system.greatest_entry) &&
        !std::atomic_ref(system.is_known_regular).load(std::memory_order_relaxed);
  }
  if (doubted.any()) doubted = singular_among(group, doubted, 1, cells, scratch);
  solved.written &= ~doubted;

  if (solved.written.to_ulong() + 1 == 1UL << group.size()) {
    kernels_->write_unknowns(*layout_, {x, group.begin}, unknowns);
    return solved;
  }
  for (int lane = 0; lane < group.size(); ++lane) {
    if (doubted[lane])
      solved.singular[lane] = singularity_.singular(LanePivots<T>{*layout_, cells + lane});
    if (solved.written[lane])
      std::ranges::transform(layout_->unknown_places, &x(0, group.begin + lane),
                             [&](Offset place) { return unknowns[place + lane]; });
  }
  return solved;
}

// One test serves the whole group.
template <class T>
Status LaneFactors<T>::test_singularity(Offset system, T* scratch) const {
  if (policy_.signs.are_free ||
      std::atomic_ref(systems_[system].is_known_regular).load(std::memory_order_relaxed))
    return {};
  const Offset first = system - system % lanes();
  const Lanes singular = singular_among({first, std::min(first + lanes(), std::ssize(systems_))},
                                        Lanes().set(), 1, kept_lane(first), scratch);
  if (!singular[system - first]) return {};
  return singularity_.singular(LanePivots<T>{*layout_, kept_lane(system)});
}

// A logarithm is taken only when the product would leave the range.
template <class T>
double LaneFactors<T>::log_determinant(Offset system) const {
  double sum = 0, product = 1;
  LanePivots<T>{*layout_, kept_lane(system)}.for_each_pivot([&](Index, T, double reciprocal) {
    if (!std::isnormal(product * reciprocal)) sum -= std::log(std::exchange(product, 1));
    product *= std::abs(reciprocal);
  });
  return sum - std::log(product);
}

template <class T>
Inertia LaneFactors<T>::inertia(Offset system) const {
  Inertia inertia;
  LanePivots<T>{*layout_, kept_lane(system)}.for_each_pivot(
      [&](Index, T, T reciprocal) { ++(reciprocal > 0 ? inertia.positive : inertia.negative); });
  return inertia;
}

template class LaneFactors<double>;
template class LaneFactors<float>;

}  // namespace symplan::batch
