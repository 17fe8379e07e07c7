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

Lists<Index> values_by_columns(const std::vector<Place>& places, Index slots) {
  return symbolic::collect_lists<Index>(slots, [&](auto emit) {
    for (Index p = 0; p < count_of(places); ++p)
      if (places[p].column != kNone) emit(places[p].column, p);
  });
}

// Left-looking. An entry (j, k) holds l_jk d_k until column j needs it, and l_jk from then on.
class FactorWriter {
 public:
  FactorWriter(const FactorLayout& layout, const std::vector<Place>& places, const Pivots& pivots)
      : layout_(layout),
        places_(places),
        pivots_(pivots),
        left_(tape_by_rows(layout)),
        values_(values_by_columns(places, layout.slots())),
        unscaled_(layout.tape.items.size()) {}

  // A column that takes very many products is summed in several blocks.
  void add_column(std::vector<Statement>& statements, Index j) {
    cells_ = {{j, layout_.unknowns[j] == kNone ? pivots_.padding() : ""}};
    for (const Index p : values_[j]) {
      std::string& sum = cells_[places_[p].row];
      sum += fill(sum.empty() ? "values[$]" : " + values[$]", {p});
    }
    cells_[j] = fill("w[$] = $", {j, cells_[j].empty() ? "0" : cells_[j]});

    Offset operations = 1 + values_.length(j);
    std::span<const Entry> rest = left_[j];
    do {
      std::size_t count = 0;
      for (Offset products = 0; count < rest.size() && products < kLargestBlock; ++count) {
        products += end_of(rest[count]) - rest[count].at;
        operations += 1 + end_of(rest[count]) - rest[count].at;
      }
      statements.push_back({block(j, rest.first(count), count == rest.size()), operations});
      operations = 0;
      rest = rest.subspan(count);
    } while (!rest.empty());
  }

 private:
  static constexpr Offset kLargestBlock = 3 * kOperationsPerRoutine;

  Offset end_of(Entry entry) const { return layout_.tape.starts[entry.column + 1]; }

  std::string block(Index j, std::span<const Entry> entries, bool is_last) {
    std::map<Index, std::string> variables{{j, "d"}};
    std::string updates = entries.empty() ? "" : "    real m;\n";
    for (const Entry entry : entries) {
      updates += fill("    m = $ * w[$];", {unscaled_[entry.at], layout_.pivots() + entry.column});
      for (Offset at = entry.at; at < end_of(entry); ++at) {
        const auto variable =
            variables.try_emplace(layout_.tape.items[at], fill("s$", {count_of(variables)})).first;
        if ((at - entry.at + 1) % kTermsPerLine == 0) updates += "\n     ";
        updates += fill(" $ -= $ * m;", {variable->second, unscaled_[at]});
      }
      updates += fill(" w[$] = m;\n", {layout_.first_tape_cell() + entry.at});
    }

    std::string text = layout_.unknowns[j] == kNone
                           ? "  { /* padding */\n"
                           : fill("  { /* column $ */\n", {layout_.unknowns[j] + 1});
    for (const auto& [row, variable] : variables) {
      const std::string start = std::exchange(cells_[row], variable);
      text += fill("    real $ = $;\n", {variable, start.empty() ? "0" : start});
    }
    text += updates;
    for (auto& [row, sum] : cells_) text += store(row, j, sum, is_last);
    return text + "  }\n";
  }

  // Leaves in `sum` where its value can be read from now on.
  std::string store(Index row, Index j, std::string& sum, bool is_last) {
    const Offset cell = layout_.cell(row, j);
    const bool is_on_tape = j < layout_.tape.size();
    if (is_on_tape && row == j && is_last)
      return fill("    w[$] = 1 / $;\n", {cell, pivots_.mended(sum, j)});

    // A lone value can be read where the caller has it.
    const bool is_lone = sum.starts_with("values") && sum.find('+') == std::string::npos;
    std::string text;
    if (sum != in_work(cell) && !(is_on_tape && is_lone))
      text = fill("    w[$] = $;\n", {cell, std::exchange(sum, in_work(cell))});
    if (is_on_tape && row != j) unscaled_[cell - layout_.first_tape_cell()] = sum;
    return text;
  }

  const FactorLayout& layout_;
  const std::vector<Place>& places_;
  const Pivots& pivots_;
  Lists<Entry> left_;
  Lists<Index> values_;                 // of each column
  std::vector<std::string> unscaled_;   // where each entry's l_jk d_k is
  std::map<Index, std::string> cells_;  // of the column at hand: each row's sum so far
};

}  // namespace

std::string add_unrolled_factor(Source& source, const FactorLayout& layout,
                                const std::vector<Place>& places, const Pivots& pivots) {
  FactorWriter writer(layout, places, pivots);
  std::vector<Statement> columns;
  for (Index j = 0; j < layout.slots(); ++j) writer.add_column(columns, j);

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
    add_difference(forward, y(j), layout.unknowns[j] == kNone ? "0" : of("b", j), products);
  }
  for (Index j = layout.slots() - 1; j >= layout.tape.size(); --j)
    if (layout.unknowns[j] != kNone) add_difference(backward, of("x", j), y(j), {});
  for (Index j = layout.tape.size() - 1; j >= 0; --j) {
    std::vector<std::string> products;
    for (Offset at = layout.tape.starts[j + 1] - 1; at >= layout.tape.starts[j]; --at)
      products.push_back(l(at) + " * " + of("x", layout.tape.items[at]));
    add_difference(backward, of("x", j), y(j) + " * " + in_work(layout.pivots() + j), products);
  }

  const std::initializer_list<std::string_view> parameters{"real* DEMO_RESTRICT w", "const real* b",
                                                           "real* x"};
  return {source.add_unrolled("forward", "y = L^-1 b, row by row.", parameters, forward),
          source.add_unrolled("backward", "x = L^-T D^-1 y.", parameters, backward)};
}

}  // namespace symplan::codegen
