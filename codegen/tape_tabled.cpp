// One loop for each length of column, with its body unrolled, and tables for the addresses.
#include <functional>
#include <set>

#include "codegen/loading.hpp"
#include "codegen/tape.hpp"

namespace symplan::codegen {
namespace {

// Runs body(length) for each column of the batch at hand.
std::string switch_on_length(const FactorLayout& layout,
                             const std::function<std::string(Index)>& body) {
  std::string cases;
  for (const Index length : std::set(layout.batches.shapes.begin(), layout.batches.shapes.end()))
    cases += loop_case(length, body(length), "j != end");
  return fill("    switch (demo_lengths[batch]) {\n$    }", {cases});
}

std::string factor_column(Index length, const Pivots& pivots) {
  std::string body = loop_line("const real r = 1 / $;", {pivots.mended("w[DEMO_PIVOTS + j]", "j")});
  for (Index i = 0; i < length; ++i)
    body += loop_line("const real u$ = l[$], m$ = u$ * r;", {i, i, i, i});
  Index update = 0;
  for (Index i = 0; i < length; ++i) {
    for (Index below = i; below < length; ++below)
      body += loop_line("w[demo_targets[t + $]] -= u$ * m$;", {update++, below, i});
    body += loop_line("l[$] = m$;", {i, i});
  }
  return body + loop_line("w[DEMO_PIVOTS + j++] = r;") +
         loop_line("l += $, t += $;", {length, update});
}

std::string forward_column(Index length) {
  if (length == 0) return loop_line("++j;");
  std::string body = loop_line("const real y = w[j++];");
  for (Index i = 0; i < length; ++i)
    body += loop_line("w[demo_rows[p + $]] -= l[p + $] * y;", {i, i});
  return body + loop_line("p += $;", {length});
}

// The parent's unknown, which was the last to be found, comes last.
std::string backward_column(Index length) {
  std::string body =
      loop_line("--j, p -= $;", {length}) + loop_line("y = w[j] * w[DEMO_PIVOTS + j];");
  for (Index i = length - 1; i >= 0; --i)
    body += loop_line("y -= l[p + $] * w[demo_rows[p + $]];", {i, i});
  return body + loop_line("x[demo_unknowns[j]] = w[j] = y;");
}

std::vector<Offset> targets_of(const FactorLayout& layout) {
  std::vector<Offset> targets;
  for (Index column = 0; column < layout.tape.size(); ++column) {
    const auto rows = layout.tape[column];
    for (std::size_t i = 0; i < rows.size(); ++i)
      for (const Index below : rows.subspan(i)) targets.push_back(layout.cell(below, rows[i]));
  }
  return targets;
}

std::string add_load(Source& source, const FactorLayout& layout, const std::vector<Place>& places,
                     const Pivots& pivots) {
  std::vector<Offset> cells;
  cells.reserve(places.size());
  for (const auto [row, column] : places)
    cells.push_back(row == kNone ? layout.spare() : layout.cell(row, column));
  add_clearing(source);
  add_loading(source, cells, layout.spare());
  std::string calls =
      "  demo_clear(w + DEMO_PIVOTS, DEMO_SPARE + 1 - DEMO_PIVOTS);\n  demo_load(values, w);\n";

  Array<Index> padding;
  for (Index slot = 0; slot < layout.slots(); ++slot)
    if (layout.unknowns[slot] == kNone) padding.push_back(slot);
  if (!padding.empty()) {
    source.add_table("padding", "The slots without an unknown.", padding);
    calls += fill("  for (ptrdiff_t k = 0; k < $; ++k) w[DEMO_PIVOTS + demo_padding[k]] = $;\n",
                  {count_of(padding), pivots.padding()});
  }

  source.add(R"(
DEMO_SWEEP void demo_keep_diagonal(real* w) {
  for (ptrdiff_t k = 0; k < DEMO_SLOTS; ++k) w[k] = w[DEMO_PIVOTS + k];
  w[DEMO_SPARE] = 0;
})");
  return calls + "  demo_keep_diagonal(w);\n";
}

}  // namespace

std::string add_tabled_factor(Source& source, const FactorLayout& layout,
                              const std::vector<Place>& places, const Pivots& pivots) {
  std::string calls = add_load(source, layout, places, pivots);
  if (layout.tape.size() == 0) return calls;

  source.add(fill("#define DEMO_BATCHES $ /* runs of equally long columns on the tape */",
                  {count_of(layout.batches.sizes)}));
  source.add_table("lengths", "The entries in each column of a batch.", layout.batches.shapes);
  source.add_table("batches", "The columns in each batch.", layout.batches.sizes);
  const bool has_entries = !layout.tape.items.empty();
  if (has_entries)
    source.add_table("targets", "The cell that each product is taken from.", targets_of(layout));
  source.add(fill(R"(
/* Each column is divided by its pivot, and takes its outer product from later columns. */
DEMO_ROUTINE void demo_factor_tape(real* w) {
  real* l = w + DEMO_TAPE;
  ptrdiff_t j = 0, t = 0;
  for (ptrdiff_t batch = 0; batch < DEMO_BATCHES; ++batch) {
    const ptrdiff_t end = j + demo_batches[batch];
$
  }
$})",
                  {switch_on_length(layout, [&](Index n) { return factor_column(n, pivots); }),
                   has_entries ? "" : "  (void)l, (void)t;\n"}));
  return calls + "  demo_factor_tape(w);\n";
}

