// Cholesky, L D L^T and the factors of products, as one class with the whole toolkit.
#include <optional>
#include <variant>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <symplan/adapters/symmetric_solver.hpp>
#include <symplan/inverse.hpp>
#include <symplan/ldlt.hpp>
#include <symplan/normal_equations.hpp>

#include "guarded.hpp"

namespace symplan::python {

template <Scalar T>
class AnyFactor {
 public:
  template <class Kind, class Plan, class Options>
  AnyFactor(std::in_place_type_t<Kind> kind, const Plan& plan, const Options& options)
      : factor_(kind, plan, options) {}
  AnyFactor(const AnyFactor& other) : factor_(other.factor_) {}

  const Factorization<T>* operator->() const { return &common(); }

  Status factorize(std::span<const T> values, T shift, const std::optional<Input>& weights) {
    if (weights)
      return std::get<NormalCholesky<T>>(factor_).factorize(values, span_of<const T>(*weights),
                                                            shift);
    return std::visit([&](auto& factor) { return factor.factorize(values, shift); }, factor_);
  }

  Cholesky<T>& cholesky() {
    auto* const normal = std::get_if<NormalCholesky<T>>(&factor_);
    return normal ? *normal : std::get<Cholesky<T>>(factor_);
  }
  const Ldlt<T>& ldlt() const { return std::get<Ldlt<T>>(factor_); }

  SelectedInverse<T>& inverse() { return inverse_ ? *inverse_ : inverse_.emplace(common()); }

 private:
  const Factorization<T>& common() const {
    return std::visit([](const auto& factor) -> const Factorization<T>& { return factor; },
                      factor_);
  }

