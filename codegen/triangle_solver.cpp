// Substitution by rows, as straight-line code or as one loop for each shape of block.
#include <map>

#include "codegen/batches.hpp"
#include "codegen/files.hpp"
#include "codegen/loading.hpp"
#include "codegen/solvers.hpp"
#include "codegen/triangle_layout.hpp"

namespace symplan::codegen {
namespace {

// Single rows up to this width have loops with constant bounds. Other blocks share one by height.
constexpr Index kWidestFixedRow = 8;
constexpr Index kAnyWidth = -1;

constexpr const char* kCheckValues = R"(
DEMO_SWEEP int demo_check_values(const real* values) {
  ptrdiff_t finite = 0, cell = 0;
  for (ptrdiff_t p = 0; p < DEMO_ENTRIES; ++p) finite += values[p] - values[p] == 0;
  if (finite == DEMO_ENTRIES) return 0;
  for (ptrdiff_t p = 0; p < DEMO_ENTRIES; ++p) {
    cell += demo_steps[p];
    if (values[p] - values[p] == 0 || cell == $) continue; /* finite, or ignored */
$  }
  return 0;
}
)";

constexpr const char* kInvertPivots = R"(
static inline int demo_is_usable(real r) { return (r != 0) & (r - r == 0); }

DEMO_SWEEP int demo_invert_pivots(real* w) {
  ptrdiff_t usable = 0, first = 0;
  for (ptrdiff_t k = 0; k < DEMO_SIZE; ++k) usable += demo_is_usable(w[k] = 1 / w[k]);
  if (usable == DEMO_SIZE) return 0;
  while (first < DEMO_SIZE - 1 && demo_is_usable(w[first])) ++first;
  return demo_pivot_columns[first] + 1;
}
)";

constexpr const char* kSubstitute = R"(
/* b may be x: each of its entries is read just before that of x is written. */
DEMO_ROUTINE void demo_substitute(const real* w, const real* b, real* x) {
  const real* l = w + $;
  ptrdiff_t p = 0;
  for (ptrdiff_t batch = 0; batch < $; ++batch) {
    const ptrdiff_t width = demo_widths[batch];
    ptrdiff_t count = demo_batches[batch];
    switch (demo_loops[batch]) {
$    }
  }
}
)";

std::string add_column_search(Source& source, const Pattern& pattern) {
  const auto table = pattern.is_csr() ? pattern.indices() : pattern.starts();
  source.add_table("columns",
                   pattern.is_csr() ? "The column of each value." : "Where each column begins.",
                   std::vector(table.begin(), table.end()));
  if (pattern.is_csr()) return "    return demo_columns[p] + 1;\n";
  return R"(    int column = 1;
    while (column < DEMO_SIZE && demo_columns[column] <= p) ++column;
    return column;
)";
}

std::string add_factor(Source& source, const TriangleLayout& layout, const Pattern& pattern) {
  source.add(fill("/* `work` holds $T's blocks of rows in the order of the solve. */",
                  {layout.has_unit_diagonal ? "" : "the reciprocals of the diagonal, and then "}));
  add_clearing(source);
  add_loading(source, layout.value_cells, layout.unused);
  source.add(fill(kCheckValues, {layout.ignored, add_column_search(source, pattern)}));
  if (!layout.has_unit_diagonal) {
    source.add_table("pivot_columns", "The column of each pivot.", layout.pivot_columns);
    source.add(kInvertPivots);
  }
  return fill(R"(  const int failed = demo_check_values(values);
  if (failed != 0) return failed;
  demo_clear(work, DEMO_WORK);
  demo_load(values, work);
  return $;
)",
              {layout.has_unit_diagonal ? "0" : "demo_invert_pivots(work)"});
}

std::string add_unrolled_substitution(Source& source, const TriangleLayout& layout,
                                      const std::optional<SparseSides>& sparse) {
  std::vector<std::string> starts(layout.needs.size());
  for (Index k = 0; k < (sparse ? count_of(sparse->b_rows) : count_of(starts)); ++k) {
    std::string& start = starts[sparse ? layout.place_of[sparse->b_rows[k]] : k];
    start += fill(start.empty() ? "b[$]" : " + b[$]", {k});
  }

  std::vector<Statement> rows;
  for (const TriangleLayout::Block& block : layout.blocks)
    for (Index lane = 0; lane < block.shape.height; ++lane) {
      const Index unknown = block.first + layout.direction * lane;
      std::vector<std::string> products;
      for (const Index need : layout.needs[unknown])
        products.push_back(
            fill("w[$] * x[$]", {TriangleLayout::cell(block, lane, count_of(products)), need}));
      add_difference(rows, fill("x[$]", {unknown}), starts[unknown].empty() ? "0" : starts[unknown],
                     products, layout.has_unit_diagonal ? "" : fill("w[$]", {block.pivots + lane}));
    }
  const bool reads_work = !layout.has_unit_diagonal || !layout.needs.items.empty();
  return (reads_work ? "  const real* const w = work;\n" : "  (void)work;\n") +
         source.add_unrolled("solve", "x = T^-1 b, row by row.",
                             {"const real* DEMO_RESTRICT w", "const real* b", "real* x"}, rows);
}

