// Iterative methods for A x = b.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <type_traits>

#include <symplan/matrix_product.hpp>
#include <symplan/options.hpp>

namespace symplan {

template <class Object, class T>
concept SolvesFor = requires(Object& object, std::span<const T> b, std::span<T> x) {
  object.solve(b, x);
};

/// Refers to a linear map, which must outlive it: a MatrixProduct, anything with solve(in, out),
/// or a callable (in, out). `in` and `out` are spans that do not overlap. `{}` is the identity.
/// A temporary map is moved in, and kept.
template <Scalar T>
class LinearMap {
 public:
  LinearMap() = default;
  LinearMap(const MatrixProduct<T>& product) : product_(&product) {}

  template <SolvesFor<T> Solver>
  LinearMap(const Solver& solver)
      : apply_([&solver](std::span<const T> in, std::span<T> out) { solver.solve(in, out); }) {}

  template <std::invocable<std::span<const T>, std::span<T>> Callable>
  LinearMap(Callable& callable) : apply_(std::ref(callable)) {}

  template <class Map>
  requires(!std::is_reference_v<Map> &&
           (std::same_as<std::remove_const_t<Map>, MatrixProduct<T>> || SolvesFor<Map, T> ||
            std::invocable<Map&, std::span<const T>, std::span<T>>))
      // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a LinearMap is none of these.
      LinearMap(Map&& temporary) {
    auto kept = std::make_shared<Map>(std::forward<Map>(temporary));
    *this = LinearMap(*kept);
    kept_ = std::move(kept);
  }

  bool is_identity() const { return product_ == nullptr && !apply_; }
  /// Null unless the map is a MatrixProduct.
  const MatrixProduct<T>* product() const { return product_; }
  void apply(std::span<const T> in, std::span<T> out) const;

 private:
  const MatrixProduct<T>* product_ = nullptr;
  std::function<void(std::span<const T>, std::span<T>)> apply_;
  std::shared_ptr<const void> kept_;
};

struct IterativeOptions {
  /// The most threads for the method's own vector work; 0 means all. It never changes a result.
  int threads = 0;
  /// The goal for |b - A x| / |b|, in the 2-norm.
  double tolerance = 1e-8;
  std::int64_t max_iterations = 10000;
  /// For GMRES: the iterations between restarts.
  int restart = 30;
  /// Gets the number of each iteration, from 1, and the method's estimate of the relative residual
  /// after it. Returning false ends the solve.
  std::function<bool(std::int64_t, double)> callback = {};
};

enum class IterativeCode {
  converged,
  not_converged,          ///< the iterations ran out, or the residual stopped falling
  diverged,               ///< the residual grew without bound
  breakdown,              ///< a map is singular, or gave a value that is not finite
  not_positive_definite,  ///< in CG, the matrix or the preconditioner
  stopped,                ///< by the callback
};

struct [[nodiscard]] IterativeResult {
  IterativeCode code = IterativeCode::converged;
  std::int64_t iterations = 0;
  /// |b - A x| / |b|, computed afresh from the x that is returned.
  double relative_residual = 0;
  /// What went wrong, in more detail than the code; empty on success.
  const char* cause = "";

  /// True on success.
  explicit operator bool() const { return code == IterativeCode::converged; }
  std::string message() const;
};

namespace iterative {

enum class Method { conjugate_gradients, gmres, jacobi };

template <Scalar T>
IterativeResult solve(Method method, const LinearMap<T>& a, const LinearMap<T>& preconditioner,
                      std::span<const T> b, std::span<T> x, const IterativeOptions& options);

template <class Vector>
using ScalarOf = std::remove_pointer_t<decltype(std::data(std::declval<Vector&>()))>;

}  // namespace iterative

// In all three, x is a contiguous range of floats or doubles. It brings the first guess, and takes
// the last iterate that is finite. They throw if sizes differ, or if b or the guess is not finite.

/// For A and a preconditioner that are both symmetric and positive definite.
template <class Vector>
IterativeResult conjugate_gradients(const LinearMap<iterative::ScalarOf<Vector>>& a,
                                    const LinearMap<iterative::ScalarOf<Vector>>& preconditioner,
                                    std::span<const iterative::ScalarOf<Vector>> b, Vector&& x,
                                    const IterativeOptions& options = {}) {
  return iterative::solve(iterative::Method::conjugate_gradients, a, preconditioner, b, {x},
                          options);
}

/// Restarted GMRES, for any A. It preconditions on the right, so it minimizes the true residual.
template <class Vector>
IterativeResult gmres(const LinearMap<iterative::ScalarOf<Vector>>& a,
                      const LinearMap<iterative::ScalarOf<Vector>>& preconditioner,
                      std::span<const iterative::ScalarOf<Vector>> b, Vector&& x,
                      const IterativeOptions& options = {}) {
  return iterative::solve(iterative::Method::gmres, a, preconditioner, b, {x}, options);
}

/// Repeats x <- x + M^-1 (b - A x). That is Jacobi's method if the preconditioner is a Jacobi.
template <class Vector>
IterativeResult jacobi_iteration(const LinearMap<iterative::ScalarOf<Vector>>& a,
                                 const LinearMap<iterative::ScalarOf<Vector>>& preconditioner,
                                 std::span<const iterative::ScalarOf<Vector>> b, Vector&& x,
                                 const IterativeOptions& options = {}) {
  return iterative::solve(iterative::Method::jacobi, a, preconditioner, b, {x}, options);
}

}  // namespace symplan
