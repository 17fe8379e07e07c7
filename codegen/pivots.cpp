#include "codegen/pivots.hpp"

#include <limits>

namespace symplan::codegen {
namespace {

constexpr const char* kTest = R"(
static inline int demo_passes(const real* w, ptrdiff_t slot$) {
  const real r = w[DEMO_PIVOTS + slot];
$}

/* A bad pivot spoils only later ones, so all can be tested at the end. */
DEMO_SWEEP int demo_failed_column(const real* w$) {
  ptrdiff_t slot = 0, passed = 0;
  for (ptrdiff_t k = 0; k < DEMO_SLOTS; ++k) passed += demo_passes(w, k$);
  if (passed == DEMO_SLOTS) return 0;
  while (slot < DEMO_SLOTS - 1 && demo_passes(w, slot$)) ++slot;
  return demo_unknowns[slot] + 1;
}
)";

// The rounding error of a pivot that is 1 / epsilon times this is as large as A itself.
constexpr const char* kLargest = R"(
static real demo_largest(const real* values) {
  real largest = $;
  for (ptrdiff_t p = 0; p < DEMO_ENTRIES; ++p) {
    const real size = values[p] < 0 ? -values[p] : values[p];
    if (size > largest && size - size == 0) largest = size;
  }
  return largest;
}
)";

}  // namespace

std::string Pivots::comment() const {
  if (rules_ == nullptr)
    return " * A pivot fails if it is not finite, or is at most epsilon times its diagonal "
           "entry.\n";
  std::string lines;
  if (rules_->shift > 0)
    lines += fill(" * Each diagonal entry is moved by $ towards its pivot's expected sign.\n",
                  {number(rules_->shift)});
  if (are_replaced())
    return lines + fill(
                       " * A pivot under $ in its expected direction is replaced by $ with that "
                       "sign.\n * A pivot fails if it is not finite.\n",
                       {number(rules_->threshold), number(rules_->replacement)});
  return lines +
         " * A pivot fails if it is not finite, if its size is at most epsilon times its diagonal\n"
         " * entry's, or if it has grown to 1 / epsilon times the largest value.\n" +
         (have_signs() ? " * It fails too if it does not have the expected sign.\n" : "");
}

std::string Pivots::padding() const {
  return are_replaced() && rules_->threshold > 1 ? number(rules_->threshold) : "1";
}

std::string Pivots::mended(const Piece& pivot, const Piece& slot) const {
  return are_mended() ? fill("demo_mended(w, $, demo_signs[$])", {pivot, slot}) : pivot.text;
}

std::string Pivots::mending() const {
  std::string body;
  if (rules_->shift > 0) body += fill("  pivot += sign * $;\n", {number(rules_->shift)});
  if (!are_replaced()) return body + "  (void)w;\n";
  return body + fill(R"(  if (sign * pivot < $ && pivot - pivot == 0) {
    w[DEMO_SPARE] += 1;
    return sign * $;
  }
)",
                     {number(rules_->threshold), number(rules_->replacement)});
}

// An infinite pivot has r = 0, a zero pivot has an infinite r, and NaN fails every comparison.
std::string Pivots::test() const {
  const std::string sign = have_signs() ? "(demo_signs[slot] * r > 0) & " : "";
  if (are_replaced()) return fill("  return $(r - r == 0);\n", {sign});
  const double epsilon = single_precision_ ? std::numeric_limits<float>::epsilon()
                                           : std::numeric_limits<double>::epsilon();
  if (rules_ == nullptr)
    return fill("  return (r > 0) & (w[slot] * r < $);\n", {number(1 / epsilon)});
  return fill(
      R"(  const real loss = (w[slot] * r) * (w[slot] * r), room = (scale * r) * (scale * r);
  return $(loss < $) & (loss + room > $);
)",
      {sign, number(1 / (epsilon * epsilon)), number(epsilon * epsilon)});
}

std::string Pivots::add_routines(Source& source, const FactorLayout& layout) const {
  if (have_signs()) {
    std::vector<int> signs;
    for (const Index unknown : layout.unknowns)
      signs.push_back(unknown == kNone ? 1 : rules_->signs[unknown]);
    source.add_table("signs", "The sign that each slot's pivot should have.", signs);
  }
  if (are_mended())
    source.add(
        fill("static real demo_mended(real* w, real pivot, real sign) {\n$  return pivot;\n}",
             {mending()}));

  const bool tests_growth = rules_ != nullptr && !are_replaced();
  const char* const parameter = tests_growth ? ", real scale" : "";
  const char* const argument = tests_growth ? ", scale" : "";
  source.add(fill(kTest, {parameter, test(), parameter, argument, argument}));
  if (!tests_growth) return "  return demo_failed_column(w);\n";
  source.add(fill(kLargest, {number(rules_->shift)}));
  return R"(  /* Any value will do as the scale, unless a pivot then fails. */
  if (DEMO_ENTRIES > 0 && values[0] - values[0] == 0 && demo_failed_column(w, values[0]) == 0)
    return 0;
  return demo_failed_column(w, demo_largest(values));
)";
}

}  // namespace symplan::codegen
