// One cycle of GMRES (Saad and Schultz), preconditioned on the right.
#pragma once

#include <vector>

#include "numeric/givens.hpp"
#include "src/iterative/cycle.hpp"

namespace symplan::iterative {

template <class T>
class Gmres {
 public:
  explicit Gmres(Cycle<T>& cycle)
      : cycle_(cycle),
        length_(static_cast<int>(std::min<std::int64_t>(
            {cycle.options.restart, cycle.options.max_iterations, std::ssize(cycle.space)}))),
        basis_((length_ + 1) * cycle.space.size()),
        triangle_(symbolic::triangle_size(length_)),
        rotations_(length_),
        coordinates_(length_ + 1) {}

  /// Sets d, which starts as zeros, and destroys r.
  void correct(T* r, T* d) {
    cycle_.space.scale(1 / cycle_.first_norm, r, basis(0));
    coordinates_[0] = cycle_.first_norm;
    int steps = 0;
    while (steps < length_ && extend(steps, r))
      if (!cycle_.goes_on_after(std::abs(coordinates_[++steps]))) break;
    if (steps > 0)
      combine(steps, r, d);
    else if (!cycle_.fault)
      cycle_.fault = {IterativeCode::breakdown,
                      "breakdown: the matrix or the preconditioner is singular"};
  }

 private:
  T* basis(int k) const { return basis_.data() + k * cycle_.space.size(); }
  double* column(int k) { return triangle_.data() + symbolic::triangle_size(k); }

  // Arnoldi's step k by modified Gram-Schmidt; each subtraction finds the next coefficient. The new
  // column is then rotated into the triangle. Fails if it depends on the earlier ones.
  bool extend(int k, T* scratch) {
    const numeric::VectorSpace<T>& space = cycle_.space;
    T* const w = basis(k + 1);
    const bool plain = cycle_.preconditioner.is_identity();
    if (!plain) cycle_.apply(cycle_.preconditioner, basis(k), scratch);
    cycle_.apply(cycle_.a, plain ? basis(k) : scratch, w);

    double* const h = column(k);
    double product = space.dot(w, basis(0)), largest = 0;
    for (int i = 0; i <= k; ++i) {
      h[i] = product;
      largest = std::max(largest, std::abs(product));
      product = space.add_scaled(w, -h[i], basis(i), w, basis(i + 1));
    }
    const double norm = space.norm(w, product);
    if (!std::isfinite(norm)) {
      cycle_.fault = kNotFinite;
      return false;
    }

    for (int i = 0; i < k; ++i) rotations_[i].apply(h[i], h[i + 1]);
    const numeric::Givens<double> givens = numeric::rotg(h[k], norm);
    if (std::abs(givens.r) <= std::numeric_limits<T>::epsilon() * largest) return false;
    h[k] = givens.r;
    rotations_[k] = givens.rotation;
    coordinates_[k + 1] = 0;
    givens.rotation.apply(coordinates_[k], coordinates_[k + 1]);
    if (norm >= std::numeric_limits<T>::min()) space.scale(1 / norm, w, w);
    return true;
  }

  // d = M^-1 V y, where y solves the triangle.
  void combine(int steps, T* scratch, T* d) {
    for (int k = steps - 1; k >= 0; --k) {
      const double y = coordinates_[k] / column(k)[k];
      for (int i = 0; i < k; ++i) coordinates_[i] -= y * column(k)[i];
      cycle_.space.add_scaled(d, y, basis(k), d, d);
    }
    if (!std::isfinite(cycle_.space.norm(d, cycle_.space.dot(d, d)))) return;
    std::copy_n(d, cycle_.space.size(), scratch);
    cycle_.apply(cycle_.preconditioner, scratch, d);
  }

  Cycle<T>& cycle_;
  int length_;
  numeric::Buffer<T> basis_;
  std::vector<double> triangle_;  // the rotated Hessenberg matrix, in packed columns
  std::vector<numeric::Rotation<double>> rotations_;
  std::vector<double> coordinates_;  // of r, rotated; the last is the residual that remains
};

}  // namespace symplan::iterative
