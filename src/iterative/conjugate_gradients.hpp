// Preconditioned conjugate gradients (Hestenes and Stiefel).
#pragma once

#include "src/iterative/cycle.hpp"

namespace symplan::iterative {

template <class T>
class ConjugateGradients {
 public:
  explicit ConjugateGradients(Cycle<T>& cycle)
      : cycle_(cycle),
        direction_(cycle.space.size(), numeric::Contents::any),
        image_(cycle.space.size()) {}

  /// Adds the correction to d, and destroys r. Each pass over a vector does all that it can.
  void correct(T* r, T* d) {
    const numeric::VectorSpace<T>& space = cycle_.space;
    T* const p = direction_.data();
    // A p is spent before z = M^-1 r is made, so they share a place.
    T* const q = image_.data();
    const T* const z = cycle_.preconditioner.is_identity() ? r : q;

    double r_z = precondition(r, cycle_.first_norm * cycle_.first_norm);
    std::copy_n(z, space.size(), p);
    while (!cycle_.fault) {
      const double alpha = r_z / curvature(p, q);
      if (cycle_.fault) return;
      const double r_r = space.add_scaled(r, -alpha, q, r, r);
      if (!std::isfinite(r_r)) {
        cycle_.fault = kNotFinite;
        return;
      }
      if (!cycle_.goes_on_after(std::sqrt(r_r))) {
        space.add_scaled(d, alpha, p, d, d);
        return;
      }
      const double previous = std::exchange(r_z, precondition(r, r_r));
      space.step_and_turn(alpha, r_z / previous, z, p, d);
    }
  }

 private:
  // Sets z, and returns r . z.
  double precondition(const T* r, double r_r) {
    if (cycle_.preconditioner.is_identity()) return r_r;
    cycle_.apply(cycle_.preconditioner, r, image_.data());
    return positive(cycle_.space.dot(r, image_.data()),
                    "the preconditioner is not positive definite");
  }

  // Sets q = A p, and returns p . q.
  double curvature(const T* p, T* q) {
    constexpr const char* kCause = "the matrix is not positive definite";
    const std::size_t size = cycle_.space.size();
    if (const MatrixProduct<T>* product = cycle_.a.product())
      return positive(product->multiply({p, size}, {q, size}), kCause);
    cycle_.apply(cycle_.a, p, q);
    return positive(cycle_.space.dot(p, q), kCause);
  }

  double positive(double form, const char* cause) {
    if (!std::isfinite(form))
      cycle_.fault = kNotFinite;
    else if (form <= 0)
      cycle_.fault = {IterativeCode::not_positive_definite, cause};
    return form;
  }

  Cycle<T>& cycle_;
  numeric::Buffer<T> direction_, image_;
};

}  // namespace symplan::iterative
