// Eigen's matrices as symplan's arguments, copied only if their layout demands it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <type_traits>

#include <Eigen/SparseCore>

#include <symplan/matrix_view.hpp>
#include <symplan/pattern.hpp>

namespace symplan::eigen::detail {

/// The gapless compressed arrays of a sparse matrix or expression, in the form of `Stored`.
template <class Stored>
class CompressedArrays {
  using T = typename Stored::Scalar;
  using Index = typename Stored::StorageIndex;
  static constexpr bool kByRows = Stored::IsRowMajor;

 public:
  template <class Matrix>
  explicit CompressedArrays(const Matrix& matrix) : rows_(matrix.rows()), columns_(matrix.cols()) {
    if constexpr (std::is_base_of_v<Eigen::SparseCompressedBase<Matrix>, Matrix>) {
      if constexpr (bool{Matrix::IsRowMajor} == kByRows &&
                    std::is_same_v<typename Matrix::StorageIndex, Index>) {
        // A block of a larger matrix starts in the middle of that one's arrays.
        if (matrix.isCompressed() && matrix.outerIndexPtr() && matrix.outerIndexPtr()[0] == 0) {
          point_to(matrix);
          return;
        }
      }
    }
    Stored& copy = copy_.emplace(matrix);
    copy.makeCompressed();
    point_to(copy);
  }

  CompressedArrays(const CompressedArrays&) = delete;
  CompressedArrays& operator=(const CompressedArrays&) = delete;

  std::span<const T> values() const { return values_; }

  Pattern pattern() const {
    return (kByRows ? Pattern::csr : Pattern::csc)(rows_, columns_, starts_, indices_);
  }

  bool has_pattern(const Pattern& pattern) const {
    const auto same = [](auto a, auto b) {
      return std::equal(a.begin(), a.end(), b.begin(), b.end());
    };
    return pattern.is_csr() == kByRows && pattern.rows() == rows_ &&
           pattern.columns() == columns_ && same(pattern.starts(), starts_) &&
           same(pattern.indices(), indices_);
  }

 private:
  template <class Matrix>
  void point_to(const Matrix& matrix) {
    starts_ = {matrix.outerIndexPtr(), static_cast<std::size_t>(matrix.outerSize() + 1)};
    indices_ = {matrix.innerIndexPtr(), static_cast<std::size_t>(starts_.back())};
    values_ = {matrix.valuePtr(), indices_.size()};
  }

  Eigen::Index rows_, columns_;
  std::optional<Stored> copy_;
  std::span<const Index> starts_, indices_;
  std::span<const T> values_;
};

/// For a column-major matrix whose columns are contiguous.
template <class Dense>
auto view_of(Dense& dense) {
  // Eigen's outer stride means nothing for a single column.
  return MatrixView(dense.data(), dense.rows(), dense.cols(),
                    std::max(dense.outerStride(), dense.rows()));
}

/// The executors take a b and an x that are the same array, or lie apart.
template <class T>
bool same_or_apart(MatrixView<const T> b, MatrixView<const T> x) {
  if (b.data() == x.data()) return b.stride() == x.stride();
  const auto is_before = [](MatrixView<const T> first, MatrixView<const T> second) {
    return first.rows() == 0 || first.columns() == 0 ||
           std::less<>()(&first(first.rows() - 1, first.columns() - 1), second.data());
  };
  return is_before(b, x) || is_before(x, b);
}

/// Calls solve(view of b, view of x) for any dense b and x.
template <class T, class Rhs, class Destination, class Solve>
void solve_through_views(const Rhs& b, Destination& x, Solve solve) {
  using Columns = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
  const Eigen::Ref<const Columns> b_columns(b);
  if constexpr ((Destination::Flags & Eigen::DirectAccessBit) != 0 && !Destination::IsRowMajor) {
    if (x.innerStride() == 1 && same_or_apart<T>(view_of(b_columns), view_of(x))) {
      solve(view_of(b_columns), view_of(x));
      return;
    }
  }
  Columns x_columns(x.rows(), x.cols());
  solve(view_of(b_columns), view_of(x_columns));
  x = x_columns;
}

}  // namespace symplan::eigen::detail
