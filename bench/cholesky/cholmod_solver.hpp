// CHOLMOD, reusing all the workspace that its interface lets a caller keep.
#pragma once

#include <cholmod.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "bench/cholesky/measure.hpp"

namespace symplan::bench {

class CholmodSolver : public Solver {
 public:
  enum class Method { simplicial, supernodal };

  /// CHOLMOD permutes and transposes A in one pass if it is given the triangle opposite to the one
  /// that its method reads, and in two passes otherwise.
  static Matrix best_triangle(Method method, Matrix lower) {
    return method == Method::supernodal ? transposed(lower) : std::move(lower);
  }

  /// `half` comes from best_triangle(). `permutation` is for the ordering CHOLMOD_GIVEN.
  CholmodSolver(const Matrix& half, Method method, int ordering,
                std::int32_t* permutation = nullptr) {
    cholmod_start(&common_);
    common_.print = 0;
    common_.supernodal = method == Method::supernodal ? CHOLMOD_SUPERNODAL : CHOLMOD_SIMPLICIAL;
    common_.nmethods = 1;
    common_.method[0].ordering = ordering;

    matrix_.nrow = matrix_.ncol = half.size();
    matrix_.nzmax = half.rows.size();
    matrix_.p = const_cast<std::int32_t*>(half.starts.data());
    matrix_.i = const_cast<std::int32_t*>(half.rows.data());
    matrix_.x = const_cast<double*>(half.values.data());
    matrix_.stype = method == Method::supernodal ? 1 : -1;
    matrix_.itype = CHOLMOD_INT;
    matrix_.xtype = CHOLMOD_REAL;
    matrix_.dtype = CHOLMOD_DOUBLE;
    matrix_.sorted = matrix_.packed = 1;

    factor_ = cholmod_analyze_p(&matrix_, permutation, nullptr, 0, &common_);
    check_status();
  }

  ~CholmodSolver() override {
    cholmod_free_dense(&workspace_y_, &common_);
    cholmod_free_dense(&workspace_e_, &common_);
    cholmod_free_factor(&factor_, &common_);
    cholmod_finish(&common_);
  }

  double factor_entries() const { return common_.lnz; }

  void factorize() override {
    cholmod_factorize(&matrix_, factor_, &common_);
    check_status();
  }

  void solve(std::span<const double> b, std::span<double> x, int columns) override {
    cholmod_dense right_side = view(const_cast<double*>(b.data()), columns);
    // CHOLMOD keeps a solution matrix that already has the right shape, so x needs no copy.
    cholmod_dense solution = view(x.data(), columns);
    cholmod_dense* solution_handle = &solution;
    cholmod_solve2(CHOLMOD_A, factor_, &right_side, nullptr, &solution_handle, nullptr,
                   &workspace_y_, &workspace_e_, &common_);
    check_status();
  }

 private:
  cholmod_dense view(double* data, std::size_t columns) const {
    const std::size_t rows = matrix_.nrow;
    return {.nrow = rows,
            .ncol = columns,
            .nzmax = rows * columns,
            .d = rows,
            .x = data,
            .z = nullptr,
            .xtype = CHOLMOD_REAL,
            .dtype = CHOLMOD_DOUBLE};
  }

  void check_status() const {
    if (common_.status != CHOLMOD_OK)
      throw std::runtime_error("CHOLMOD gave status " + std::to_string(common_.status));
  }

  cholmod_common common_{};
  cholmod_sparse matrix_{};
  cholmod_factor* factor_ = nullptr;
  cholmod_dense* workspace_y_ = nullptr;
  cholmod_dense* workspace_e_ = nullptr;
};

}  // namespace symplan::bench
