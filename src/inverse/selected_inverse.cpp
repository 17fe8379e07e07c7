#include <symplan/inverse.hpp>

#include <string>

#include "src/checks.hpp"
#include "src/factor/toolkit.hpp"
#include "src/inverse/entry_finder.hpp"

namespace symplan {
namespace {

using std::to_string;
using symbolic::Index;
using symbolic::Offset;

// Calls visit(first, size) for each block, and throws unless they cover the unknowns.
template <class Visit>
void for_each_block(Indices sizes, Index unknowns, Visit visit) {
  const bool repeats = sizes.size() == 1;
  Offset first = 0;
  for (std::size_t block = 0; repeats ? first < unknowns : block < sizes.size(); ++block) {
    const Offset size = sizes[repeats ? 0 : block];
    if (size < 1 || size > unknowns - first)
      throw Error("block_sizes: block " + to_string(block + 1) + " has size " + to_string(size) +
                  ", where " + to_string(unknowns - first) + " unknowns are left");
    visit(static_cast<Index>(first), static_cast<Index>(size));
    first += size;
  }
  check_size("unknowns in block_sizes", first, unknowns);
}

}  // namespace

template <Scalar T>
class SelectedInverse<T>::State {
 public:
  explicit State(const Factorization<T>& factor) : factor_(factor) {}

  Index size() const { return factor_.plan().size(); }
  const Pattern& pattern() const { return factor_.plan().pattern(); }

  /// Calls use(finder, numbers) for the factor as it is now.
  template <class Use>
  auto with_finder(Use use) {
    const numeric::Factor<T>& numbers = factor_.regular_numbers();
    if (!finder_ || !finder_->fits(numbers)) finder_.emplace(numbers);
    return use(*finder_, numbers);
  }

  /// list(want) calls want(row, column, place in `results`).
  template <class List>
  void find(T* results, const List& list) {
    with_finder([&](auto& finder, const auto& numbers) { finder.find(numbers, results, list); });
  }

  void take(Indices given_rows, Indices given_columns) {
    copy_indices(given_rows, "rows", size(), "rows", rows);
    copy_indices(given_columns, "columns", size(), "columns", columns);
  }

  std::vector<Index> rows, columns;

 private:
  const Factorization<T>& factor_;
  std::optional<inverse::EntryFinder<T>> finder_;
};

template <Scalar T>
SelectedInverse<T>::SelectedInverse(const Factorization<T>& factor)
    : state_(std::make_unique<State>(factor)) {}

template <Scalar T>
void SelectedInverse<T>::compute() {
  state_->with_finder([](auto& finder, const auto& numbers) { finder.cells(numbers); });
}

template <Scalar T>
void SelectedInverse<T>::diagonal(std::span<T> values) {
  check_size("values", std::ssize(values), state_->size());
  state_->with_finder([&](auto& finder, const auto& numbers) { finder.diagonal(numbers, values); });
}

template <Scalar T>
void SelectedInverse<T>::on_pattern(std::span<T> values) {
  check_size("values", std::ssize(values), state_->pattern().entries());
  state_->with_finder(
      [&](auto& finder, const auto& numbers) { finder.on_pattern(numbers, values); });
}

template <Scalar T>
InverseOnFactor<T> SelectedInverse<T>::export_lower() {
  return state_->with_finder([](auto& finder, const numeric::Factor<T>& numbers) {
    const symbolic::Analysis& analysis = numbers.analysis();
    const Pattern pattern = factor::exported_pattern(analysis);
    const auto& order = analysis.tree.permutation;
    const symbolic::ColumnBlocks& blocks = numbers.blocks();
    std::vector<T> values(pattern.entries());
    if (const T* const cells = finder.cells(numbers))
      pattern.for_each_entry([&](Index i, Index j, Index entry) {
        values[entry] = cells[inverse_cell(blocks, i, j)];
      });
    else
      finder.find(numbers, values.data(), [&](auto want) {
        pattern.for_each_entry([&](Index i, Index j, Index at) { want(order[i], order[j], at); });
      });
    return InverseOnFactor<T>{{order.begin(), order.end()}, {pattern, std::move(values)}};
  });
}

template <Scalar T>
void SelectedInverse<T>::entries(Indices rows, Indices columns, std::span<T> values) {
  check_size("columns for the rows", std::ssize(columns), std::ssize(rows));
  check_size("values", std::ssize(values), std::ssize(rows));
  state_->take(rows, columns);
  state_->find(values.data(), [&](auto want) {
    for (Offset k = 0; k < std::ssize(values); ++k) want(state_->rows[k], state_->columns[k], k);
  });
}

template <Scalar T>
void SelectedInverse<T>::block(Indices rows, Indices columns, MatrixView<T> values) {
  check_size("rows of values", values.rows(), std::ssize(rows));
  check_size("columns of values", values.columns(), std::ssize(columns));
  state_->take(rows, columns);
  state_->find(values.data(), [&](auto want) {
    for (Offset j = 0; j < values.columns(); ++j)
      for (Offset i = 0; i < values.rows(); ++i)
        want(state_->rows[i], state_->columns[j], i + j * values.stride());
  });
}

template <Scalar T>
void SelectedInverse<T>::diagonal_blocks(Indices block_sizes, std::span<T> values) {
  Offset needed = 0;
  for_each_block(block_sizes, state_->size(), [&](Index, Offset size) { needed += size * size; });
  check_size("values", std::ssize(values), needed);
  state_->find(values.data(), [&](auto want) {
    Offset next = 0;
    for_each_block(block_sizes, state_->size(), [&](Index first, Index size) {
      for (Index j = first; j < first + size; ++j)
        for (Index i = first; i < first + size; ++i) want(i, j, next++);
    });
  });
}

template class SelectedInverse<double>;
template class SelectedInverse<float>;

}  // namespace symplan
