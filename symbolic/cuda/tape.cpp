#include "symbolic/cuda/tape.hpp"

#include <algorithm>
#include <vector>

namespace symplan::symbolic::cuda {
namespace {

// 96 KB of doubles, which every supported device gives a block.
constexpr Offset kMostCells = 12000;

struct Term {
  Index ready;  // the first round that may read it
  Product product;
};

Term term(Index ready, Offset left, Offset reciprocal, Offset right) {
  return {ready,
          {static_cast<Cell>(left), static_cast<Cell>(reciprocal), static_cast<Cell>(right)}};
}

// Puts each instruction in the first round in which its operands are ready and a thread is free.
class Scheduler {
 public:
  Scheduler(Array<Instruction>& program, Index zero)
      : program_(program), nothing_(term(0, zero, zero, zero)) {}

  /// Returns the first round that may read the target, which is at least `round`.
  Index add(Offset target, std::vector<Term>& terms, Index round, bool inverts = false) {
    using Kind = Instruction::Kind;
    std::ranges::stable_sort(terms, {}, &Term::ready);
    if (terms.empty() && inverts) terms.push_back(nothing_);
    // An odd one out goes last, where it holds up the least.
    if (terms.size() % 2 != 0) terms.push_back(nothing_);
    for (std::size_t at = 0; at < terms.size(); at += 2, ++round) {
      round = std::max({round, terms[at].ready, terms[at + 1].ready});
      while (round < count_of(taken_) && taken_[round] == kTapeWidth) ++round;
      taken_.resize(std::max(count_of(taken_), round + 1));
      program_.resize(taken_.size() * kTapeWidth);
      program_[round * kTapeWidth + taken_[round]++] = {
          inverts && at + 2 == terms.size() ? Kind::subtract_and_invert : Kind::subtract,
          static_cast<Cell>(target), terms[at].product, terms[at + 1].product};
    }
    terms.clear();
    return round;
  }

 private:
  Array<Instruction>& program_;
  Term nothing_;
  std::vector<int> taken_;
};

// The exact pattern of L below its diagonal. A place is a position in `rows`.
class FactorPattern {
 public:
  explicit FactorPattern(const Analysis& analysis)
      : unknown_(analysis.tree.permutation), size_(analysis.tree.size()) {
    for_each_factor_column(graph_of(analysis.pattern, analysis.triangle), analysis.tree,
                           [&](Index, auto rows) { rows_.push_list(rows.subspan(1)); });
    by_rows_ = collect_lists<InRow>(size_, [&](auto emit) {
      for (Index column = 0; column < size_; ++column)
        for (Offset place = rows_.starts[column]; place < rows_.starts[column + 1]; ++place)
          emit(rows_.items[place], InRow{column, static_cast<Index>(place)});
    });
    // Low columns go first, since the most work waits for them.
    order_ = members_of(analysis.levels(), size_).items;
  }

  Array<Index> sources(const MatrixSources& matrix) const {
    Array<Index> sources(cell(std::ssize(rows_.items)), kNone);
    for (Index column = 0; column < size_; ++column)
      for (const Entry entry : matrix.below[column])
        sources[cell(place_of(entry.row, column))] = entry.source;
    return sources;
  }

  // With U = L D, u_ij = a_ij - sum of u_ik u_jk / d_k.
  Array<Instruction> factor_program() const {
    Array<Instruction> program;
    Scheduler scheduler(program, size_);
    Array<Index> ready(size_);
    std::vector<std::vector<Term>> terms(size_);  // by row
    for (const Index j : order_) {
      for (const auto [k, first] : by_rows_[j])
        for (Offset place = first; place < rows_.starts[k + 1]; ++place)
          terms[rows_.items[place]].push_back(
              term(ready[k], cell(place), unknown_[k], cell(first)));
      ready[j] = scheduler.add(unknown_[j], terms[j], 0, /*inverts=*/true);
      for (Offset place = rows_.starts[j]; place < rows_.starts[j + 1]; ++place)
        ready[j] = std::max(ready[j], scheduler.add(cell(place), terms[rows_.items[place]], 0));
    }
    return program;
  }

  // y_i = b_i - sum of u_ik y_k / d_k, and then z_j = y_j - sum of u_ij z_i / d_i.
  Array<Instruction> solve_program() const {
    Array<Instruction> program;
    Scheduler scheduler(program, size_);
    Array<Index> ready(size_);
    std::vector<Term> terms;
    const auto vector = [&](Index j) { return cell(std::ssize(rows_.items)) + unknown_[j]; };
    const auto add_term = [&](Offset place, Index known) {
      terms.push_back(term(ready[known], cell(place), unknown_[known], vector(known)));
    };
    for (const Index i : order_) {
      for (const auto [k, place] : by_rows_[i]) add_term(place, k);
      ready[i] = scheduler.add(vector(i), terms, 0);
    }
    for (auto j = order_.rbegin(); j != order_.rend(); ++j) {
      for (Offset place = rows_.starts[*j]; place < rows_.starts[*j + 1]; ++place)
        add_term(place, rows_.items[place]);
      ready[*j] = scheduler.add(vector(*j), terms, ready[*j]);
    }
    return program;
  }

 private:
  struct InRow {
    Index column, place;
  };

  Offset cell(Offset place) const { return size_ + 1 + place; }
  Offset place_of(Index row, Index column) const {
    const auto rows = rows_[column];
    return rows_.starts[column] + (std::ranges::lower_bound(rows, row) - rows.begin());
  }

  const Array<Index>& unknown_;
  Index size_;
  Lists<Index> rows_;
  Lists<InRow> by_rows_;
  Array<Index> order_;
};

}  // namespace

TapeLayout::TapeLayout(const Analysis& analysis, const MatrixSources& matrix) {
  const FactorPattern pattern(analysis);
  sources = pattern.sources(matrix);
  factor = pattern.factor_program();
  solve = pattern.solve_program();
}

bool TapeLayout::suits(const EliminationTree& tree) {
  constexpr double kLongestMeanColumn = 16;
  return tree.entries() + tree.size() < kMostCells &&
         tree.flops() <= kLongestMeanColumn * static_cast<double>(tree.entries());
}

}  // namespace symplan::symbolic::cuda
