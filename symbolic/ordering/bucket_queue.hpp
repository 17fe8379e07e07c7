// A priority queue for scores that need only be compared roughly.
#pragma once

#include <algorithm>
#include <bit>

#include "symbolic/lists.hpp"

namespace symplan::symbolic {

/// Items count from 0. Scores within about 1% share a bucket, where the last in is the first out.
class BucketQueue {
 public:
  explicit BucketQueue(Index items) : items_(items), links_(items + kBuckets) {
    for (Index node = 0; node < count_of(links_); ++node) links_[node] = {node, node};
  }

  void insert(Index item, float score) {
    const Index head = items_ + bucket_of(score);
    const Index first = std::exchange(links_[head].next, item);
    links_[item] = {head, first};
    links_[first].previous = item;
    least_ = std::min(least_, head);
  }

  /// Does nothing to an item that is not queued.
  void remove(Index item) {
    const Link link = std::exchange(links_[item], {item, item});
    links_[link.previous].next = link.next;
    links_[link.next].previous = link.previous;
  }

  /// An item with the least score, or kNone.
  Index first() {
    while (least_ < count_of(links_) && links_[least_].next == least_) ++least_;
    return least_ < count_of(links_) ? links_[least_].next : kNone;
  }

 private:
  static constexpr int kStepBits = 6;
  static constexpr Index kBuckets = 48 << kStepBits;

  // The exponent and the leading digits of a float, which rise with it.
  static Index bucket_of(float score) {
    const Index above_one = std::bit_cast<Index>(1 + score) - std::bit_cast<Index>(1.0F);
    return std::min(above_one >> (23 - kStepBits), kBuckets - 1);
  }

  // Each bucket is a ring through its head. The heads follow the items.
  struct Link {
    Index previous, next;
  };

  Index items_;
  Array<Link> links_;
  Index least_ = items_ + kBuckets;
};

}  // namespace symplan::symbolic
