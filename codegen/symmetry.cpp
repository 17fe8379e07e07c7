#include "codegen/symmetry.hpp"

namespace symplan::codegen {
namespace {

// The library's test, squared, since there is no sqrt.
constexpr const char* kSymmetryTest = R"(
static real demo_sum(const real* values, ptrdiff_t list) {
  real sum = 0;
  for (ptrdiff_t k = demo_term_starts[list]; k < demo_term_starts[list + 1]; ++k)
    sum += values[demo_terms[k]];
  return sum;
}

static int demo_is_rounding(real square) { return -$ <= square && square <= $; }

/* 0, or a column, from 1, in which an entry differs from its mirror by more than rounding. */
DEMO_ROUTINE int demo_unsymmetric(const real* values) {
  for (ptrdiff_t k = 0; k < $; ++k) {
    const real lower = demo_sum(values, DEMO_SIZE + 2 * k);
    const real gap = lower - demo_sum(values, DEMO_SIZE + 2 * k + 1);
    const int i = demo_mirrored[2 * k], j = demo_mirrored[2 * k + 1];
    if (gap != 0 && !demo_is_rounding((gap / lower) * (gap / lower)) &&
        !demo_is_rounding((gap / demo_sum(values, i)) * (gap / demo_sum(values, j))))
      return i + 1;
  }
  return 0;
})";

}  // namespace

std::string add_symmetry_test(Source& source, const symbolic::Analysis& analysis, double tolerance,
                              bool single_precision) {
  const symbolic::Mirrors& mirrors = analysis.mirrors;
  Lists<Index> terms = mirrors.diagonal_terms;
  std::vector<Index> places;
  const auto add_place = [&](std::span<const Index> lower, std::span<const Index> upper) {
    terms.push_list(lower);
    terms.push_list(upper);
    const auto [row, column] = analysis.pattern.position(lower.front());
    places.insert(places.end(), {row, column});
  };
  for (const auto& pair : mirrors.pairs) add_place({&pair.lower, 1}, {&pair.upper, 1});
  for (Index group = 0; group < mirrors.lower_terms.size(); ++group)
    add_place(mirrors.lower_terms[group], mirrors.upper_terms[group]);
  if (places.empty()) return {};

  source.add_table("mirrored", "The row and column of each entry below the diagonal.", places);
  source.add_table("terms", "The values that sum to each a_jj, then to each a_ij and its mirror.",
                   terms.items);
  source.add_table("term_starts", "Where each of those sums begins.", terms.starts);
  const std::string square = literal(tolerance * tolerance, single_precision);
  source.add(fill(kSymmetryTest, {square, square, std::ssize(places) / 2}));
  return "  const int unsymmetric = demo_unsymmetric(values);\n"
         "  if (unsymmetric != 0) return unsymmetric;\n";
}

}  // namespace symplan::codegen