TapeSolve add_tabled_solve(Source& source, const FactorLayout& layout) {
  source.add(R"(
DEMO_ROUTINE void demo_gather(real* w, const real* b) {
  ptrdiff_t j = 0;
  for (; j < DEMO_SLOTS % 2; ++j) w[j] = b[demo_unknowns[j]];
  for (; j < DEMO_SLOTS; j += 2) w[j] = b[demo_unknowns[j]], w[j + 1] = b[demo_unknowns[j + 1]];
})");
  TapeSolve calls{"  demo_gather(w, b);\n", ""};
  if (layout.groups() > 0) {
    source.add(fill(R"(
/* Downwards, so that what the padding writes is overwritten. */
DEMO_ROUTINE void demo_scatter(const real* w, real* x) {
  for (ptrdiff_t j = DEMO_SLOTS - 1; j >= $; --j) x[demo_unknowns[j]] = w[j];
})",
                    {layout.first_grouped}));
    calls.backward = "  demo_scatter(w, x);\n";
  }
  if (layout.tape.size() == 0) return calls;

  const bool has_entries = !layout.tape.items.empty();
  if (has_entries) {
    source.add_table("rows", "The slot of each entry on the tape.", layout.tape.items);
    source.add(fill(R"(
/* y = L^-1 y, for the columns on the tape. */
DEMO_ROUTINE void demo_forward_tape(real* DEMO_RESTRICT w, const real* DEMO_RESTRICT l) {
  ptrdiff_t j = 0, p = 0;
  for (ptrdiff_t batch = 0; batch < DEMO_BATCHES; ++batch) {
    const ptrdiff_t end = j + demo_batches[batch];
$
  }
})",
                    {switch_on_length(layout, forward_column)}));
    calls.forward += "  demo_forward_tape(w, w + DEMO_TAPE);\n";
  }
  source.add(fill(
      R"(
/* x = L^-T D^-1 y, for the same columns. */
DEMO_ROUTINE void demo_backward_tape(real* w, const real* l, real* x) {
  ptrdiff_t j = $, p = $;
  real y;
  for (ptrdiff_t batch = DEMO_BATCHES - 1; batch >= 0; --batch) {
    const ptrdiff_t end = j - demo_batches[batch];
$
  }
$})",
      {layout.tape.size(), std::ssize(layout.tape.items), switch_on_length(layout, backward_column),
       has_entries ? "" : "  (void)l, (void)p;\n"}));
  calls.backward += "  demo_backward_tape(w, w + DEMO_TAPE, x);\n";
  return calls;
}

}  // namespace symplan::codegen
