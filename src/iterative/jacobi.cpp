// Weighted Jacobi sweeps.
#include <symplan/matrix_product.hpp>

#include "numeric/iterative/chunks.hpp"
#include "src/iterative/approximation.hpp"

namespace symplan {
namespace iterative {
namespace {

template <class T>
class JacobiSweeps final : public Approximation<T> {
 public:
  JacobiSweeps(const Pattern& pattern, JacobiOptions options)
      : Approximation<T>(pattern, options),
        options_(options),
        diagonal_(this->input.rows().diagonal()),
        factors_(pattern.rows()),
        chunks_(pattern.rows(), 1.5, options.threads) {
    if (!(options.weight > 0 && std::isfinite(options.weight)))
      throw Error("weight is " + number_name(options.weight) + ", but must be positive and finite");
    check_at_least("sweeps", options.sweeps, 1);
    if (options.sweeps > 1)
      product_.emplace(pattern, ProductOptions{options.threads, options.triangle});
  }

  Status factorize(std::span<const T> values) override {
    this->input.gather(diagonal_, factors_.data());
    for (Index row = 0; row < this->input.size(); ++row) {
      if (factors_[row] == 0) return {StatusCode::zero_diagonal, row, row};
      factors_[row] = static_cast<T>(options_.weight) / factors_[row];
      if (!std::isfinite(factors_[row])) return {StatusCode::breakdown, row, row};
    }
    return product_ ? product_->set_values(values) : Status();
  }

  void solve(std::span<const T> b, std::span<T> x) const override {
    check_finite(one_column(b));
    if (product_)
      scratch_.lend(2 * b.size(), [&](std::span<T> buffers) { all_sweeps(b, x, buffers); });
    else
      first_sweep(b, x);
    check_finite_x<T>(x);
  }

 private:
  void first_sweep(std::span<const T> b, std::span<T> x) const {
    chunks_.for_each([&](Range rows) {
      for (Index row = rows.begin; row < rows.end; ++row) x[row] = factors_[row] * b[row];
    });
  }

  // Only the last sweep writes x, which may be b.
  void all_sweeps(std::span<const T> b, std::span<T> x, std::span<T> buffers) const {
    const std::span<T> old = buffers.first(b.size()), image = buffers.last(b.size());
    first_sweep(b, old);
    for (int left = options_.sweeps - 1; left > 0; --left) {
      product_->multiply(old, image);
      const std::span<T> next = left == 1 ? x : old;
      chunks_.for_each([&](Range rows) {
        for (Index row = rows.begin; row < rows.end; ++row)
          next[row] = old[row] + factors_[row] * (b[row] - image[row]);
      });
    }
  }

  JacobiOptions options_;
  symbolic::Array<Index> diagonal_;
  symbolic::Array<T> factors_;  // weight / a_ii
  numeric::Chunks chunks_;
  std::optional<MatrixProduct<T>> product_;  // for the sweeps after the first
  mutable numeric::ScratchPool<T> scratch_;
};

}  // namespace
}  // namespace iterative

template <Scalar T>
Jacobi<T>::Jacobi(const Pattern& pattern, JacobiOptions options)
    : Preconditioner<T>(std::make_unique<iterative::JacobiSweeps<T>>(pattern, options)) {}

template class Jacobi<double>;
template class Jacobi<float>;

}  // namespace symplan
