// LAPACK's form of a factor has no room for its history, so that is kept here, by address.
#pragma once

#include <unordered_map>
#include <vector>

#include "numeric/dense/factor.hpp"

namespace symplan {

template <class T>
class DenseHistories {
 public:
  using Lower = numeric::Lower<const T>;

  bool empty() const { return records_.empty(); }

  /// Begins afresh unless the factor is as its last change left it, or is a copy of the one that
  /// was changed last.
  numeric::DenseHistory<T>& recall(const Lower& factor) {
    Record& record = records_[factor.data];
    if (record.describes(factor)) return record.history;
    if (const auto last = records_.find(last_);
        last != records_.end() && last->second.describes(factor)) {
      record = last->second;
    } else {
      record.history.clear(factor.size);
      record.sign(factor);
    }
    return record.history;
  }

  void note_change(const Lower& factor) {
    last_ = factor.data;
    records_.at(last_).sign(factor);
  }

  /// A new factor may well have the same diagonal.
  void note_factorization(const Lower& factor) {
    if (empty()) return;
    if (const auto record = records_.find(factor.data); record != records_.end())
      record->second.signature.clear();
  }

 private:
  struct Record {
    numeric::DenseHistory<T> history;
    std::vector<T> signature;  // the diagonal of L

    void sign(const Lower& factor) {
      signature.resize(factor.size);
      for (symbolic::Index j = 0; j < factor.size; ++j) signature[j] = factor(j, j);
    }
    bool describes(const Lower& factor) const {
      for (symbolic::Index j = 0; j < std::ssize(signature); ++j)
        if (signature[j] != factor(j, j)) return false;
      return !signature.empty();
    }
  };

  std::unordered_map<const T*, Record> records_;
  const T* last_ = nullptr;
};

}  // namespace symplan
