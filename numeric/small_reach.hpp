// A sparse solve that reaches so few unknowns that a search and its scratch would cost the most.
#pragma once

#include <utility>

#include "symbolic/triangular/triangle.hpp"

namespace symplan::numeric {

/// A short list of unknowns and values, sorted by their steps. It holds first b and then x.
template <class T>
class SmallReach {
 public:
  using Index = symbolic::Index;
  static constexpr Index kRoom = 4;

  explicit SmallReach(symbolic::StepOrder order) : order_(order) {}

  /// Returns false if there is no room.
  bool add(Index unknown, T value) {
    const Index step = order_(unknown);
    Index at = size_;
    while (at > 0 && terms_[at - 1].step > step) --at;
    if (at > 0 && terms_[at - 1].step == step) {
      terms_[at - 1].value += value;
      return true;
    }
    if (size_ == kRoom) return false;
    Term term{step, value};
    for (; at < size_; ++at) std::swap(term, terms_[at]);
    terms_[size_++] = term;
    return true;
  }

  /// Takes the values by columns. Returns false if there is no room, or if x is not finite.
  bool solve(const symbolic::Dependents& dependents, const T* values) {
    T zero = 0;  // or NaN
    for (Index k = 0; k < size_; ++k) {
      const Index column = order_(terms_[k].step);
      const symbolic::Extent edges{dependents.rows.starts[column],
                                   dependents.rows.starts[column + 1]};
      if (k + edges.size() >= kRoom) return false;
      const T known = terms_[k].value *= values[dependents.diagonal_position(column)];
      zero += 0 * known;
      for (auto at = edges.begin; at < edges.end; ++at)
        if (!add(dependents.rows.items[at], -values[at] * known)) return false;
    }
    return zero == 0;
  }

  Index size() const { return size_; }

  /// In ascending order.
  void write(Index* unknowns, T* x) const {
    const symbolic::StepOrder places{size_, order_.is_reversed};
    for (Index k = 0; k < size_; ++k) {
      unknowns[places(k)] = order_(terms_[k].step);
      x[places(k)] = terms_[k].value;
    }
  }

 private:
  struct Term {
    Index step;
    T value;
  };

  symbolic::StepOrder order_;
  Index size_ = 0;
  Term terms_[kRoom];
};

}  // namespace symplan::numeric
