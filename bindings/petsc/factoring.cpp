// PETSc's symbolic and numeric factorizations, and their options.
#include <algorithm>

#include "factor.hpp"
#include "symmetry.hpp"

namespace symplan::petsc {
namespace {

/// Keeps the plan if it was made for this pattern.
Method& method_for(Factor& factor, std::span<const PetscInt> starts,
                   std::span<const PetscInt> columns, bool is_symmetric) {
  auto& [request, pattern, method, outcome] = factor;
  const Triangle triangle =
      is_symmetric && request.kind != Kind::ilu ? Triangle::upper : Triangle::both;
  if (method && triangle == request.triangle && std::ranges::equal(starts, pattern.starts()) &&
      std::ranges::equal(columns, pattern.indices()))
    return *method;
  method.reset();
  request.triangle = triangle;
  const std::int64_t size = std::ssize(starts) - 1;
  pattern = Pattern::csr(size, size, starts, columns);
  method = (request.kind == Kind::cholesky ? complete_method : incomplete_method)(pattern, request);
  return *method;
}

/// Calls use(method, values), where the method is planned for A's compressed rows.
template <class Use>
PetscErrorCode with_rows(Mat f, Mat a, Use use) {
  PetscBool has_rows = PETSC_FALSE, is_known = PETSC_FALSE, is_symmetric = PETSC_FALSE;
  PetscCall(MatIsSymmetricKnown(a, &is_known, &is_symmetric));
  PetscCall(PetscObjectBaseTypeCompare(reinterpret_cast<PetscObject>(a), MATSEQAIJ, &has_rows));
  Mat rows = a;
  if (!has_rows) PetscCall(MatConvert(a, MATSEQAIJ, MAT_INITIAL_MATRIX, &rows));

  PetscInt size = 0;
  const PetscInt *starts = nullptr, *columns = nullptr;
  const PetscScalar* values = nullptr;
  PetscBool done = PETSC_FALSE;
  PetscCall(MatGetRowIJ(rows, 0, PETSC_FALSE, PETSC_FALSE, &size, &starts, &columns, &done));
  PetscCheck(done, PETSC_COMM_SELF, PETSC_ERR_SUP, "symplan: the matrix does not give its rows");
  PetscCall(MatSeqAIJGetArrayRead(rows, &values));
  const PetscErrorCode code = guarded([&] {
    const std::size_t entries = starts[size];
    use(method_for(factor_of(f), {starts, starts + size + 1}, {columns, entries},
                   is_known && is_symmetric),
        std::span(values, entries));
  });
  PetscCall(MatSeqAIJRestoreArrayRead(rows, &values));
  PetscCall(MatRestoreRowIJ(rows, 0, PETSC_FALSE, PETSC_FALSE, &size, &starts, &columns, &done));
  if (!has_rows) PetscCall(MatDestroy(&rows));
  return code;
}

/// PETSc orders a matrix of blocks by whole blocks.
PetscErrorCode read_order(IS set, PetscLayout layout, std::vector<std::int32_t>& order) {
  order.clear();
  const PetscInt size = layout->n;
  if (set == nullptr || size == 0) return kSuccess;
  PetscInt count = 0;
  PetscBool is_permutation = PETSC_FALSE;
  PetscCall(ISGetLocalSize(set, &count));
  const PetscInt block = count == size ? 1 : layout->bs;
  PetscCall(ISGetInfo(set, IS_PERMUTATION, IS_LOCAL, PETSC_TRUE, &is_permutation));
  PetscCheck(is_permutation && count * block == size, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "symplan: the ordering is not a permutation of %" PetscInt_FMT " unknowns", size);
  const PetscInt* indices = nullptr;
  PetscCall(ISGetIndices(set, &indices));
  PetscCall(guarded([&] {
    order.resize(size);
    for (PetscInt k = 0; k < size; ++k) order[k] = indices[k / block] * block + k % block;
  }));
  return ISRestoreIndices(set, &indices);
}

PetscErrorCode read_options(Mat f, Request& request) {
  auto threads = static_cast<PetscInt>(request.threads);
  auto expected = static_cast<PetscInt>(request.expected_factorizations);
  const char* prefix = nullptr;
  PetscCall(MatGetOptionsPrefix(f, &prefix));
  PetscOptionsBegin(PETSC_COMM_SELF, prefix, "symplan", "Mat");
  PetscCall(PetscOptionsInt("-mat_symplan_threads", "Threads on each rank; 0 means all", "None",
                            threads, &threads, nullptr));
  PetscCall(PetscOptionsInt("-mat_symplan_expected_factorizations",
                            "How often a pattern is factored, which decides what ordering may cost",
                            "None", expected, &expected, nullptr));
  PetscOptionsEnd();
  request.threads = static_cast<int>(threads);
  request.expected_factorizations = expected;
  return kSuccess;
}

/// Refuses what would change the factor and cannot be done.
PetscErrorCode check_info(const MatFactorInfo& info) {
  PetscCheck(info.usedt == 0, PETSC_COMM_SELF, PETSC_ERR_SUP,
             "symplan: there is no drop tolerance");
  PetscCheck(info.zeropivot <= 100 * PETSC_MACHINE_EPSILON, PETSC_COMM_SELF, PETSC_ERR_SUP,
             "symplan: zeropivot cannot be raised, as each pivot is judged by its own diagonal");
  return kSuccess;
}

PetscErrorCode analyze(Mat f, Mat a, IS rows, IS columns, const MatFactorInfo* info) {
  Factor& factor = factor_of(f);
  Request& request = factor.request;
  factor.method.reset();
  f->factorerrortype = MAT_FACTOR_NOERROR;
  PetscCall(check_info(*info));
  PetscCheck(a->rmap->n == a->cmap->n, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "symplan: the matrix is not square");
  PetscCheck(!rows == !columns, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "symplan: order both the rows and the columns, or neither");
  PetscCall(read_order(rows, a->rmap, request.row_order));
  PetscCall(read_order(columns, a->rmap, request.column_order));
  PetscCall(read_options(f, request));
  request.levels = static_cast<int>(std::clamp<PetscReal>(info->levels, 0, a->rmap->n));
  return with_rows(f, a, [](Method&, std::span<const double>) {});
}

PetscErrorCode analyze_symmetric(Mat f, Mat a, IS order, const MatFactorInfo* info) {
  return analyze(f, a, order, order, info);
}

ShiftType shift_type_of(const MatFactorInfo& info) {
  switch (static_cast<int>(info.shifttype)) {
    case MAT_SHIFT_INBLOCKS:
    case MAT_SHIFT_NONZERO: return ShiftType::nonzero;
    case MAT_SHIFT_POSITIVE_DEFINITE: return ShiftType::positive_definite;
    default: return ShiftType::none;
  }
}

PetscErrorCode factorize(Mat f, Mat a, const MatFactorInfo* info) {
  Factor& factor = factor_of(f);
  // Whatever goes wrong, the previous matrix's factor must not pass for this one's. Any other
  // kind of error would stay for good: PCCHOLESKY tries new values only after this one.
  f->factorerrortype = MAT_FACTOR_NUMERIC_ZEROPIVOT;
  PetscCall(check_info(*info));
  std::string fault;
  PetscCall(with_rows(f, a, [&](Method& method, std::span<const double> values) {
    const auto factorize_values = [&](std::span<const double> given) {
      factor.outcome = factorize_shifted(method, given, shift_type_of(*info), info->shiftamount);
    };
    factorize_values(values);
    if (factor.outcome.status.code() == StatusCode::not_symmetric)
      factorize_values(without_rounding_asymmetry(factor.pattern, values));
    if (!factor.outcome.status) fault = factor.fault();
  }));

  const Status status = factor.outcome.status;
  if (status) {
    f->factorerrortype = MAT_FACTOR_NOERROR;
    return PetscLogFlops(factor.method->factor_flops());
  }
  PetscCheck(status.code() != StatusCode::not_symmetric, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "symplan: %s. To factor the upper triangle alone, set MAT_SYMMETRIC.", fault.c_str());
  f->factorerror_zeropivot_row = status.row();
  f->factorerror_zeropivot_value = 0;
  PetscCheck(!a->erroriffailure, PETSC_COMM_SELF, PETSC_ERR_MAT_LU_ZRPVT, "symplan: %s",
             fault.c_str());
  return PetscInfo(f, "%s\n", fault.c_str());
}

}  // namespace

void set_factoring_operations(_MatOps& ops) {
  ops.choleskyfactorsymbolic = ops.iccfactorsymbolic = analyze_symmetric;
  ops.ilufactorsymbolic = analyze;
  ops.choleskyfactornumeric = ops.lufactornumeric = factorize;
}

}  // namespace symplan::petsc
