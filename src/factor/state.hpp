// What a Factorization holds.
#pragma once

#include <optional>
#include <vector>

#include <symplan/subset.hpp>

#include "src/factor/kept_matrix.hpp"
#include "src/factor/method.hpp"
#include "src/outcome.hpp"

namespace symplan {

template <Scalar T>
struct Factorization<T>::State {
  /// Whether the stages give the root of D to L.
  enum class Form { llt, ldlt };

  struct SparseScratch {
    std::vector<symbolic::Index> b_rows;
    std::vector<char> reached;
  };

  struct RefinementScratch {
    std::optional<factor::KeptMatrix<T>> matrix;
    numeric::Buffer<T> columns;
  };

  State(const CholeskyPlan& plan, Form form, int threads, std::unique_ptr<factor::Method<T>> method)
      : plan(plan), form(form), threads(threads), method(std::move(method)) {}
  State(const State& other) : State(other.plan, other.form, other.threads, other.method->clone()) {
    is_of_product = other.is_of_product;
    outcome = other.outcome;
  }

  /// The values are on the plan's pattern.
  Status factorize(std::span<const T> values, T shift);

  CholeskyPlan plan;
  Form form;
  int threads;
  std::unique_ptr<factor::Method<T>> method;
  bool is_of_product = false;  // the caller's values are then on another pattern
  Outcome<> outcome;
  SubsetValues<T> subset;
  symbolic::Pool<SparseScratch> sparse_scratch;
  symbolic::Pool<RefinementScratch> refinement_scratch;
};

}  // namespace symplan
