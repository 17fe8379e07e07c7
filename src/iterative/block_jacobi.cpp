// Block Jacobi: the dense inverses of the blocks on the diagonal.
#include "numeric/iterative/chunks.hpp"
#include "numeric/iterative/dense_inverse.hpp"
#include "src/iterative/approximation.hpp"
#include "symbolic/memory_limit.hpp"

namespace symplan {
namespace iterative {
namespace {

Index checked_block_size(int block_size, Index size) {
  check_at_least("block_size", block_size, 1);
  const Index width = std::min(block_size, std::max(size, 1));
  symbolic::require_memory("the preconditioner", 2 * sizeof(double) * size * width);
  return width;
}

template <class T>
class InverseBlocks final : public Approximation<T> {
 public:
  InverseBlocks(const Pattern& pattern, BlockJacobiOptions options)
      : Approximation<T>(pattern, options),
        width_(checked_block_size(options.block_size, pattern.rows())),
        sources_(this->input.rows().block_columns(width_)),
        blocks_(sources_.size()),
        inverses_(sources_.size()),
        failures_(symbolic::divide_up(Offset{pattern.rows()}, width_)),
        chunks_(pattern.rows(), 2.0 + width_, options.threads,
                symbolic::round_up(symbolic::kChunkRows, width_)) {}

  Status factorize(std::span<const T> /*values*/) override {
    this->input.gather(sources_, blocks_.data());
    for_each_block([&](Range rows) {
      const Index failed = numeric::invert(block_of(blocks_, rows), block_of(inverses_, rows));
      failures_[rows.begin / width_] = failed == kNone ? kNone : rows.begin + failed;
    });
    for (const Index column : failures_)
      if (column != kNone) return {StatusCode::breakdown, column, column};
    return {};
  }

  void solve(std::span<const T> b, std::span<T> x) const override {
    check_finite(one_column(b));
    if (b.data() != x.data()) return apply(b.data(), x);
    scratch_.lend(b.size(), [&](std::span<T> copy) {
      std::copy(b.begin(), b.end(), copy.begin());
      apply(copy.data(), x);
    });
  }

 private:
  MatrixView<T> block_of(const numeric::Buffer<T>& columns, Range rows) const {
    return {columns.data() + Offset{rows.begin} * width_, rows.size(), rows.size(), width_};
  }

  template <class Work>
  void for_each_block(const Work& work) const {
    chunks_.for_each([&](Range rows) {
      for (Range block{rows.begin, rows.begin}; block.end < rows.end;) {
        block = {block.end, block.end + std::min(width_, rows.end - block.end)};
        work(block);
      }
    });
  }

  void apply(const T* b, std::span<T> x) const {
    for_each_block([&](Range rows) {
      const MatrixView<T> inverse = block_of(inverses_, rows);
      for (Index i = 0; i < rows.size(); ++i) {
        T sum = 0;
        for (Index j = 0; j < rows.size(); ++j) sum += inverse(i, j) * b[rows.begin + j];
        x[rows.begin + i] = sum;
      }
    });
    check_finite_x<T>(x);
  }

  Index width_;
  symbolic::Array<Index> sources_;
  numeric::Buffer<T> blocks_, inverses_;
  std::vector<Index> failures_;  // of each block
  numeric::Chunks chunks_;
  mutable numeric::ScratchPool<T> scratch_;
};

}  // namespace
}  // namespace iterative

template <Scalar T>
BlockJacobi<T>::BlockJacobi(const Pattern& pattern, BlockJacobiOptions options)
    : Preconditioner<T>(std::make_unique<iterative::InverseBlocks<T>>(pattern, options)) {}

template class BlockJacobi<double>;
template class BlockJacobi<float>;

}  // namespace symplan