// The body of the loop over blocks of this shape.
std::string solve_block(BlockShape shape, const TriangleLayout& layout) {
  std::string body;
  const auto row = [&](Index lane) {
    return lane == 0 ? "i" : fill("i $ $", {layout.direction > 0 ? "+" : "-", lane});
  };
  body += loop_line("const ptrdiff_t i = demo_indices[p++];");
  for (Index lane = 0; lane < shape.height; ++lane)
    body += loop_line("real s$ = b[$];", {lane, row(lane)});
  if (shape.width == kAnyWidth) {
    body += loop_line("for (ptrdiff_t k = 0; k < width; ++k) {");
    body += loop_line("  const real known = x[demo_indices[p + k]];");
    for (Index lane = 0; lane < shape.height; ++lane)
      body += loop_line("  s$ -= l[$ * k + $] * known;", {lane, shape.height, lane});
    body += loop_line("}");
  }
  for (Index k = 0; k < shape.width; ++k)
    body += loop_line("s0 -= l[$] * x[demo_indices[p + $]];", {k, k});
  body += loop_line("p += width, l += $ * width;", {shape.height});
  for (Index lane = 0; lane < shape.height; ++lane) {
    for (Index earlier = 0; earlier < lane; ++earlier)
      body += loop_line("s$ -= *l++ * s$;", {lane, earlier});
    body += loop_line(layout.has_unit_diagonal ? "x[$] = s$;" : "x[$] = s$ *= *w++;",
                      {row(lane), lane});
  }
  return body;
}

std::string add_tabled_substitution(Source& source, const TriangleLayout& layout,
                                    const std::optional<SparseSides>& sparse) {
  Batches<BlockShape> batches;
  Array<Index> indices;
  for (const TriangleLayout::Block& block : layout.blocks) {
    batches.append(block.shape);
    indices.push_back(block.first);
    for (const Index need : layout.needs[block.first]) indices.push_back(need);
  }

  std::map<BlockShape, Index> loop_of;
  Array<Index> loops, widths;
  std::string cases;
  for (BlockShape shape : batches.shapes) {
    widths.push_back(shape.width);
    if (shape.height > 1 || shape.width > kWidestFixedRow) shape.width = kAnyWidth;
    const auto [loop, is_new] = loop_of.try_emplace(shape, count_of(loop_of));
    loops.push_back(loop->second);
    if (is_new) cases += loop_case(loop->second, solve_block(shape, layout), "--count > 0");
  }
  source.add_table("batches", "The blocks in each batch, which have one shape.", batches.sizes);
  source.add_table("widths", "How many earlier unknowns those blocks need.", widths);
  source.add_table("loops", "The loop that solves them.", loops);
  source.add_table("indices", "For each block, its first unknown and then those it needs.",
                   indices);
  source.add(fill(kSubstitute, {layout.blocks.front().cells, count_of(loops), cases}));
  if (!sparse) return "  demo_substitute(work, b, x);\n";

  source.add_table("b_places", "Where in x each entry of b belongs.",
                   symbolic::gathered(layout.place_of, sparse->b_rows));
  return R"(  demo_clear(x, DEMO_REACH);
  for (ptrdiff_t k = 0; k < DEMO_B_ENTRIES; ++k) x[demo_b_places[k]] += b[k];
  demo_substitute(work, x, x);
)";
}

void describe_sparse_sides(Solver& solver, const SparseSides& sparse) {
  solver.more_declarations = fill(R"(#define DEMO_B_ENTRIES $ /* the scalars in b */
#define DEMO_REACH $ /* the scalars in x */

/* The rows of b's stored entries, and those of x, which ascend. They count from 0. */
extern const int demo_b_rows[];
extern const int demo_rows[];
)",
                                  {count_of(sparse.b_rows), count_of(sparse.x_rows)});
  solver.solve_comment =
      " * Solves T x = b for a sparse b. b[k] belongs to row demo_b_rows[k], and x[k] to row\n"
      " * demo_rows[k]; the solution is 0 in all other rows. b and x must not overlap.\n";
  solver.source.add(fill("const int demo_b_rows[] = $;\n\nconst int demo_rows[] = $;",
                         {initializer({sparse.b_rows.begin(), sparse.b_rows.end()}),
                          initializer({sparse.x_rows.begin(), sparse.x_rows.end()})}));
}

}  // namespace

GeneratedCode triangle_solver(const TriangularPlan& plan, const std::optional<SparseSides>& sparse,
                              const CodegenOptions& options) {
  const Array<Index> all_rows = symbolic::identity_permutation(sparse ? 0 : plan.size());
  const TriangleLayout layout(plan, sparse ? sparse->x_rows : all_rows);

  Solver solver;
  solver.summary = fill("solves T x = b, where T is $$ triangle.",
                        {layout.is_transposed ? "the transpose of " : "",
                         plan.triangle() == Triangle::lower ? "a lower" : "an upper"});
  solver.factor_comment =
      " * Loads T into `work`. A column fails if it has a value that is not finite.\n";
  solver.factor_comment +=
      layout.has_unit_diagonal
          ? " * The diagonal is taken to be ones, whatever is stored there.\n"
          : " * It fails too if its diagonal entry is zero, missing or too small to invert.\n";
  solver.solve_comment =
      " * Solves T x = b. Both have DEMO_SIZE scalars, and may be the same array.\n";
  if (sparse) describe_sparse_sides(solver, *sparse);

  solver.work = layout.ignored + 1;
  if (plan.size() > 0) solver.factor_body = add_factor(solver.source, layout, plan.pattern());
  if (!layout.blocks.empty()) {
    const Offset operations = std::ssize(layout.needs.items) + layout.needs.size() +
                              (sparse ? std::ssize(sparse->b_rows) : 0);
    if (operations <= options.unroll_budget) solver.unrolled = operations;
    solver.solve_body = (solver.unrolled > 0 ? add_unrolled_substitution : add_tabled_substitution)(
        solver.source, layout, sparse);
  }
  return files_of(solver, plan.pattern(), plan.triangle(), options);
}

}  // namespace symplan::codegen
