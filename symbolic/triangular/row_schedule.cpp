#include "symbolic/triangular/row_schedule.hpp"

#include <algorithm>
#include <limits>

namespace symplan::symbolic {
namespace {

// A block takes about so long for itself, and for each of its needs.
constexpr double kCyclesPerColumn = 1.6;
// More bands let more windows overlap, but cut the caller's runs of rows shorter.
constexpr Index kBandsPerWindow = 6;
// Beyond this many, tasks grow instead.
constexpr Offset kMostWindows = 16;
// Fewer tasks than this would not pay for a second thread.
constexpr double kFewestTasks = 10;

// Cuts one window after another into bands. Their edges follow from the levels and rows that they
// span, so that no entry is read twice.
class BandCutter {
 public:
  explicit BandCutter(const RowBlocks& blocks) : blocks_(blocks), levels_(blocks.rows()) {}

  /// Takes blocks from row `first` on, until they hold this much work. Returns the next row.
  Index add_window(Index first, Offset wanted) {
    window_.clear();
    Offset work = 0;
    Index links = links_;
    Run run{{first, first}, kNone, 0, first};
    const auto keep = [&](Run whole) { window_.push_back(whole); };  // by value, for registers
    const Index end = blocks_.visit_while({first, blocks_.rows()}, [&](const RowBlock& block) {
      const Index level = find_level(block, links), row = block.rows.begin;
      if (level != run.level) {
        if (row > first) keep(run);
        run = {{row, row}, level, 0, row};
      }
      run.rows.end = block.rows.end;
      run.work += count_of(block.needs) + 1;
      run.least_need = std::min(run.least_need, blocks_.least_column(block));
      return (work += count_of(block.needs) + 1) < wanted;
    });
    keep(run);
    links_ = links;
    cut(end, work / kBandsPerWindow);
    return end;
  }

  Schedule schedule() const {
    std::vector<float> costs;
    std::vector<Edge> edges;
    for (Index task = 0; task < count_of(bands_); ++task) {
      const Band& band = bands_[task];
      costs.push_back(static_cast<float>(kCyclesPerColumn * static_cast<double>(band.work)));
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

  Lists<Range> runs;  // by task

 private:
  struct Run {
    Range rows;
    Index level, work, least_need;
  };

  struct Band {
    Index window_end;  // a row
    Range levels;
    Offset work = 0;
    Index least_need = std::numeric_limits<Index>::max();
  };

  // A level, except that along a chain of neighbouring rows it rises only in long jumps, so that
  // bands leave such runs whole. No row is below one that it needs, which is all that bands
  // require.
  Index find_level(const RowBlock& block, Index& links) {
    constexpr std::uint32_t kRun = 128;
    std::span<const Index> needs = block.needs;
    Index* const levels = levels_.data();
    Index level = 0;
    links = !needs.empty() && needs.back() == block.rows.begin - 1 ? links + 1 : 0;
    if (links > 0) {
      level = levels[needs.back()] + static_cast<Index>(links % kRun == 0 ? kRun : 0);
      needs = needs.first(needs.size() - 1);
    }
    if (!needs.empty()) level = highest_level(needs, levels, level - 1) + 1;
    level = std::min<Index>(level, kMaxIndex - kRun);
    set_level(levels, block.rows, level);
    return level;
  }

  // Each band gets about `share` of the work.
  void cut(Index window_end, Offset share) {
    Range levels{window_.front().level, 0};
    for (const Run& run : window_)
      levels = {std::min(levels.begin, run.level), std::max(levels.end, run.level + 1)};
    by_level_.assign(levels.size(), 0);
    for (const Run& run : window_) by_level_[run.level - levels.begin] += run.work;

    const Index first_band = count_of(bands_);
    for (Index level = levels.begin; level < levels.end; ++level) {
      const Offset work = by_level_[level - levels.begin];
      if (work == 0) continue;
      if (level == levels.begin || bands_.back().work + work / 2 > share)
        bands_.push_back({window_end, {level, level}});
      bands_.back().levels.end = level + 1;
      bands_.back().work += work;
      by_level_[level - levels.begin] = count_of(bands_) - 1 - first_band;
    }

    const auto by_band = collect_lists<Range>(count_of(bands_) - first_band, [&](auto emit) {
      for (const Run& run : window_) emit(by_level_[run.level - levels.begin], run.rows);
    });
    for (Index band = 0; band < by_band.size(); ++band) runs.push_list(by_band[band]);
    for (const Run& run : window_) {
      Band& band = bands_[first_band + by_level_[run.level - levels.begin]];
      band.least_need = std::min(band.least_need, run.least_need);
    }
  }

  const RowBlocks& blocks_;
  RawArray<Index> levels_;  // by row
  Index links_ = 0;
  Array<Run> window_;       // its neighbours of one level
  Array<Offset> by_level_;  // first the work, then the band
  std::vector<Band> bands_;
};

RowSchedule in_one_task(Index rows, double cycles) {
  RowSchedule all;
  all.schedule = make_schedule({static_cast<float>(cycles)}, {});
  if (rows > 0) all.runs.items.push_back({0, rows});
  all.runs.close_list();
  return all;
}

}  // namespace

RowSchedule schedule_rows(const RowBlocks& blocks, double task_cycles) {
  const Offset work = blocks.totals.needs + blocks.totals.blocks;
  const double cycles = kCyclesPerColumn * static_cast<double>(work);
  if (blocks.is_chain || cycles <= kFewestTasks * task_cycles)
    return in_one_task(blocks.rows(), cycles);

  const auto windows = static_cast<int>(
      std::clamp<double>(cycles / (kBandsPerWindow * task_cycles), 1, kMostWindows));
  BandCutter cutter(blocks);
  for (Index row = 0; row < blocks.rows();) row = cutter.add_window(row, divide_up(work, windows));
  Schedule schedule = cutter.schedule();
  // Bands that no second thread can use would only scatter the rows.
  if (schedule.parallelism() < kLeastParallelism) return in_one_task(blocks.rows(), cycles);
  return {std::move(cutter.runs), std::move(schedule)};
}

}  // namespace symplan::symbolic
