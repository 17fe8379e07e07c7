#include "src/pivoting/indefinite.hpp"

#include "src/checks.hpp"
#include "src/factor/refinement.hpp"

namespace symplan::pivoting {
namespace {

template <class T>
std::size_t solve_scratch_size(const symbolic::Analysis& analysis, Offset columns) {
  return factor::refinement_scratch_size(analysis.tree.size(), columns) +
         numeric::Factor<T>::workspace_size(analysis, std::min(columns, factor::kRefinedColumns));
}

template <class T>
std::unique_ptr<ProvenFactor<T>> copy_of(const std::unique_ptr<ProvenFactor<T>>& factor) {
  return factor ? std::make_unique<ProvenFactor<T>>(*factor) : nullptr;
}

}  // namespace

template <class T>
Indefinite<T>::Indefinite(const CholeskyPlan& plan, const LdltOptions& options)
    : rough_(std::make_unique<ProvenFactor<T>>(plan.analysis(), options)),
      base_(rough_->attempt().recipe().plan.analysis) {}

template <class T>
Indefinite<T>::Indefinite(const Indefinite& other)
    : factor::Method<T>(other),
      rough_(copy_of(other.rough_)),
      base_(other.base_),
      is_rough_accurate_(other.is_rough_accurate_),
      accurate_(copy_of(other.accurate_)) {}

template <class T>
std::unique_ptr<factor::Method<T>> Indefinite<T>::clone() const {
  const std::scoped_lock lock(mutex_);
  return std::unique_ptr<Indefinite>(new Indefinite(*this));
}

template <class T>
Status Indefinite<T>::factorize(std::span<const T> values, T shift) {
  // Whoever wanted an accurate factor will want the next one too.
  if (accurate_) rough_ = std::move(accurate_);
  is_rough_accurate_ = false;
  return rough_->factorize(values, shift);
}

template <class T>
const numeric::Factor<T>& Indefinite<T>::numbers() const {
  const std::scoped_lock lock(mutex_);
  if (!is_rough_accurate_ && !accurate_) is_rough_accurate_ = rough_->is_accurate();
  if (!is_rough_accurate_ && !accurate_) {
    auto copy = copy_of(rough_);
    copy->make_accurate();
    accurate_ = std::move(copy);
  }
  return (accurate_ ? accurate_ : rough_)->attempt().numbers();
}

template <class T>
std::size_t Indefinite<T>::workspace_size(Offset columns) const {
  return solve_scratch_size<T>(*base_, columns);
}

template <class T>
void Indefinite<T>::solve(MatrixView<const T> b, MatrixView<T> x, std::span<T> workspace,
                          const char* /*reached*/) const {
  if (b.columns() == 0) return;
  const numeric::Factor<T>& factor = rough_->attempt().numbers();
  const bool is_rough = rough_->attempt().is_rough();
  // A private plan may need more than the caller was asked for.
  const std::size_t size = solve_scratch_size<T>(factor.analysis(), b.columns());
  if (workspace.size() < size) workspace = {};
  this->with_scratch(workspace, size, [&](std::span<T> scratch) {
    const auto rest = scratch.subspan(factor::refinement_scratch_size(b.rows(), b.columns()));
    Probe<T> probe(rough_->matrix(), factor, scratch);
    const double side = probe.least_side(b);
    factor::refine_or<T>(
        rough_->matrix(), [&](MatrixView<T> r) { factor.solve(r, r, rest); },
        [&](MatrixView<const T> hard_b, MatrixView<T> hard_x) { solve_accurately(hard_b, hard_x); },
        b, x, scratch, is_rough ? factor::Demand::rowwise : factor::Demand::normwise);
    if (!rough_->attempt().is_perturbed()) probe.require_regular(side, x, rough_->noise());
  });
}

template <class T>
void Indefinite<T>::solve_accurately(MatrixView<const T> b, MatrixView<T> x) const {
  const numeric::Factor<T>& factor = numbers();
  this->with_scratch(
      {}, solve_scratch_size<T>(factor.analysis(), b.columns()), [&](std::span<T> scratch) {
        const auto rest = scratch.subspan(factor::refinement_scratch_size(b.rows(), b.columns()));
        const auto correct = [&](MatrixView<T> r) {
          if (!factor.solve(r, r, rest).solved()) throw_overflow();
        };
        const Refinement result = factor::refine<T>(rough_->matrix(), correct, b, x, scratch);
        if (!result.converged)
          throw_inaccurate("the solve has not converged", result.backward_error);
      });
}

template class Indefinite<double>;
template class Indefinite<float>;

}  // namespace symplan::pivoting
