#include <symplan/cholesky_plan.hpp>

#include <string>

#include <symplan/schur.hpp>

#include "numeric/factor.hpp"
#include "src/checks.hpp"
#include "symbolic/analysis.hpp"
#include "symbolic/ordering/changes.hpp"

namespace symplan {
namespace {

using std::to_string;

void check_block_sizes(std::span<const std::int32_t> sizes, std::int32_t unknowns) {
  std::int64_t sum = 0;
  for (std::size_t block = 0; block < sizes.size(); sum += sizes[block++])
    if (sizes[block] < 1)
      throw Error("block_sizes[" + to_string(block) + "] is " + to_string(sizes[block]) +
                  ", but must be 1 or more");
  if (sizes.size() == 1 && unknowns % sum != 0)
    throw Error("block_sizes: " + to_string(unknowns) + " unknowns do not make whole blocks of " +
                to_string(sum));
  if (sizes.size() > 1 && sum != unknowns)
    throw Error("block_sizes add up to " + to_string(sum) + ", but there are " +
                to_string(unknowns) + " unknowns");
}

void check_ordering_input(const Pattern& pattern, const AnalysisOptions& options) {
  check_square_input(pattern, options);
  if (options.ordering == Ordering::given)
    throw Error("Ordering::given needs a permutation: pass it to analyze_cholesky");
  check_block_sizes(options.block_sizes, pattern.rows());
  if (!options.last.empty()) checked_distinct(options.last, "last", pattern.rows());
}

// The kept columns become one full triangle.
void keep_last(symbolic::EliminationTree& tree, symbolic::Index count) {
  tree.kept = count;
  for (symbolic::Index column = tree.size() - count; column < tree.size(); ++column) {
    tree.counts[column] = tree.size() - column;
    tree.parents[column] = column + 1 < tree.size() ? column + 1 : symbolic::kNone;
  }
}

CholeskyPlan plan_of(const Pattern& pattern, const symbolic::Graph& graph,
                     symbolic::ChosenOrdering ordering, const AnalysisOptions& options) {
  const auto analysis =
      std::make_shared<symbolic::Analysis>(pattern, options.triangle, graph, std::move(ordering),
                                           symbolic::Granularity(), options.threads);
  analysis->expected_factorizations = options.expected_factorizations;
  analysis->last_unknowns = symbolic::count_of(options.last);
  return CholeskyPlan(analysis);
}

}  // namespace

CholeskyPlan analyze_cholesky(const Pattern& pattern, const AnalysisOptions& options) {
  check_ordering_input(pattern, options);
  if (options.ordering == Ordering::reused)
    throw Error("Ordering::reused needs an earlier plan: pass it to analyze_cholesky");
  const symbolic::Graph graph = symbolic::graph_of(pattern, options.triangle);
  return plan_of(pattern, graph, symbolic::choose_ordering(graph, options), options);
}

CholeskyPlan analyze_cholesky(const Pattern& pattern, Indices permutation,
                              const AnalysisOptions& options) {
  check_square_input(pattern, options);
  if (!options.last.empty())
    throw Error("a given permutation is used exactly, so `last` must be empty");
  const std::vector<std::int32_t> order = checked_permutation(permutation, pattern.rows());
  const symbolic::Graph graph = symbolic::graph_of(pattern, options.triangle);
  return plan_of(pattern, graph,
                 symbolic::ChosenOrdering{Ordering::given,
                                          symbolic::eliminate(graph, {order.begin(), order.end()})},
                 options);
}

CholeskyPlan analyze_cholesky(const Pattern& pattern, const CholeskyPlan& earlier,
                              const AnalysisOptions& options) {
  check_ordering_input(pattern, options);
  const symbolic::Analysis& old = *earlier.analysis();
  const symbolic::Graph graph = symbolic::graph_of(pattern, options.triangle);
  symbolic::ChosenOrdering ordering = symbolic::choose_ordering(
      graph,
      {old.tree, old.fresh_flops,
       symbolic::changed_unknowns(pattern, options.triangle, old.pattern, old.triangle)},
      options);
  return plan_of(pattern, graph, std::move(ordering), options);
}

SchurPlan analyze_schur(const Pattern& pattern, Indices kept, const AnalysisOptions& options) {
  if (!options.last.empty()) throw Error("the kept unknowns come last, so `last` must be empty");
  check_ordering_input(pattern, options);
  if (options.ordering == Ordering::reused) throw Error("Ordering::reused needs an earlier plan");
  AnalysisOptions constrained = options;
  constrained.last = checked_distinct(kept, "kept", pattern.rows());
  const symbolic::Graph graph = symbolic::graph_of(pattern, options.triangle);
  symbolic::ChosenOrdering ordering = symbolic::choose_ordering(graph, constrained);
  keep_last(ordering.tree, symbolic::count_of(constrained.last));
  return SchurPlan(plan_of(pattern, graph, std::move(ordering), options));
}

CholeskyPlan::CholeskyPlan(std::shared_ptr<const symbolic::Analysis> analysis)
    : analysis_(std::move(analysis)) {}

const Pattern& CholeskyPlan::pattern() const { return analysis_->pattern; }
std::int32_t CholeskyPlan::size() const { return analysis_->tree.size(); }
std::int64_t CholeskyPlan::factor_entries() const { return analysis_->tree.entries(); }
double CholeskyPlan::flops() const { return analysis_->tree.flops(); }

template <Scalar T>
std::int64_t CholeskyPlan::bytes() const {
  return static_cast<std::int64_t>(numeric::Factor<T>::bytes_for(*analysis_));
}
template std::int64_t CholeskyPlan::bytes<double>() const;
template std::int64_t CholeskyPlan::bytes<float>() const;

Ordering CholeskyPlan::ordering() const { return analysis_->ordering; }

std::span<const std::int32_t> CholeskyPlan::permutation() const {
  return analysis_->tree.permutation;
}
std::span<const std::int32_t> CholeskyPlan::parents() const { return analysis_->tree.parents; }
std::span<const std::int32_t> CholeskyPlan::levels() const { return analysis_->levels(); }
std::span<const std::int32_t> CholeskyPlan::column_counts() const { return analysis_->tree.counts; }

void CholeskyPlan::for_each_factor_column(
    const std::function<void(std::int32_t, std::span<const std::int32_t>)>& visit) const {
  symbolic::for_each_factor_column(symbolic::graph_of(analysis_->pattern, analysis_->triangle),
                                   analysis_->tree, visit);
}

std::int32_t CholeskyPlan::supernodes() const {
  std::int32_t fronts = 0;
  for (const symbolic::Cluster& cluster : analysis_->structure.clusters)
    fronts += cluster.fronts.size();
  return fronts;
}

double CholeskyPlan::factor_parallelism() const {
  return analysis_->factor_program.schedule.parallelism();
}

double CholeskyPlan::solve_parallelism() const {
  return analysis_->solve_program.schedule.parallelism();
}

}  // namespace symplan
