#include "symbolic/row_schedule.hpp"

#include <algorithm>
#include <limits>

namespace symplan::symbolic {
namespace {

// More bands let more windows overlap, but cut the caller's runs of rows shorter.
constexpr Index kBandsPerWindow = 6;
// Beyond this many, tasks grow instead.
constexpr Offset kMostWindows = 16;
// Fewer tasks than this would not pay for a second thread.
constexpr double kFewestTasks = 6;

Offset work_of(const RowBlock& block) { return std::ssize(block.needs) + 1; }

// Cuts one window after another into bands. Their edges follow from the levels and rows that they
// span, so that no entry is read twice.
class BandCutter {
 public:
  explicit BandCutter(std::span<const RowBlock> blocks)
      : blocks_(blocks), levels_(blocks.back().rows.end), task_of_block_(blocks.size()) {}

  /// Takes blocks from `first` on, until they hold this much work. Returns the next.
  Index add_window(Index first, Offset wanted) {
    Range window{first, first}, levels{std::numeric_limits<Index>::max(), 0};
    Offset work = 0;
    for (; window.end < count_of(blocks_) && work < wanted; ++window.end) {
      const Index level = find_level(blocks_[window.end]);
      levels = {std::min(levels.begin, level), std::max(levels.end, level + 1)};
      work += work_of(blocks_[window.end]);
    }
    cut(window, levels, work / kBandsPerWindow);
    return window.end;
  }

  Schedule schedule(double cycles_per_entry) const {
    std::vector<float> costs;
    std::vector<Edge> edges;
    for (Index task = 0; task < count_of(bands_); ++task) {
      const Band& band = bands_[task];
      costs.push_back(static_cast<float>(cycles_per_entry * static_cast<double>(band.work)));
      // In each window that it reaches, it waits for the highest band that is not above it.
      Index awaited_window = kNone;
      for (Index earlier = task - 1; earlier >= 0; --earlier) {
        const Band& other = bands_[earlier];
        if (other.window_end == awaited_window || other.levels.begin >= band.levels.end) continue;
        if (other.window_end <= band.least_need && other.window_end != band.window_end) break;
        edges.push_back({earlier, task});
        awaited_window = other.window_end;
      }
    }
    return make_schedule(std::move(costs), edges);
  }

  Lists<Index> members() const { return members_of(task_of_block_, count_of(bands_)); }

 private:
  struct Band {
    Index window_end;  // a row
    Range levels;
    Offset work = 0;
    Index least_need = std::numeric_limits<Index>::max();
  };

  // A level, except that along a chain of neighbouring rows it rises only in long jumps, so that
  // bands leave such runs whole. No row is below one that it needs, which is all that bands
  // require.
  Index find_level(const RowBlock& block) {
    constexpr Index kRun = 128;
    std::span<const Index> needs = block.needs;
    links_ = !needs.empty() && needs.back() == block.rows.begin - 1 ? links_ + 1 : 0;
    Index level = 0;
    if (links_ > 0) {
      level = levels_[needs.back()] + (links_ % kRun == 0 ? kRun : 0);
      needs = needs.first(needs.size() - 1);
    }
    for (const Index earlier : needs) level = std::max(level, levels_[earlier] + 1);
    level = std::min<Index>(level, kMaxIndex - kRun);
    set_rows(levels_.data(), block.rows, level);
    return level;
  }

  // Each band gets about `share` of the work.
  void cut(Range window, Range levels, Offset share) {
    by_level_.assign(levels.size(), 0);
    const auto at_level_of = [&](const RowBlock& block) -> Offset& {
      return by_level_[levels_[block.rows.begin] - levels.begin];
    };
    for (Index block = window.begin; block < window.end; ++block)
      at_level_of(blocks_[block]) += work_of(blocks_[block]);

    const Index window_end = blocks_[window.end - 1].rows.end;
    for (Index level = levels.begin; level < levels.end; ++level) {
      const Offset work = by_level_[level - levels.begin];
      if (work == 0) continue;
      if (level == levels.begin || bands_.back().work + work / 2 > share)
        bands_.push_back({window_end, {level, level}});
      bands_.back().levels.end = level + 1;
      bands_.back().work += work;
      by_level_[level - levels.begin] = count_of(bands_) - 1;
    }

    for (Index block = window.begin; block < window.end; ++block) {
      Band& band = bands_[task_of_block_[block] = static_cast<Index>(at_level_of(blocks_[block]))];
      if (const auto needs = blocks_[block].needs; !needs.empty())
        band.least_need = std::min(band.least_need, needs.front());
    }
  }

  std::span<const RowBlock> blocks_;
  Array<Index> levels_;  // by row
  Index links_ = 0;
  Array<Offset> by_level_;  // first the work, then the task
  Array<Index> task_of_block_;
  std::vector<Band> bands_;
};

}  // namespace

RowSchedule in_one_task(Index blocks, double cycles) {
  RowSchedule all{{{0, blocks}, Array<Index>(blocks)},
                  make_schedule({static_cast<float>(cycles)}, {})};
  std::iota(all.blocks.items.begin(), all.blocks.items.end(), 0);
  return all;
}

Array<Index> levels_of_rows(const SortedRows& lower) {
  Array<Index> levels(lower.size());
  for (Index row = 0; row < lower.size(); ++row)
    for (const Index needed : single_row(lower, row).needs)
      levels[row] = std::max(levels[row], levels[needed] + 1);
  return levels;
}

RowSchedule schedule_rows(std::span<const RowBlock> blocks, double cycles_per_entry,
                          double task_cycles) {
  Offset work = 0;
  for (const RowBlock& block : blocks) work += work_of(block);
  const double cycles = cycles_per_entry * static_cast<double>(work);
  if (cycles <= kFewestTasks * task_cycles) return in_one_task(count_of(blocks), cycles);

  const auto windows = static_cast<int>(
      std::clamp<double>(cycles / (kBandsPerWindow * task_cycles), 1, kMostWindows));
  BandCutter cutter(blocks);
  for (Index block = 0; block < count_of(blocks);)
    block = cutter.add_window(block, divide_up(work, windows));
  Schedule schedule = cutter.schedule(cycles_per_entry);
  // Bands that no second thread can use would only scatter the rows.
  if (schedule.parallelism() < kLeastParallelism) return in_one_task(count_of(blocks), cycles);
  return {cutter.members(), std::move(schedule)};
}

}  // namespace symplan::symbolic
