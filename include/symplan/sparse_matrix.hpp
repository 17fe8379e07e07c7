// A pattern together with its values.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include <symplan/error.hpp>
#include <symplan/pattern.hpp>

namespace symplan {

/// An owning sparse matrix. Its values may change; its pattern may not.
template <class T = double>
class SparseMatrix {
 public:
  SparseMatrix() = default;
  SparseMatrix(const Pattern& pattern, std::vector<T> values)
      : pattern_(pattern), values_(std::move(values)) {
    if (std::ssize(values_) != pattern_.entries())
      throw Error("wrong size: " + std::to_string(values_.size()) + " values for a pattern of " +
                  std::to_string(pattern_.entries()) + " entries");
  }

  const Pattern& pattern() const { return pattern_; }
  std::int32_t rows() const { return pattern_.rows(); }
  std::int32_t columns() const { return pattern_.columns(); }
  std::span<const T> values() const { return values_; }
  std::span<T> values() { return values_; }

 private:
  Pattern pattern_;
  std::vector<T> values_;
};

}  // namespace symplan
