// factorize() climbs these steps until the probe proves a factor. Each one factors again.
//   0. No pivoting, if first_recipe() says so and no matrix has needed pivoting yet.
//   1. The plan and the scales that served last, with small pivots raised.
//   2. The same with none raised, if L has not grown. This step and the later ones are search().
//   3. The scales of a matching, and a plan in which weak unknowns wait for a partner.
//   4. Ever more pivots delayed.
//   5. Step 4 again, in the scales of plain equilibration.
// A proven factor may yet be perturbed or inaccurate. make_accurate() takes steps 3 and 4 then.
#include "src/pivoting/proven_factor.hpp"

#include <cmath>
#include <limits>
#include <sstream>

#include <symplan/status_error.hpp>

#include "src/pivoting/central_scales.hpp"
#include "src/pivoting/pairing.hpp"

namespace symplan::pivoting {
namespace {

using Kind = Verdict::Kind;

// The most |A - L D L^T| / |A| that a search for an accurate factor may leave.
template <class T>
constexpr double kWorstError = std::is_same_v<T, float> ? 5e-4 : 1e-11;
// A plan whose delays have cost this much is not delayed further for another matrix.
constexpr double kWornFlops = 1.5;
// A perturbed factor takes several more solves, so this many factorizations repay a private plan.
constexpr std::int64_t kRepayPairing = 10;
// Growth in the probe, or a ratio of scales, that is too small to act on.
constexpr double kSlight = 16;

// What ends that search at once. The worst row is worse where there are more.
template <class T>
double good_error(Index size) {
  const double roundings = std::max(256.0, 8 * std::sqrt(size));
  return std::min(roundings * std::numeric_limits<T>::epsilon(), kWorstError<T> / 2);
}

}  // namespace

template <class T>
ProvenFactor<T>::ProvenFactor(std::shared_ptr<const symbolic::Analysis> plan,
                              const LdltOptions& options)
    : plan_(std::move(plan)),
      options_(options),
      noise_(numeric::SingularityTest<T>(options.singular_threshold).noise()),
      matrix_(plan_->pattern, plan_->triangle, options.threads),
      attempt_(first_recipe(plan_, options.threads), options.threads) {}

template <class T>
ProvenFactor<T>::ProvenFactor(const ProvenFactor& other)
    : plan_(other.plan_),
      options_(other.options_),
      noise_(other.noise_),
      matrix_(plan_->pattern, plan_->triangle, options_.threads),
      values_(other.values_),
      shift_(other.shift_),
      attempt_(other.attempt_),
      verdict_(other.verdict_),
      matched_growth_(other.matched_growth_),
      error_reached_(other.error_reached_),
      searches_(other.searches_) {
  matrix_.copy_values(other.matrix_);
}

template <class T>
Status ProvenFactor<T>::factorize(std::span<const T> values, T shift) {
  if (const Status status = matrix_.set_values(values, shift); !status) return status;
  values_.assign(values.begin(), values.end());
  shift_ = shift;
  if (has_drifted(matrix_)) scale_afresh();
  const factor::Progress* const progress = options_.progress ? &options_.progress : nullptr;
  if (attempt_.recipe().pivots) return factorize_with_pivoting(progress);
  if (attempt_.factorize(values_, shift_, matrix_.scales(), progress) && prove()) return {};

  // A matrix that has no factor at all is no reason to give up the tape.
  ++searches_;
  Recipe in_order = attempt_.recipe();
  const Status status = factorize_with_pivoting(progress);
  if (!status) attempt_.follow(std::move(in_order));
  return status;
}

template <class T>
Status ProvenFactor<T>::factorize_with_pivoting(const factor::Progress* progress) {
  if (!attempt_.recipe().pivots) attempt_.follow({{plan_->in_fronts(options_.threads)}});
  attempt_.factorize(values_, shift_, matrix_.scales(), progress);
  if (!prove()) return search();
  if (attempt_.is_perturbed() && !matched_growth_ &&
      plan_->expected_factorizations >= kRepayPairing)
    refactor_in_pairs_if_better(kSlight * verdict_.growth);
  return {};
}

template <class T>
void ProvenFactor<T>::refactor(Recipe recipe) {
  ++searches_;
  attempt_.follow(std::move(recipe));
  attempt_.factorize(values_, shift_, matrix_.scales());
}

template <class T>
Probe<T> ProvenFactor<T>::probe() const {
  scratch_.ensure(Probe<T>::scratch_size(attempt_.numbers()));
  return {matrix_, attempt_.numbers(), scratch_.span()};
}

template <class T>
bool ProvenFactor<T>::prove(bool is_patient) {
  const bool is_wary = attempt_.is_rough() || !attempt_.recipe().perturbs;
  verdict_ = probe().verdict({noise_, is_wary, is_patient});
  // With a singular_threshold of 0, the caller wants any stable factor.
  if (noise_ == 0 && verdict_.is_stable && !attempt_.is_rough()) verdict_.kind = Kind::regular;
  return verdict_.kind == Kind::regular;
}

// The caller's own units are the start, unless they are far from even.
template <class T>
void ProvenFactor<T>::scale_afresh() {
  ++searches_;
  matrix_.start_scaling_from({});
  if (!has_drifted(matrix_)) return;
  matrix_.start_scaling_from(central_scales(matrix_));
  // Later matrices drift from where this one has ended.
  matrix_.start_scaling_from({matrix_.scales().begin(), matrix_.scales().end()});
}

// A matching moves the scales only as far as it must, so those of an earlier matrix would linger.
template <class T>
Matching<T> ProvenFactor<T>::match_afresh() {
  scale_afresh();
  return match(matrix_);
}

template <class T>
void ProvenFactor<T>::refactor_in_pairs(Matching<T> matching) {
  matrix_.start_scaling_from(std::move(matching.scales));
  for (auto& plan : paired_plans(*plan_, matrix_, matching.needs, options_.threads)) {
    refactor({std::move(plan)});
    if (prove() && !attempt_.is_perturbed()) return;
  }
}

// The factor at hand is proven, so it is made again unless the matching's is too.
template <class T>
void ProvenFactor<T>::refactor_in_pairs_if_better(double allowed_growth) {
  Recipe recipe = attempt_.recipe();
  Array<T> scales = matrix_.first_scales();
  const Verdict verdict = verdict_;
  Matching<T> matching = match_afresh();
  const bool is_perfect = matching.dependent == kNone;
  if (is_perfect) refactor_in_pairs(std::move(matching));
  if (!is_perfect || verdict_.kind != Kind::regular || verdict_.growth > allowed_growth) {
    matrix_.start_scaling_from(std::move(scales));
    refactor(std::move(recipe));
    verdict_ = verdict;
  }
  matched_growth_ = verdict_.growth;
}

// Equilibration can make a regular matrix look singular, and so can the matching's scales, where
// it has to take a tiny entry. So the matrix fails only if it does in both.
template <class T>
Status ProvenFactor<T>::search() {
  Remedies<T> remedies(matrix_, options_.threads);
  if (const auto recipe = remedies.without_replanning(attempt_)) {
    refactor(*recipe);
    if (prove()) return {};
  }

  Matching<T> matching = match_afresh();
  if (const Index column = matching.dependent; column != kNone)
    return {StatusCode::singular, column, column};
  refactor_in_pairs(std::move(matching));
  const Status status = delay_until_proven(remedies);
  if (status) return status;

  matrix_.start_scaling_from({});
  refactor({attempt_.recipe().plan});
  prove();
  return delay_until_proven({matrix_, options_.threads}) ? Status() : status;
}

template <class T>
Status ProvenFactor<T>::delay_until_proven(Remedies<T> remedies) {
  while (verdict_.kind == Kind::unproven) {
    std::optional<Recipe> recipe = remedies.after(attempt_);
    if (!recipe) break;
    refactor(std::move(*recipe));
    prove();
  }
  if (verdict_.kind == Kind::unproven && !verdict_.is_stable) prove(true);
  matched_growth_ = verdict_.growth;
  if (verdict_.kind == Kind::regular) return {};
  // If a stable factor does not refine, A is within its rounding error of a singular matrix.
  const bool is_singular = verdict_.kind == Kind::singular || verdict_.is_stable;
  return {is_singular ? StatusCode::singular : StatusCode::breakdown, verdict_.column,
          verdict_.column};
}

// Many scalings equilibrate a matrix, and it may be ill-conditioned in only some of them.
template <class T>
bool ProvenFactor<T>::has_doubtful_scales() const {
  const double harmless = 1 / std::sqrt(std::sqrt(double{std::numeric_limits<T>::epsilon()}));
  if (verdict_.growth <= std::max(harmless, kSlight * matched_growth_.value_or(0))) return false;
  const auto [least, greatest] = std::ranges::minmax(matrix_.scales());
  return greatest > kSlight * least;
}

template <class T>
double ProvenFactor<T>::factor_error() const {
  return attempt_.is_rough() ? HUGE_VAL : probe().factor_error();
}

template <class T>
bool ProvenFactor<T>::is_accurate() const {
  return !has_doubtful_scales() &&
         factor_error() <= std::max(good_error<T>(matrix_.size()), error_reached_);
}

template <class T>
void ProvenFactor<T>::make_accurate() {
  if (!attempt_.recipe().pivots) {
    if (const Status status = factorize_with_pivoting(nullptr); !status) throw StatusError(status);
    if (is_accurate()) return;
  }
  if (has_doubtful_scales())
    refactor_in_pairs_if_better(verdict_.growth);
  else if (attempt_.is_perturbed() ||
           attempt_.numbers().analysis().tree.flops() > kWornFlops * plan_->tree.flops())
    refactor_in_pairs_if_better(kSlight * verdict_.growth);
  delay_until_accurate();
}

// If no plan is as good as hoped, the best one will do.
template <class T>
void ProvenFactor<T>::delay_until_accurate() {
  Remedies<T> remedies(matrix_, options_.threads);
  Recipe best = attempt_.recipe();
  for (double least = HUGE_VAL;;) {
    const double error = factor_error();
    if (error <= good_error<T>(matrix_.size())) return;
    if (error < least) best = attempt_.recipe();
    least = std::min(least, error);
    if (std::optional<Recipe> recipe = remedies.after(attempt_)) {
      refactor(std::move(*recipe));
      continue;
    }
    if (least > kWorstError<T>) throw_inaccurate("no stable factor was found", least);
    error_reached_ = least;
    return refactor(std::move(best));
  }
}

void throw_inaccurate(const char* what, double error) {
  std::ostringstream message;
  message << what << ": the backward error stays at " << error;
  throw Error(message.str());
}

template class ProvenFactor<double>;
template class ProvenFactor<float>;

}  // namespace symplan::pivoting
