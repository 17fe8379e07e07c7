#include "codegen/loading.hpp"

#include <numeric>

namespace symplan::codegen {
namespace {

bool has_repeats(const std::vector<Offset>& cells, Offset first_unused) {
  std::vector<bool> is_taken(first_unused);
  for (const Offset cell : cells) {
    if (cell >= first_unused) continue;
    if (is_taken[cell]) return true;
    is_taken[cell] = true;
  }
  return false;
}

}  // namespace

void add_clearing(Source& source) {
  source.add(R"(
DEMO_SWEEP void demo_clear(real* cells, ptrdiff_t count) {
  for (ptrdiff_t k = 0; k < count; ++k) cells[k] = 0;
})");
}

// Steps are shorter than addresses, in the source and often in memory too.
void add_loading(Source& source, const std::vector<Offset>& cells, Offset first_unused) {
  std::vector<Offset> steps(cells.size());
  std::adjacent_difference(cells.begin(), cells.end(), steps.begin());
  source.add_table("steps", "From the cell of each value to that of the next.", steps);
  source.add(fill(R"(
#define DEMO_LOAD(p) (*(w += demo_steps[p]) $ values[p])

DEMO_ROUTINE void demo_load(const real* values, real* w) {
  ptrdiff_t p = 0;
  for (; p < DEMO_ENTRIES % 4; ++p) DEMO_LOAD(p);
  for (; p < DEMO_ENTRIES; p += 4) {
    DEMO_LOAD(p);
    DEMO_LOAD(p + 1);
    DEMO_LOAD(p + 2);
    DEMO_LOAD(p + 3);
  }
})",
                  {has_repeats(cells, first_unused) ? "+=" : "="}));
}

}  // namespace symplan::codegen
