// The tape as straight-line code. Every cell is summed in a register and stored once.
#include <map>

#include "codegen/loading.hpp"
#include "codegen/tape.hpp"

namespace symplan::codegen {
namespace {

// An entry of the tape: its column, and its place among all entries.
struct Entry {
  Index column;
  Offset at;
};

Lists<Entry> tape_by_rows(const FactorLayout& layout) {
  return symbolic::collect_lists<Entry>(layout.slots(), [&](auto emit) {
    for (Index column = 0; column < layout.tape.size(); ++column)
      for (Offset at = layout.tape.starts[column]; at < layout.tape.starts[column + 1]; ++at)
        emit(layout.tape.items[at], Entry{column, at});
  });
}

std::string in_work(Offset cell) { return fill("w[$]", {cell}); }

// Left-looking. An entry (j, k) holds l_jk d_k until column j needs it, and l_jk from then on.
class FactorWriter {
 public:
  FactorWriter(const FactorLayout& layout, const std::vector<Place>& places, const Pivots& pivots)
      : layout_(layout),
        places_(places),
        pivots_(pivots),
        left_(tape_by_rows(layout)),
        values_(symbolic::collect_lists<Index>(layout.slots(),
                                               [&](auto emit) {
                                                 for (Index p = 0; p < count_of(places); ++p)
                                                   if (places[p].column != kNone)
                                                     emit(places[p].column, p);
                                               })),
        unscaled_(layout.tape.items.size()) {}

  Statement column(Index j) {
    const bool is_padding = layout_.unknowns[j] == kNone;
    std::map<Index, Sum> sums{{j, {is_padding ? pivots_.padding() : ""}}};
    for (const Index p : values_[j]) {
      std::string& start = sums[places_[p].row].start;
      start += fill(start.empty() ? "values[$]" : " + values[$]", {p});
    }
    Offset operations = 1 + values_.length(j);
    for (const Entry entry : left_[j])
      for (Offset at = entry.at; at < layout_.tape.starts[entry.column + 1]; ++at, ++operations)
        sums[layout_.tape.items[at]].is_updated = true;

    std::string text = is_padding ? "  { /* padding */\n"
                                  : fill("  { /* column $ */\n", {layout_.unknowns[j] + 1});
    text += fill("    real d = w[$] = $;\n", {j, sums[j].initial()});
    int variables = 0;
    for (auto& [row, sum] : sums) {
      sum.name = row == j ? "d" : sum.is_updated ? fill("s$", {variables++}) : sum.start;
      if (row != j && sum.is_updated) text += fill("    real $ = $;\n", {sum.name, sum.initial()});
    }
    if (left_.length(j) > 0) text += "    real m;\n";
    for (const Entry entry : left_[j]) text += updates_from(entry, sums);
    for (const auto& [row, sum] : sums) text += store(row, j, sum);
    return {text + "  }\n", operations + left_.length(j)};
  }

 private:
  struct Sum {
    std::string start;
    std::string name = {};
    bool is_updated = false;

    std::string initial() const { return start.empty() ? "0" : start; }
  };

  std::string updates_from(Entry entry, const std::map<Index, Sum>& sums) const {
    std::string text =
        fill("    m = $ * w[$];", {unscaled_[entry.at], layout_.pivots() + entry.column});
    for (Offset at = entry.at; at < layout_.tape.starts[entry.column + 1]; ++at) {
      if ((at - entry.at + 1) % kTermsPerLine == 0) text += "\n     ";
      text += fill(" $ -= $ * m;", {sums.at(layout_.tape.items[at]).name, unscaled_[at]});
    }
    return text + fill(" w[$] = m;\n", {layout_.first_tape_cell() + entry.at});
  }

  std::string store(Index row, Index j, const Sum& sum) {
    const Offset cell = layout_.cell(row, j);
    if (j < layout_.tape.size()) {
      if (row == j) return fill("    w[$] = 1 / $;\n", {cell, pivots_.mended("d", j)});
      // A lone value can be read where the caller has it.
      const bool is_lone = !sum.is_updated && sum.start.find('+') == std::string::npos;
      unscaled_[cell - layout_.first_tape_cell()] = is_lone ? sum.start : in_work(cell);
      if (is_lone) return "";
    }
    return fill("    w[$] = $;\n", {cell, sum.name});
  }

  const FactorLayout& layout_;
  const std::vector<Place>& places_;
  const Pivots& pivots_;
  Lists<Entry> left_;
  Lists<Index> values_;                // of each column
  std::vector<std::string> unscaled_;  // where each entry's l_jk d_k is
};

}  // namespace

std::string add_unrolled_factor(Source& source, const FactorLayout& layout,
                                const std::vector<Place>& places, const Pivots& pivots) {
  FactorWriter writer(layout, places, pivots);
  std::vector<Statement> columns;
  columns.reserve(layout.slots());
  for (Index j = 0; j < layout.slots(); ++j) columns.push_back(writer.column(j));

  std::string calls;
  if (layout.groups() > 0) {
    add_clearing(source);
    calls = "  demo_clear(w + DEMO_TILES, DEMO_SCALED - DEMO_TILES);\n";
  }
  if (pivots.are_replaced()) calls += "  w[DEMO_SPARE] = 0;\n";
  if (std::ranges::all_of(places, [](Place place) { return place.row == kNone; }))
    calls += "  (void)values;\n";
  return calls + source.add_unrolled(
                     "factor", "Each column takes its products with the tape's earlier columns.",
                     {"const real* DEMO_RESTRICT values", "real* DEMO_RESTRICT w"}, columns);
}

// The tape's unknowns live in x. Each b_i is last read before x_i is first written.
TapeSolve add_unrolled_solve(Source& source, const FactorLayout& layout) {
  const Lists<Entry> left = tape_by_rows(layout);
  const auto of = [&](const char* vector, Index slot) {
    return fill("$[$]", {vector, layout.unknowns[slot]});
  };
  const auto y = [&](Index slot) {
    return slot >= layout.tape.size() ? in_work(slot) : of(left.length(slot) > 0 ? "x" : "b", slot);
  };
  const auto l = [&](Offset at) { return in_work(layout.first_tape_cell() + at); };

  std::vector<Statement> forward, backward;
  for (Index j = 0; j < layout.slots(); ++j) {
    if (j < layout.tape.size() && left.length(j) == 0) continue;
    std::vector<std::string> products;
    for (const Entry entry : left[j]) products.push_back(l(entry.at) + " * " + y(entry.column));
    forward.push_back(difference(y(j), layout.unknowns[j] == kNone ? "0" : of("b", j), products));
  }
  for (Index j = layout.slots() - 1; j >= layout.tape.size(); --j)
    if (layout.unknowns[j] != kNone) backward.push_back(difference(of("x", j), y(j), {}));
  for (Index j = layout.tape.size() - 1; j >= 0; --j) {
    std::vector<std::string> products;
    for (Offset at = layout.tape.starts[j + 1] - 1; at >= layout.tape.starts[j]; --at)
      products.push_back(l(at) + " * " + of("x", layout.tape.items[at]));
    backward.push_back(
        difference(of("x", j), y(j) + " * " + in_work(layout.pivots() + j), products));
  }

  const std::initializer_list<std::string_view> parameters{"real* DEMO_RESTRICT w", "const real* b",
                                                           "real* x"};
  return {source.add_unrolled("forward", "y = L^-1 b, row by row.", parameters, forward),
          source.add_unrolled("backward", "x = L^-T D^-1 y.", parameters, backward)};
}

}  // namespace symplan::codegen
