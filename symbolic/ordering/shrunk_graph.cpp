#include "symbolic/ordering/shrunk_graph.hpp"

#include "symbolic/ordering/tiny_graph.hpp"
#include "symbolic/ordering/twins.hpp"

namespace symplan::symbolic {
namespace {

// Merging does not pay unless it saves one vertex in this many.
constexpr Index kRarestTwin = 32;

}  // namespace

ShrunkGraph::ShrunkGraph(const Graph& graph, const AnalysisOptions& options) : whole_(graph) {
  if (!options.last.empty()) is_last_.resize(graph.size());
  for (const Index unknown : options.last) is_last_[unknown] = 1;

  if (!options.block_sizes.empty())
    merge_blocks(options.block_sizes);
  else if (!is_tiny(graph) && !is_too_sparse_for_twins(graph) && seems_to_have_twins(graph))
    merge_twins();
  if (!merged_) weights_.assign(graph.size(), 1);

  if (!is_tiny(neighbours())) peeling_ = peeled(neighbours(), weights_, is_last_);
  if (peeling_ && !is_last_.empty()) is_last_ = gathered(is_last_, peeling_->vertices);
}

const Graph& ShrunkGraph::neighbours() const {
  if (peeling_) return peeling_->core.neighbours;
  return merged_ ? *merged_ : whole_;
}

// Twins have the same neighbours, so the first one's list serves for all.
void ShrunkGraph::merge_twins() {
  const Array<Index> firsts = first_twins(whole_);
  Index saved = 0;
  for (Index vertex = 0; vertex < whole_.size(); ++vertex)
    saved += static_cast<Index>(firsts[vertex] != vertex);
  if (saved <= whole_.size() / kRarestTwin) return;

  group(firsts);
  Array<Index> leaders(members_.size());
  Array<Index> place_of(whole_.size(), kNone);
  for (Index place = 0; place < members_.size(); ++place)
    place_of[leaders[place] = members_[place].front()] = place;
  merged_ = restricted(whole_, leaders, place_of);
}

void ShrunkGraph::merge_blocks(std::span<const Index> sizes) {
  Array<Index> firsts;
  firsts.reserve(whole_.size());
  for (std::size_t block = 0; count_of(firsts) < whole_.size(); ++block)
    firsts.insert(firsts.end(), sizes[block % sizes.size()], count_of(firsts));
  group(firsts);
  merged_ = contracted(whole_, {}, members_, group_of_).neighbours;
  are_all_twins_ = false;
}

// Vertices with the same first form a group, except that each last unknown stands alone.
void ShrunkGraph::group(std::span<const Index> firsts) {
  Array<Index> group_of_first(whole_.size(), kNone);
  group_of_.resize(whole_.size());
  Index groups = 0;
  for (Index vertex = 0; vertex < whole_.size(); ++vertex) {
    Index& shared = group_of_first[firsts[vertex]];
    if (!is_last_.empty() && is_last_[vertex] != 0)
      group_of_[vertex] = groups++;
    else
      group_of_[vertex] = shared == kNone ? shared = groups++ : shared;
  }
  members_ = members_of(group_of_, groups);
  weights_.resize(groups);
  for (Index group = 0; group < groups; ++group) weights_[group] = members_.length(group);
  if (is_last_.empty()) return;
  for (Index group = 0; group < groups; ++group) is_last_[group] = is_last_[members_[group][0]];
  is_last_.resize(groups);
}

EliminationTree ShrunkGraph::expanded(const EliminationTree& tree) const {
  EliminationTree result = peeling_ ? postordered(peeling_->before(tree)) : postordered(tree);
  if (!merged_) return result;
  result = with_members(result);
  if (are_all_twins_) return result;
  return postordered(eliminate(whole_, std::move(result.permutation)));
}

// The columns of twins form a chain, in which each has one entry less than the one before.
EliminationTree ShrunkGraph::with_members(const EliminationTree& of_groups) const {
  EliminationTree tree;
  tree.resize(whole_.size());
  Array<Index> first_columns(of_groups.size());
  Index end = whole_.size();
  for (Index k = of_groups.size() - 1; k >= 0; --k) {
    const std::span<const Index> members = members_[of_groups.permutation[k]];
    const Index first = first_columns[k] = end - count_of(members);
    for (Index column = first; column < end; ++column) {
      tree.permutation[column] = members[column - first];
      tree.parents[column] = column + 1;
      tree.counts[column] = of_groups.counts[k] - (column - first);
    }
    const Index parent = of_groups.parents[k];
    tree.parents[std::exchange(end, first) - 1] = parent == kNone ? kNone : first_columns[parent];
  }
  return tree;
}

}  // namespace symplan::symbolic
