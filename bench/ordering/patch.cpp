// The whole analysis after new edges appear in one patch: from the earlier plan, and afresh.
#include <cmath>
#include <optional>
#include <random>

#include <symplan/cholesky_plan.hpp>

#include "bench/ordering/edges.hpp"
#include "bench/support/trial.hpp"
#include "symbolic/graph.hpp"

namespace {

using namespace symplan;
using namespace symplan::bench;

constexpr int kPatches = 3;
constexpr int kVerticesPerPatchVertex = 100;
constexpr int kPatchVerticesPerEdge = 10;

// The vertices that are nearest to a random one.
std::vector<int> random_patch(const symbolic::Graph& graph, std::mt19937& random) {
  const std::size_t size = std::max(2, graph.size() / kVerticesPerPatchVertex);
  std::vector<int> patch{static_cast<int>(random() % graph.size())};
  std::vector<bool> is_inside(graph.size());
  is_inside[patch[0]] = true;
  for (std::size_t next = 0; next < patch.size(); ++next)
    for (const int neighbour : graph[patch[next]])
      if (patch.size() < size && !is_inside[neighbour]) {
        is_inside[neighbour] = true;
        patch.push_back(neighbour);
      }
  return patch;
}

// New edges join random pairs, however far apart in the patch.
Pattern with_contacts(const Pattern& pattern, const std::vector<int>& patch, std::mt19937& random) {
  Edges edges;
  pattern.for_each_entry(
      [&](int row, int column, int /*entry*/) { edges.emplace_back(column, row); });
  for (std::size_t edge = 0; edge <= patch.size() / kPatchVerticesPerEdge; ++edge) {
    const int from = patch[random() % patch.size()];
    edges.emplace_back(from, patch[random() % patch.size()]);
  }
  return lower_pattern(pattern.rows(), std::move(edges));
}

// Geometric means over the patches.
struct Tally {
  double seconds = 1, flops = 1;

  template <class Analyze>
  void add(const Effort& effort, Analyze analyze) {
    std::optional<CholeskyPlan> plan;
    const double time = fastest(
        effort, [&] { plan = analyze(); }, [&] { plan.reset(); });
    seconds *= std::pow(time, 1.0 / kPatches);
    flops *= std::pow(plan->flops(), 1.0 / kPatches);
  }

  void report(const Trial& trial, const char* name) const {
    trial.report(name, "seconds", seconds);
    trial.report(name, "flops", flops);
  }
};

}  // namespace

int main(int argc, char** argv) {
  return run_trial(argc, argv, {}, [](const Trial& trial) {
    const Matrix lower = trial.load();
    const Pattern pattern = Pattern::csc(lower.size(), lower.size(), lower.starts, lower.rows);
    const AnalysisOptions options{Triangle::lower, Ordering::dissection, 1, trial.threads};
    const CholeskyPlan earlier = analyze_cholesky(pattern, options);
    const symbolic::Graph graph = symbolic::graph_of(pattern, Triangle::lower);

    std::mt19937 random(1);
    const Effort effort = trial.effort("seconds", 1);
    Tally reused, fresh;
    for (int patch = 0; patch < kPatches; ++patch) {
      const Pattern changed = with_contacts(pattern, random_patch(graph, random), random);
      reused.add(effort, [&] { return analyze_cholesky(changed, earlier, options); });
      fresh.add(effort, [&] { return analyze_cholesky(changed, options); });
    }
    reused.report(trial, "symplan reused");
    fresh.report(trial, "symplan fresh");
  });
}
