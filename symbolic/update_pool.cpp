#include "symbolic/update_pool.hpp"

#include <algorithm>

namespace symplan::symbolic {

Offset UpdatePool::acquire(Offset size, Index long_finished, Range descendants,
                           std::vector<Index>& waits) {
  if (size == 0) return 0;

  // The first gapless run of usable blocks that is long enough, or that reaches the pool's end.
  auto first = free_.begin();
  auto last = first;
  Extent run{size_, size_};
  for (; last != free_.end() && run.size() < size; ++last) {
    if (last->reader >= long_finished && !descendants.contains(last->reader)) continue;
    if (last->cells.begin != run.end) {
      first = last;
      run.begin = last->cells.begin;
    }
    run.end = last->cells.end;
  }
  if (run.empty() || (run.size() < size && run.end != size_))
    return std::exchange(size_, size_ + size);

  const Offset end = run.begin + size;
  for (auto block = first; block != last; ++block)
    if (!descendants.contains(block->reader)) waits.push_back(block->reader);
  if (run.end > end) (--last)->cells.begin = end;
  free_.erase(first, last);
  size_ = std::max(size_, end);
  return run.begin;
}

void UpdatePool::release(Extent cells, Index reader) {
  if (cells.empty()) return;
  const auto after = std::partition_point(free_.begin(), free_.end(), [&](const FreeBlock& block) {
    return block.cells.begin < cells.begin;
  });
  free_.insert(after, {cells, reader});
}

}  // namespace symplan::symbolic
