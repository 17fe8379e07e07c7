#include "src/pivoting/matching.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "src/pivoting/central_scales.hpp"

namespace symplan::pivoting {
namespace {

// Costs are -log |a_ij| in whole steps. That makes sums exact, and ties end the searches early.
using Cost = std::int64_t;
constexpr double kStepsPerOctave = 4;
constexpr Cost kUnreached = std::numeric_limits<Cost>::max();
// A scaled diagonal entry under 2^-6 needs a partner.
constexpr Cost kWeakDiagonal = 6 * kStepsPerOctave;

Cost steps_of(double value) { return std::llround(kStepsPerOctave * std::log2(std::abs(value))); }

struct Edge {
  Index column;
  Cost cost;
};

// The assignment of columns to rows with the least cost, by shortest augmenting paths. Throughout,
// cost_ij >= u_i + v_j, with equality where j is assigned to i.
class Assignment {
 public:
  Assignment(symbolic::Lists<Edge> edges, Array<Cost> first_v)
      : edges_(std::move(edges)),
        u_(edges_.size()),
        v_(std::move(first_v)),
        column_of_(edges_.size(), kNone),
        row_of_(edges_.size(), kNone),
        distances_(edges_.size(), kUnreached),
        came_from_(edges_.size()) {}

  /// Returns a row that can have no column, or kNone.
  Index complete() {
    tighten(u_, v_);
    tighten(v_, u_);
    for (Index row = 0; row < edges_.size(); ++row)
      if (diagonal_slack(row) == 0) column_of_[row] = row_of_[row] = row;
    for (Index row = 0; row < edges_.size(); ++row)
      if (column_of_[row] == kNone && !augment(row)) return row;
    return kNone;
  }

  Index column_of(Index row) const { return column_of_[row]; }
  Array<double> log_scales() const {
    Array<double> logs(u_.size());
    std::ranges::transform(u_, v_, logs.begin(), [](Cost u, Cost v) {
      return static_cast<double>(u + v) / (2 * kStepsPerOctave);
    });
    return logs;
  }
  Cost diagonal_slack(Index row) const {
    for (const Edge edge : edges_[row])
      if (edge.column == row) return edge.cost - u_[row] - v_[row];
    return kUnreached;
  }

 private:
  // The costs are symmetric, so rows serve for columns too.
  void tighten(Array<Cost>& own, const Array<Cost>& other) const {
    for (Index line = 0; line < edges_.size(); ++line) {
      Cost least = kUnreached;
      for (const Edge edge : edges_[line]) least = std::min(least, edge.cost - other[edge.column]);
      own[line] = least;
    }
  }

  // Dijkstra's search for the nearest free column. Among equals it goes breadth first.
  Index nearest_free_column(Index start) {
    Index nearest = kNone;
    Cost bound = kUnreached;
    Offset ticket = 0;
    const auto leave = [&](Index row, Cost so_far) {
      for (const auto [column, cost] : edges_[row]) {
        const Cost distance = so_far + cost - u_[row] - v_[column];
        if (distance >= std::min(bound, distances_[column])) continue;
        if (std::exchange(distances_[column], distance) == kUnreached) reached_.push_back(column);
        came_from_[column] = row;
        if (row_of_[column] == kNone) {
          nearest = column;
          bound = distance;
        } else {
          queue_.emplace_back(distance, ticket++, column);
          std::ranges::push_heap(queue_, std::greater());
        }
      }
    };
    queue_.clear();
    leave(start, 0);
    while (!queue_.empty() && std::get<0>(queue_.front()) < bound) {
      const auto [distance, turn, column] = queue_.front();
      std::ranges::pop_heap(queue_, std::greater());
      queue_.pop_back();
      if (distance == distances_[column]) leave(row_of_[column], distance);
    }
    return nearest;
  }

  bool augment(Index start) {
    const Index end = nearest_free_column(start);
    if (end == kNone) return false;
    const Cost length = distances_[end];
    u_[start] += length;
    for (const Index column : reached_) {
      const Cost lead = length - std::exchange(distances_[column], kUnreached);
      if (lead <= 0) continue;
      v_[column] -= lead;
      u_[row_of_[column]] += lead;
    }
    reached_.clear();
    for (Index column = end; column != kNone;) {
      const Index row = row_of_[column] = came_from_[column];
      std::swap(column, column_of_[row]);
    }
    return true;
  }

  symbolic::Lists<Edge> edges_;
  Array<Cost> u_, v_;
  Array<Index> column_of_, row_of_;

  Array<Cost> distances_;
  Array<Index> came_from_, reached_;
  Array<std::tuple<Cost, Offset, Index>> queue_;
};

// Neighbours on a cycle of the permutation make pairs. An odd cycle spares its best diagonal.
Array<Index> needs_of(const Assignment& assignment, Index size) {
  Array<Index> needs(size, kNone), cycle;
  std::vector<bool> is_seen(size);
  const auto slack = [&](Index unknown) { return assignment.diagonal_slack(unknown); };
  for (Index start = 0; start < size; ++start) {
    cycle.clear();
    for (Index at = start; !is_seen[at]; at = assignment.column_of(at)) {
      is_seen[at] = true;
      cycle.push_back(at);
    }
    std::rotate(cycle.begin(), std::ranges::min_element(cycle, {}, slack), cycle.end());
    for (std::size_t k = cycle.size() % 2; k < cycle.size(); k += 2) {
      if (slack(cycle[k]) > kWeakDiagonal) needs[cycle[k]] = cycle[k + 1];
      if (slack(cycle[k + 1]) > kWeakDiagonal) needs[cycle[k + 1]] = cycle[k];
    }
  }
  return needs;
}

}  // namespace

template <class T>
Matching<T> match(const factor::KeptMatrix<T>& matrix) {
  const symbolic::SortedRows& rows = matrix.rows();
  // Only the lower triangle supplies the costs if the two differ by rounding.
  auto edges = symbolic::collect_lists<Edge>(matrix.size(), [&](auto emit) {
    for (Index row = 0; row < matrix.size(); ++row)
      for (auto [at, end] = rows.places(row); at < end && rows.columns()[at] <= row; ++at) {
        if (matrix.values()[at] == 0) continue;
        const Index column = rows.columns()[at];
        const Cost cost = -steps_of(matrix.values()[at]);
        emit(row, Edge{column, cost});
        if (column != row) emit(column, Edge{row, cost});
      }
  });
  Array<Cost> first_v;
  for (Index row = 0; row < matrix.size(); ++row) {
    if (edges.length(row) == 0) return {.dependent = row};
    // Equilibration overflows on entries from both ends of the scalar type's range.
    const T scale = matrix.scales()[row];
    first_v.push_back(std::isnormal(scale) ? steps_of(scale) : 0);
  }

  Assignment assignment(std::move(edges), std::move(first_v));
  if (const Index row = assignment.complete(); row != kNone) return {.dependent = row};
  return {kNone, scales_from_logs<T>(assignment.log_scales()), needs_of(assignment, matrix.size())};
}

template Matching<double> match(const factor::KeptMatrix<double>&);
template Matching<float> match(const factor::KeptMatrix<float>&);

}  // namespace symplan::pivoting
