#include <symplan/matrix_product.hpp>

#include <symplan/status_error.hpp>

#include "numeric/iterative/chunks.hpp"
#include "numeric/iterative/vector_kernels.hpp"
#include "src/iterative/input.hpp"

namespace symplan {

template <Scalar T>
struct MatrixProduct<T>::State {
  State(const Pattern& pattern, ProductOptions options)
      : input(pattern, options.triangle, options.threads),
        slices(symbolic::slices_of(input.rows().whole())),
        values(slices.sources.size(), numeric::Contents::any),
        chunks(input.size(), 1 + static_cast<double>(values.size()) / std::max(input.size(), 1),
               options.threads) {}

  iterative::Input<T> input;
  symbolic::Slices slices;
  numeric::Buffer<T> values;
  numeric::Chunks chunks;
};

template <Scalar T>
MatrixProduct<T>::MatrixProduct(const Pattern& pattern, ProductOptions options)
    : state_(std::make_unique<State>(pattern, options)) {}

template <Scalar T>
MatrixProduct<T>::MatrixProduct(const SparseMatrix<T>& matrix, ProductOptions options)
    : MatrixProduct(matrix.pattern(), options) {
  if (const Status status = set_values(matrix.values()); !status) throw StatusError(status);
}

template <Scalar T>
std::int32_t MatrixProduct<T>::size() const {
  return state_->input.size();
}

template <Scalar T>
Status MatrixProduct<T>::set_values(std::span<const T> values) {
  State& self = *state_;
  return self.input.accept(values, [&] {
    self.input.gather(self.slices.sources, self.values.data());
    return Status();
  });
}

template <Scalar T>
Status MatrixProduct<T>::set_values(const SparseMatrix<T>& matrix) {
  return set_values(state_->input.values_of(matrix));
}

template <Scalar T>
double MatrixProduct<T>::multiply(std::span<const T> x, std::span<T> y) const {
  const State& self = *state_;
  self.input.require_values("set_values");
  check_size("rows in x", std::ssize(x), size());
  check_size("rows in y", std::ssize(y), size());
  if (overlap<T>(one_column(x), one_column(y))) throw Error("x and y overlap");
  const auto kernel = numeric::best_vector_kernels<T>().multiply;
  return self.chunks.sum([&](symbolic::Range rows) {
    return kernel(rows, self.slices, self.values.data(), x.data(), y.data());
  });
}

template class MatrixProduct<double>;
template class MatrixProduct<float>;

}  // namespace symplan
