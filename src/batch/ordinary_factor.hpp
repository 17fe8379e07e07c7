// A batch's factor for one system by itself.
#pragma once

#include <variant>

#include <symplan/cholesky.hpp>
#include <symplan/ldlt.hpp>

#include "src/factor/state.hpp"
#include "src/pivoting/indefinite.hpp"

namespace symplan::batch {

using Options = std::variant<CholeskyOptions, LdltOptions>;

inline bool pivots_by_value(const Options& options) {
  const auto* const ldlt = std::get_if<LdltOptions>(&options);
  return ldlt && ldlt->pivoting == Pivoting::safe;
}

/// A Cholesky or an Ldlt, as the options say.
template <class T>
class OrdinaryFactor {
 public:
  OrdinaryFactor(const CholeskyPlan& plan, const Options& options)
      : factor_(std::visit([&](const auto& own) { return make(plan, own); }, options)) {}

  Factorization<T>* operator->() {
    return std::visit([](Factorization<T>& factor) { return &factor; }, factor_);
  }
  const Factorization<T>* operator->() const {
    return std::visit([](const Factorization<T>& factor) { return &factor; }, factor_);
  }

  std::int32_t changed_pivots() const {
    const auto* const ldlt = std::get_if<Opened<Ldlt<T>>>(&factor_);
    return ldlt ? ldlt->changed_pivots() : 0;
  }

  /// Of a factor that pivots by value: grows whenever a matrix needs a new plan or new scales.
  std::int64_t searches() const {
    return static_cast<const pivoting::Indefinite<T>&>(method()).searches();
  }

  Status test_singularity() const { return method().test_singularity(); }

 private:
  template <class Public>
  struct Opened : Public {
    using Public::Public;
    const factor::Method<T>& method() const { return *this->state_->method; }
  };
  using Either = std::variant<Opened<Cholesky<T>>, Opened<Ldlt<T>>>;

  const factor::Method<T>& method() const {
    return *std::visit([](const auto& own) { return &own.method(); }, factor_);
  }

  static Either make(const CholeskyPlan& plan, const CholeskyOptions& options) {
    return Opened<Cholesky<T>>(plan, options);
  }
  static Either make(const CholeskyPlan& plan, const LdltOptions& options) {
    return Opened<Ldlt<T>>(plan, options);
  }

  Either factor_;
};

}  // namespace symplan::batch
