#include "symbolic/normal/product_plan.hpp"

#include <algorithm>

namespace symplan::symbolic {
namespace {

constexpr double kCyclesPerTask = 60e3;
constexpr double kCyclesPerTail = 12;
constexpr Index kPackedPerTask = 1 << 15;
// A check may ask the system how much memory is left.
constexpr Offset kEntriesPerCheck = 1 << 20;

struct Stored {
  Index at, source;
};

// Each vector's entries, by ascending index.
Lists<Stored> sorted_vectors(const ProductPlan& plan) {
  const Lists<Stored> by_index = collect_lists<Stored>(plan.size(), [&](auto emit) {
    plan.a.for_each_entry([&](Index row, Index column, Index entry) {
      if (plan.product == Product::AtA) std::swap(row, column);
      emit(row, Stored{column, entry});
    });
  });
  return collect_lists<Stored>(plan.vectors(), [&](auto emit) {
    for (Index index = 0; index < by_index.size(); ++index)
      for (const Stored entry : by_index[index]) emit(entry.at, Stored{index, entry.source});
  });
}

// Packs the vectors, and returns each bundle as its longest tail.
Array<Tail> pack_bundles(ProductPlan& plan) {
  const Lists<Stored> vectors = sorted_vectors(plan);
  plan.sources.reserve(vectors.items.size());
  Array<Tail> bundles;
  for (Index first = 0, width = 0; first < vectors.size(); first += width) {
    const std::span<const Stored> entries = vectors[first];
    width = 1;
    while (width < kWidestBundle && first + width < vectors.size() &&
           std::ranges::equal(entries, vectors[first + width], {}, &Stored::at, &Stored::at))
      ++width;

    Tail bundle{count_of(plan.sources), count_of(plan.indices), 0, first, width};
    for (Index k = 0; k < count_of(entries); ++k) {
      const bool is_repeat = k > 0 && entries[k].at == entries[k - 1].at;
      if (!is_repeat) plan.indices.push_back(entries[k].at);
      for (Index v = 0; v < width; ++v) {
        const Index source = vectors[first + v][k].source;
        if (is_repeat)
          plan.repeats.push_back({count_of(plan.sources) - width + v, source});
        else
          plan.sources.push_back(source);
      }
    }
    bundle.length = count_of(plan.indices) - bundle.indices;
    bundles.push_back(bundle);
  }
  return bundles;
}

Lists<Tail> tails_of(const ProductPlan& plan, std::span<const Tail> bundles) {
  return collect_lists<Tail>(plan.size(), [&](auto emit) {
    for (Tail tail : bundles)
      for (; tail.length > 0; --tail.length, ++tail.indices, tail.packed += tail.vectors)
        emit(plan.indices[tail.indices], tail);
  });
}

Pattern lower_triangle(const ProductPlan& plan, void (*accept)(Offset)) {
  // A column of M is at least as long as its longest tail, which shows a dense vector at once.
  const Index size = plan.size();
  Array<Index> longest(size, 1);
  for (Index j = 0; j < size; ++j)
    for (const Tail& tail : plan.tails[j]) longest[j] = std::max(longest[j], tail.length);
  Offset at_least = std::accumulate(longest.begin(), longest.end(), Offset{0});
  accept(at_least);

  Array<Index> seen_in(size, kNone), rows(Offset{size} + 1);
  const auto rows_of = [&](Index j) {
    Index count = 0;
    const auto add = [&](Index row) {
      rows[count] = row;
      count += static_cast<Index>(std::exchange(seen_in[row], j) != j);
    };
    add(j);
    for (const Tail& tail : plan.tails[j]) {
      if (count == size - j) break;
      for (Index k = 1; k < tail.length; ++k) add(plan.indices[tail.indices + k]);
    }
    return std::span(rows).first(count);
  };

  // Counting first keeps a product that is too large from taking any memory.
  Offset accepted = at_least;
  for (Index j = 0; j < size; ++j) {
    at_least += count_of(rows_of(j)) - longest[j];
    if (at_least > accepted + kEntriesPerCheck || j + 1 == size) accept(accepted = at_least);
  }
  std::ranges::fill(seen_in, kNone);
  Lists<Index> lower;
  lower.items.reserve(at_least);
  for (Index j = 0; j < size; ++j) {
    const std::span<Index> column = rows_of(j);
    if (!std::ranges::is_sorted(column)) std::ranges::sort(column);
    lower.push_list(column);
  }
  return Pattern::csc(size, size, lower.starts, lower.items);
}

Program<ProductStep> build_program(const ProductPlan& plan) {
  using Kind = ProductStep::Kind;
  ProgramBuilder<ProductStep> builder;
  std::vector<Index> packs;
  for (Index first = 0, count = 0; first < count_of(plan.sources); first += count) {
    count = std::min(kPackedPerTask, count_of(plan.sources) - first);
    packs.push_back(builder.add({Kind::pack, {first, first + count}}, 2.0 * count, {}));
  }
  const Index packed = builder.add({Kind::add_repeats, {}}, 2.0 * count_of(plan.repeats), packs);

  const auto starts = plan.lower.starts();
  double cost = 0;
  for (Index first = 0, j = 0; j < plan.size(); ++j) {
    cost += 2.0 * (starts[j + 1] - starts[j]);
    for (const Tail& tail : plan.tails[j])
      cost += kCyclesPerTail + (1 + 0.5 * tail.vectors) * tail.length;
    if (cost < kCyclesPerTask && j + 1 < plan.size()) continue;
    builder.add({Kind::multiply, {first, j + 1}}, std::exchange(cost, 0), {packed});
    first = j + 1;
  }
  return builder.finish();
}

}  // namespace

ProductPlan::ProductPlan(const Pattern& a, Product product, void (*accept)(Offset))
    : a(a), product(product) {
  accept(size());
  tails = tails_of(*this, pack_bundles(*this));
  lower = lower_triangle(*this, accept);
  program = build_program(*this);
}

}  // namespace symplan::symbolic
