// Places the update matrices that pass from one cluster to another.
#pragma once

#include <vector>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Hands out memory to clusters in postorder. Whoever is given memory that was used before must
/// wait for its last reader, so the caller says which readers may be waited for.
class UpdatePool {
 public:
  /// Returns the lowest place for `size` cells, among those that were last read by a cluster below
  /// `long_finished` or in `descendants`. Readers of the first kind are added to `waits`.
  Offset acquire(Offset size, Index long_finished, Range descendants, std::vector<Index>& waits);

  void release(Extent cells, Index reader);

  Offset size() const { return size_; }

 private:
  struct FreeBlock {
    Extent cells;
    Index reader;
  };

  std::vector<FreeBlock> free_;  // by address
  Offset size_ = 0;
};

}  // namespace symplan::symbolic
