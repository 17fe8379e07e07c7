#include <limits>

#include <symplan/batch.hpp>

#include "guarded.hpp"

namespace symplan::python {

template <Scalar T>
struct AnyBatch {
  explicit AnyBatch(std::unique_ptr<FactorBatch<T>> batch)
      : systems(std::move(batch)), statuses(systems->count()) {}

  std::unique_ptr<FactorBatch<T>> systems;
  /// Of the last factorization.
  std::vector<Status> statuses;
};

namespace {

using namespace nb::literals;
using Batch = Guarded<AnyBatch>;
/// The exception of each system that failed.
using Failures = nb::typed<nb::dict, std::int64_t, nb::any>;

template <template <class> class Kind, class Options>
void construct_batch(Batch* self, const CholeskyPlan& plan, std::int64_t count,
                     const Options& options, bool single) {
  new (self) Batch(single, [&]<class T>() {
    return std::make_unique<AnyBatch<T>>(std::make_unique<Kind<T>>(plan, count, options));
  });
}

/// Calls factorize(batch, statuses), which returns how many systems failed.
template <class Factorize>
Failures failures_of(Batch& self, Factorize factorize) {
  const std::vector<Status> statuses = self.renew([&](auto& batch) {
    const std::int64_t failed = factorize(*batch.systems, std::span(batch.statuses));
    return failed > 0 ? batch.statuses : std::vector<Status>();
  });
  Failures failures;
  for (std::int64_t system = 0; system < std::ssize(statuses); ++system)
    if (const Status status = statuses[system]; !status)
      failures[nb::int_(system)] = exception_for(StatusError(status));
  return failures;
}

Failures factorize_batch(Batch& self, const Input& values, double shift) {
  return failures_of(self, [&]<class T>(FactorBatch<T>& batch, std::span<Status> statuses) {
    return batch.factorize(view_of<const T>(values), statuses, shift);
  });
}

Failures factorize_and_solve(Batch& self, const Input& values, double shift, const Input& b,
                             const Output& x) {
  return failures_of(self, [&]<class T>(FactorBatch<T>& batch, std::span<Status> statuses) {
    return batch.factorize_and_solve(view_of<const T>(values), view_of<const T>(b), view_of<T>(x),
                                     statuses, shift);
  });
}

void solve_batch(const Batch& self, const Input& b, const Output& x) {
  self.read([&]<class T>(const AnyBatch<T>& batch) {
    batch.systems->solve(view_of<const T>(b), view_of<T>(x));
  });
}

std::tuple<Output, Output> log_determinants_and_negatives(const Batch& self) {
  return self.read([](const auto& batch) {
    std::vector<double> logs;
    std::vector<std::int32_t> negatives;
    for (std::int64_t system = 0; system < batch.systems->count(); ++system) {
      const bool failed = !batch.statuses[system];
      logs.push_back(failed ? std::numeric_limits<double>::quiet_NaN()
                            : batch.systems->log_determinant(system));
      negatives.push_back(failed ? 0 : batch.systems->inertia(system).negative);
    }
    return std::tuple(to_numpy(std::move(logs)), to_numpy(std::move(negatives)));
  });
}

}  // namespace

void bind_batches(nb::module_& module) {
  bind_holder<Batch>(module, "Batch")
      .def("__init__", construct_batch<CholeskyBatch, CholeskyOptions>, "plan"_a, "count"_a,
           "options"_a, "single"_a)
      .def("__init__", construct_batch<LdltBatch, LdltOptions>, "plan"_a, "count"_a, "options"_a,
           "single"_a)
      .def("factorize", factorize_batch, "values"_a, "shift"_a)
      .def("factorize_and_solve", factorize_and_solve, "values"_a, "shift"_a, "b"_a, "x"_a)
      .def("solve", solve_batch, "b"_a, "x"_a)
      .def("log_determinants_and_negatives", log_determinants_and_negatives);
}

}  // namespace symplan::python
