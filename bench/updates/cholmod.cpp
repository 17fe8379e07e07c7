// Times cholmod_updown, on a simplicial L D L^T with the exact pattern and a W already permuted.
#include <cholmod.h>

#include <algorithm>
#include <stdexcept>

#include "bench/support/blas.hpp"
#include "bench/updates/measure.hpp"

namespace symplan::bench {
namespace {

// For anything with compressed columns, which must be sorted.
template <class Columns>
cholmod_sparse sparse_view(Columns& columns, std::size_t rows, int stype) {
  cholmod_sparse view{};
  view.nrow = rows;
  view.ncol = columns.starts.size() - 1;
  view.nzmax = columns.rows.size();
  view.p = columns.starts.data();
  view.i = columns.rows.data();
  view.x = columns.values.data();
  view.stype = stype;
  view.xtype = CHOLMOD_REAL;
  view.sorted = view.packed = 1;
  return view;
}

class CholmodFactor : public ChangingFactor {
 public:
  CholmodFactor(Matrix lower, int ordering) : size_(lower.size()) {
    cholmod_start(&common_);
    common_.print = 0;
    common_.nmethods = 1;
    common_.method[0].ordering = ordering;
    common_.final_asis = common_.final_super = common_.final_ll = 0;
    common_.final_resymbol = 1;
    cholmod_sparse matrix = sparse_view(lower, size_, -1);
    fresh_ = cholmod_analyze(&matrix, &common_);
    check_status();
    cholmod_factorize(&matrix, fresh_, &common_);
    check_status();
  }

  ~CholmodFactor() override {
    cholmod_free_factor(&factor_, &common_);
    cholmod_free_factor(&fresh_, &common_);
    cholmod_finish(&common_);
  }

  void start(const std::vector<Vectors>& changes) override {
    cholmod_free_factor(&factor_, &common_);
    factor_ = cholmod_copy_factor(fresh_, &common_);
    check_status();
    std::vector<std::int32_t> position(size_);
    for (std::int32_t k = 0; k < size_; ++k) position[static_cast<int*>(fresh_->Perm)[k]] = k;
    changes_ = changes;
    for (Vectors& w : changes_) {
      for (std::int32_t& row : w.rows) row = position[row];
      cholmod_sparse view = sparse_view(w, size_, 0);
      view.sorted = 0;
      cholmod_sort(&view, &common_);
    }
  }

  void update(std::size_t change) override { apply(1, change); }
  void downdate(std::size_t change) override { apply(0, change); }

  void solve(std::span<const double> b, std::span<double> x) override {
    cholmod_dense* right_side = cholmod_zeros(size_, 1, CHOLMOD_REAL, &common_);
    std::ranges::copy(b, static_cast<double*>(right_side->x));
    cholmod_dense* solution = cholmod_solve(CHOLMOD_A, factor_, right_side, &common_);
    check_status();
    std::copy_n(static_cast<double*>(solution->x), size_, x.begin());
    cholmod_free_dense(&solution, &common_);
    cholmod_free_dense(&right_side, &common_);
  }

 private:
  void apply(int is_update, std::size_t change) {
    cholmod_sparse w = sparse_view(changes_[change], size_, 0);
    cholmod_updown(is_update, &w, factor_, &common_);
    check_status();
  }

  void check_status() const {
    if (common_.status != CHOLMOD_OK)
      throw std::runtime_error("CHOLMOD gave status " + std::to_string(common_.status));
  }

  std::int32_t size_;
  cholmod_common common_{};
  cholmod_factor* fresh_ = nullptr;
  cholmod_factor* factor_ = nullptr;
  std::vector<Vectors> changes_;
};

}  // namespace
}  // namespace symplan::bench

int main(int argc, char** argv) {
  using namespace symplan::bench;
  return run_trial(argc, argv, {"AMD", "METIS"}, [](const Trial& trial) {
    start_blas(trial);
    const Matrix lower = trial.load();
    for (const std::string& setting : trial.settings) {
      CholmodFactor factor(lower, setting == "AMD" ? CHOLMOD_AMD : CHOLMOD_METIS);
      measure_changes(trial, "CHOLMOD " + setting, lower, factor);
    }
  });
}