  std::variant<Cholesky<T>, Ldlt<T>, NormalCholesky<T>> factor_;
  std::optional<SelectedInverse<T>> inverse_;
};

namespace {

using namespace nb::literals;
using Factor = Guarded<AnyFactor>;

template <template <class> class Kind, class Plan, class Options>
void construct_factor(Factor* self, const Plan& plan, const Options& options, bool single) {
  new (self) Factor(single, [&]<class T>() {
    return std::make_unique<AnyFactor<T>>(std::in_place_type<Kind<T>>, plan, options);
  });
}

/// For one solve: by Cholesky, or by L D L^T if that fails.
void construct_factored(Factor* self, const Pattern& pattern, const Input& values, int threads) {
  new (self) Factor(is_single(values), [&]<class T>() {
    const CholeskyPlan plan =
        analyze_cholesky(pattern, {.expected_factorizations = 1, .threads = threads});
    auto factor = std::make_unique<AnyFactor<T>>(std::in_place_type<Cholesky<T>>, plan,
                                                 CholeskyOptions{threads});
    Status status = factor->factorize(span_of<const T>(values), 0, {});
    if (calls_for_ldlt(status)) {
      factor.reset();
      factor =
          std::make_unique<AnyFactor<T>>(std::in_place_type<Ldlt<T>>, plan, LdltOptions{threads});
      status = factor->factorize(span_of<const T>(values), 0, {});
    }
    require(status);
    return factor;
  });
}

void refactor(Factor& self, const Input& values, double shift,
              const std::optional<Input>& weights) {
  self.renew([&]<class T>(AnyFactor<T>& factor) {
    require(factor.factorize(span_of<const T>(values), shift, weights));
  });
}

void solve_with_factor(const Factor& self, const Input& b, const Output& x) {
  self.read([&]<class T>(const AnyFactor<T>& factor) {
    factor->solve(view_of<const T>(b), view_of<T>(x));
  });
}

/// All the stages see one factor, whatever other threads do.
void apply_stages(const Factor& self, const std::vector<Stage>& stages, bool inverted,
                  const Input& b, const Output& x) {
  self.read([&]<class T>(const AnyFactor<T>& factor) {
    MatrixView<const T> from = view_of<const T>(b);
    const MatrixView<T> to = view_of<T>(x);
    for (const Stage stage : stages) {
      inverted ? factor->solve(stage, from, to) : factor->multiply(stage, from, to);
      from = to;
    }
  });
}

std::tuple<bool, int, double> solve_refined(const Factor& self, const Input& values, const Input& b,
                                            const Output& x, int max_steps, double tolerance) {
  const Refinement result = self.read([&]<class T>(const AnyFactor<T>& factor) {
    return factor->solve_refined(span_of<const T>(values), view_of<const T>(b), view_of<T>(x),
                                 {max_steps, tolerance});
  });
  return {result.converged, result.steps, result.backward_error};
}

void change(Factor& self, const Pattern& pattern, const Input& values, bool is_update) {
  self.write([&]<class T>(AnyFactor<T>& factor) {
    const SparseMatrix<T> w = matrix_of<T>(pattern, values);
    require(is_update ? factor.cholesky().update(w) : factor.cholesky().downdate(w));
  });
}

/// The unit L, and D's diagonal and subdiagonal.
std::tuple<Compressed, Output, Output> export_ldlt(const Factor& self) {
  return self.read([](const auto& factor) {
    auto parts = factor->export_ldlt();
    return std::tuple(to_numpy(parts.unit_lower), to_numpy(std::move(parts.diagonal)),
                      to_numpy(std::move(parts.subdiagonal)));
  });
}

void bind_figures(nb::class_<Factor>& factor) {
  factor
      .def("permutation",
           [](const Factor& self) {
             return self.read([](const auto& own) { return to_numpy(own->permutation()); });
           })
      .def("log_determinant_and_negatives",
           [](const Factor& self) {
             return self.read([](const auto& own) {
               return std::tuple(own->log_determinant(), own->inertia().negative);
             });
           })
      .def("condition_estimate",
           [](const Factor& self) {
             return self.read([](const auto& own) { return own->condition_estimate(); });
           })
      .def("changed_pivots", [](const Factor& self) {
        return self.read([](const auto& own) { return own.ldlt().changed_pivots(); });
      });
}

void bind_inverse(nb::class_<Factor>& factor) {
  factor
      .def(
          "inverse_diagonal",
          [](Factor& self, const Output& values) {
            self.write(
                [&]<class T>(AnyFactor<T>& own) { own.inverse().diagonal(span_of<T>(values)); });
          },
          "values"_a)
      .def(
          "inverse_on_pattern",
          [](Factor& self, const Output& values) {
            self.write(
                [&]<class T>(AnyFactor<T>& own) { own.inverse().on_pattern(span_of<T>(values)); });
          },
          "values"_a)
      .def("inverse_on_factor",
           [](Factor& self) {
             return self.write([](auto& own) {
               auto parts = own.inverse().export_lower();
               return std::tuple(to_numpy(std::move(parts.permutation)), to_numpy(parts.lower));
             });
           })
      .def(
          "inverse_entries",
          [](Factor& self, const Input& rows, const Input& columns, const Output& values) {
            self.write([&]<class T>(AnyFactor<T>& own) {
              own.inverse().entries(indices_of(rows), indices_of(columns), span_of<T>(values));
            });
          },
          "rows"_a, "columns"_a, "values"_a)
      .def(
          "inverse_block",
          [](Factor& self, const Input& rows, const Input& columns, const Output& values) {
            self.write([&]<class T>(AnyFactor<T>& own) {
              own.inverse().block(indices_of(rows), indices_of(columns), view_of<T>(values));
            });
          },
          "rows"_a, "columns"_a, "values"_a)
      .def(
          "inverse_diagonal_blocks",
          [](Factor& self, const Input& sizes, const Output& values) {
            self.write([&]<class T>(AnyFactor<T>& own) {
              own.inverse().diagonal_blocks(indices_of(sizes), span_of<T>(values));
            });
          },
          "sizes"_a, "values"_a);
}

}  // namespace

void bind_factors(nb::module_& module) {
  nb::enum_<Stage>(module, "Stage")
      .value("P", Stage::P)
      .value("L", Stage::L)
      .value("D", Stage::D)
      .value("Lt", Stage::Lt)
      .value("Pt", Stage::Pt);

  auto factor = bind_holder<Factor>(module, "Factor");
  factor
      .def("__init__", construct_factor<Cholesky, CholeskyPlan, CholeskyOptions>, "plan"_a,
           "options"_a, "single"_a)
      .def("__init__", construct_factor<Ldlt, CholeskyPlan, LdltOptions>, "plan"_a, "options"_a,
           "single"_a)
      .def("__init__", construct_factor<NormalCholesky, NormalPlan, CholeskyOptions>, "plan"_a,
           "options"_a, "single"_a)
      .def("__init__", construct_factored, "pattern"_a, "values"_a, "threads"_a)
      .def(nb::init<const Factor&>(), "other"_a)
      .def("factorize", refactor, "values"_a, "shift"_a, "weights"_a.none())
      .def("solve", solve_with_factor, "b"_a, "x"_a)
      .def("apply_stages", apply_stages, "stages"_a, "inverted"_a, "b"_a, "x"_a)
      .def("solve_refined", solve_refined, "values"_a, "b"_a, "x"_a, "max_steps"_a, "tolerance"_a)
      .def("change", change, "pattern"_a, "values"_a, "is_update"_a)
      .def("export_ldlt", export_ldlt);
  bind_figures(factor);
  bind_inverse(factor);
}

}  // namespace symplan::python
