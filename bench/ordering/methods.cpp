// The time and the flops of each ordering, from a graph.
#include <map>
#include <string>

#include "bench/support/trial.hpp"
#include "symbolic/ordering/choose.hpp"
#include "symbolic/ordering/methods.hpp"

namespace {

using namespace symplan;
using namespace symplan::bench;
using namespace symplan::symbolic;

// The libraries' times leave out the elimination tree and the column counts. Ours include them.
void measure_library(const Trial& trial, const Graph& graph, const std::string& name) {
  Array<Index> order;
  const auto run = [&] { order = name == "AMD" ? amd_ordering(graph) : metis_ordering(graph); };
  trial.report(name, "seconds", fastest(trial.effort("seconds", 1), run));
  trial.report(name, "flops", eliminate(graph, std::move(order)).flops());
}

void measure_ours(const Trial& trial, const Graph& graph, const std::string& setting) {
  const std::map<std::string, AnalysisOptions> settings = {
      {"min-degree", {.ordering = Ordering::min_degree}},
      {"dissection", {.ordering = Ordering::dissection, .expected_factorizations = 1}},
      {"automatic", {.expected_factorizations = 1000}}};
  AnalysisOptions options = settings.at(setting);
  options.threads = trial.threads;
  const std::string name = setting == "automatic" ? "symplan" : "symplan " + setting;
  ChosenOrdering chosen{};
  const auto run = [&] { chosen = choose_ordering(graph, options); };
  const Effort effort = setting == "automatic" ? Effort{.runs = 1} : trial.effort("seconds", 1);
  trial.report(name, "seconds", fastest(effort, run));
  trial.report(name, "flops", chosen.tree.flops());
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> settings{"AMD", "METIS", "min-degree", "dissection", "automatic"};
  return run_trial(argc, argv, settings, [](const Trial& trial) {
    const Matrix lower = trial.load();
    const Graph graph = graph_of(Pattern::csc(lower.size(), lower.size(), lower.starts, lower.rows),
                                 Triangle::lower);
    for (const std::string& setting : trial.settings)
      (setting == "AMD" || setting == "METIS" ? measure_library : measure_ours)(trial, graph,
                                                                                setting);
  });
}
