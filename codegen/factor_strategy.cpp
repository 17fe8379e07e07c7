#include "codegen/factor_strategy.hpp"

#include <array>
#include <limits>
#include <optional>

namespace symplan::codegen {
namespace {

// The last of these puts everything on the tape.
constexpr std::array kLongestTapeColumns{2, 4, 6, 8, 12, 16, std::numeric_limits<int>::max()};
// Each length has a loop of its own, whose size grows with the square.
constexpr int kLongestTabledColumn = 16;
// The tape's table has an item for each update. This keeps it near the size of the matrix.
constexpr Offset most_tabled_updates(Offset columns) { return 40000 + 12 * columns; }
// Unrolling this many operations must halve one phase to be worth its size.
constexpr double kOperationsPerHalving = 60000;

// What a layout asks of the processor. Times are in cycles, roughly.
struct Load {
  Load(const FactorLayout& layout, Offset stored_values)
      : slots(layout.slots()),
        values(stored_values),
        columns(layout.tape.size()),
        batches(count_of(layout.batches.sizes)),
        entries(std::ssize(layout.tape.items)),
        groups(layout.groups()),
        tiles(std::ssize(layout.tiles.items)) {
    for (Index column = 0; column < columns; ++column) {
      updates += symbolic::triangle_size(layout.tape.length(column));
      longest = std::max(longest, layout.tape.length(column));
    }
    for (const TileUpdate update : layout.updates.items) {
      tile_targets += update.height;
      tile_products += Offset{update.last - update.first + 1} * update.height;
    }
  }

  Offset factor_operations() const { return values + updates + entries + slots; }
  Offset solve_operations() const { return 2 * (entries + slots); }
  bool fits_tables() const {
    return longest <= kLongestTabledColumn && updates <= most_tabled_updates(slots);
  }

  double factor_time(bool unrolled) const {
    const double tape =
        unrolled ? 3.0 * columns + 0.8 * values + 1.5 * entries + 0.6 * updates
                 : 5.0 * columns + 1.3 * values + 2.0 * entries + 1.3 * updates + 20.0 * batches;
    return tape + slots + 110.0 * groups + 16.0 * tiles + 3.0 * tile_targets + 8.5 * tile_products;
  }

  double solve_time(bool unrolled) const {
    const double tape = unrolled ? 2.0 * slots + 1.7 * entries
                                 : 2.5 * slots + 2.0 * columns + 2.6 * entries + 25.0 * batches;
    return tape + 50.0 * groups + 7.0 * tiles;
  }

  Index slots;
  Offset values;
  Index columns, batches, longest = 0;
  Offset entries, updates = 0;
  Index groups;
  Offset tiles, tile_targets = 0, tile_products = 0;
};

}  // namespace

FactorStrategy choose_strategy(const symbolic::Analysis& analysis, Offset unroll_budget) {
  const FactorPattern pattern(analysis);
  std::optional<FactorStrategy> best;
  double least = 0;
  for (const int longest : kLongestTapeColumns) {
    if (longest > kLongestTabledColumn && pattern.tree.entries() > unroll_budget) break;
    const FactorLayout layout(pattern, longest);
    const Load load(layout, analysis.pattern.entries());
    for (const auto& [factor, solve] : {std::pair{false, false}, {false, true}, {true, true}}) {
      const Offset unrolled =
          (factor ? load.factor_operations() : 0) + (solve ? load.solve_operations() : 0);
      if (unrolled > unroll_budget || !(factor || load.fits_tables())) continue;
      // A product, because a share saved is worth the same in either phase.
      const double cost = load.factor_time(factor) * load.solve_time(solve) *
                          (1 + static_cast<double>(unrolled) / kOperationsPerHalving);
      if (best && cost >= least) continue;
      best = {layout, factor, solve, unrolled};
      least = cost;
    }
  }
  return std::move(best).value();
}

}  // namespace symplan::codegen
