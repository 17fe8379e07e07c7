#include "codegen/tiles.hpp"

namespace symplan::codegen {
namespace {

// Macros, because a vector in a function's signature draws warnings where the target lacks it.
constexpr const char* kQuads = R"(
/* A quad is one column of a tile. Define SYMPLAN_NO_VECTORS to do without GNU C's vector types. */
#if defined(__GNUC__) && !defined(SYMPLAN_NO_VECTORS)
typedef real demo_quad __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real))));
#define DEMO_QUAD(a, b, c, d) {a, b, c, d}
#define DEMO_LANE(q, i) (q)[i]
#define DEMO_TIMES(q, s) ((q) * (s))
#define DEMO_TAKE(from, q, s) ((from) -= (q) * (s))
#define DEMO_TAKE_EACH(from, q, p) ((from) -= (q) * (p))
#else
typedef struct {
  real lane[4];
} demo_quad;
static demo_quad demo_times(demo_quad q, real s) {
  for (int i = 0; i < 4; ++i) q.lane[i] *= s;
  return q;
}
#define DEMO_QUAD(a, b, c, d) {{a, b, c, d}}
#define DEMO_LANE(q, i) (q).lane[i]
#define DEMO_TIMES(q, s) demo_times(q, s)
#define DEMO_TAKE(from, q, s) \
  for (int i = 0; i < 4; ++i) (from).lane[i] -= (q).lane[i] * (s)
#define DEMO_TAKE_EACH(from, q, p) DEMO_TAKE(from, q, (p).lane[i])
#endif
#define DEMO_SUM(q) ((DEMO_LANE(q, 0) + DEMO_LANE(q, 2)) + (DEMO_LANE(q, 1) + DEMO_LANE(q, 3)))
)";

// Two columns at a time keep their eight multipliers in registers.
constexpr const char* kUpdate = R"(
/* Takes the product of an earlier group's tiles from two columns of the sums. */
static inline void demo_update(real* w, ptrdiff_t group, ptrdiff_t pair) {
  const ptrdiff_t half = pair & 1, first = pair >> 1, end = demo_first_tiles[group + 1];
  const real* const d = w + DEMO_TILES + 16 * (ptrdiff_t)demo_first_tiles[group];
  const real* const l = w + DEMO_TILES + 16 * first + 2 * half;
  const real a0 = l[0] * d[0], a1 = l[4] * d[5], a2 = l[8] * d[10], a3 = l[12] * d[15];
  const real b0 = l[1] * d[0], b1 = l[5] * d[5], b2 = l[9] * d[10], b3 = l[13] * d[15];
  const demo_quad* tile = (const demo_quad*)(w + DEMO_TILES) + 4 * first;
  real* const sums = w + DEMO_SUMS + 8 * half;
  ptrdiff_t t = first;
  do {
    demo_quad* const sum = (demo_quad*)(sums + 4 * (ptrdiff_t)demo_tile_rows[t]);
    demo_quad a = sum[0], b = sum[1];
    DEMO_TAKE(a, tile[0], a0); DEMO_TAKE(b, tile[0], b0);
    DEMO_TAKE(a, tile[1], a1); DEMO_TAKE(b, tile[1], b1);
    DEMO_TAKE(a, tile[2], a2); DEMO_TAKE(b, tile[2], b2);
    DEMO_TAKE(a, tile[3], a3); DEMO_TAKE(b, tile[3], b3);
    sum[0] = a, sum[1] = b;
    tile += 4;
  } while (++t < end);
}
)";

constexpr const char* kFactor = R"(
/* Factors a group's diagonal tile, which then holds L and D, and solves for the tiles below it. */
static inline void demo_eliminate(real* w, ptrdiff_t group) {
  const ptrdiff_t first = demo_first_tiles[group], end = demo_first_tiles[group + 1];
  const ptrdiff_t j = DEMO_GROUPED + 4 * group;
  const real* const s = w + DEMO_SUMS + 16 * group;
  real* const r = w + DEMO_PIVOTS + j;
  real* const l = w + DEMO_TILES + 16 * first;
  const real d0 = $, r0 = 1 / d0;
  const real l10 = s[1] * r0, l20 = s[2] * r0, l30 = s[3] * r0;
  const real d1 = $, r1 = 1 / d1;
  const real u21 = s[6] - s[2] * l10, u31 = s[7] - s[3] * l10, l21 = u21 * r1, l31 = u31 * r1;
  const real d2 = $, r2 = 1 / d2;
  const real u32 = s[11] - s[3] * l20 - u31 * l21, l32 = u32 * r2;
  const real d3 = $, r3 = 1 / d3;
  r[0] = r0, r[1] = r1, r[2] = r2, r[3] = r3;
  l[0] = d0, l[1] = l10, l[2] = l20, l[3] = l30;
  l[5] = d1, l[6] = l21, l[7] = l31;
  l[10] = d2, l[11] = l32;
  l[15] = d3;
  for (ptrdiff_t t = first + 1; t < end; ++t) {
    const demo_quad* const sum = (const demo_quad*)(w + DEMO_SUMS) + demo_tile_rows[t];
    demo_quad* const tile = (demo_quad*)(w + DEMO_TILES) + 4 * t;
    demo_quad u0 = sum[0], u1 = sum[1], u2 = sum[2], u3 = sum[3];
    DEMO_TAKE(u1, u0, l10);
    DEMO_TAKE(u2, u0, l20); DEMO_TAKE(u2, u1, l21);
    DEMO_TAKE(u3, u0, l30); DEMO_TAKE(u3, u1, l31); DEMO_TAKE(u3, u2, l32);
    tile[0] = DEMO_TIMES(u0, r0), tile[1] = DEMO_TIMES(u1, r1);
    tile[2] = DEMO_TIMES(u2, r2), tile[3] = DEMO_TIMES(u3, r3);
  }
}

/* Left-looking. A group's tiles are spread over a dense column of sums, so updates need no search. */
DEMO_ROUTINE void demo_factor_tiles(real* w) {
  for (ptrdiff_t group = 0; group < DEMO_GROUPS; ++group) {
    for (ptrdiff_t t = demo_first_tiles[group]; t < demo_first_tiles[group + 1]; ++t) {
      const demo_quad* const tile = (const demo_quad*)(w + DEMO_TILES) + 4 * t;
      demo_quad* const sum = (demo_quad*)(w + DEMO_SUMS) + demo_tile_rows[t];
      sum[0] = tile[0], sum[1] = tile[1], sum[2] = tile[2], sum[3] = tile[3];
    }
    for (ptrdiff_t u = demo_first_updates[group]; u < demo_first_updates[group + 1]; ++u)
      demo_update(w, demo_update_groups[u], demo_update_pairs[u]);
    demo_eliminate(w, group);
  }
}
)";

constexpr const char* kSolve = R"(
/* y = L^-T D^-1 L^-1 y, for the slots in groups. */
DEMO_ROUTINE void demo_solve_tiles(real* w) {
  const demo_quad* const tiles = (const demo_quad*)(w + DEMO_TILES);
  real* const unknowns = w + DEMO_GROUPED;
  for (ptrdiff_t group = 0; group < DEMO_GROUPS; ++group) {
    const ptrdiff_t first = demo_first_tiles[group], end = demo_first_tiles[group + 1];
    const real* const l = w + DEMO_TILES + 16 * first;
    real* const y = unknowns + 4 * group;
    const real y0 = y[0], y1 = y[1] - l[1] * y0, y2 = y[2] - l[2] * y0 - l[6] * y1;
    const real y3 = y[3] - l[3] * y0 - l[7] * y1 - l[11] * y2;
    y[1] = y1, y[2] = y2, y[3] = y3;
    for (ptrdiff_t t = first + 1; t < end; ++t) {
      demo_quad* const below = (demo_quad*)(unknowns + demo_tile_rows[t]);
      demo_quad rest = *below;
      DEMO_TAKE(rest, tiles[4 * t], y0); DEMO_TAKE(rest, tiles[4 * t + 1], y1);
      DEMO_TAKE(rest, tiles[4 * t + 2], y2); DEMO_TAKE(rest, tiles[4 * t + 3], y3);
      *below = rest;
    }
  }
  for (ptrdiff_t group = DEMO_GROUPS - 1; group >= 0; --group) {
    const ptrdiff_t first = demo_first_tiles[group], end = demo_first_tiles[group + 1];
    const real* const l = w + DEMO_TILES + 16 * first;
    const real* const r = w + DEMO_PIVOTS + DEMO_GROUPED + 4 * group;
    real* const y = unknowns + 4 * group;
    demo_quad s0 = DEMO_QUAD(0, 0, 0, 0), s1 = s0, s2 = s0, s3 = s0;
    for (ptrdiff_t t = end - 1; t > first; --t) {
      const demo_quad known = *(const demo_quad*)(unknowns + demo_tile_rows[t]);
      DEMO_TAKE_EACH(s0, tiles[4 * t], known); DEMO_TAKE_EACH(s1, tiles[4 * t + 1], known);
      DEMO_TAKE_EACH(s2, tiles[4 * t + 2], known); DEMO_TAKE_EACH(s3, tiles[4 * t + 3], known);
    }
    const real x3 = y[3] * r[3] + DEMO_SUM(s3);
    const real x2 = y[2] * r[2] + DEMO_SUM(s2) - l[11] * x3;
    const real x1 = y[1] * r[1] + DEMO_SUM(s1) - l[7] * x3 - l[6] * x2;
    const real x0 = y[0] * r[0] + DEMO_SUM(s0) - l[3] * x3 - l[2] * x2 - l[1] * x1;
    const demo_quad x = DEMO_QUAD(x0, x1, x2, x3);
    *(demo_quad*)y = x;
  }
}
)";

void add_tables(Source& source, const FactorLayout& layout) {
  source.add_table("first_tiles", "Where each group's tiles begin, with its diagonal one.",
                   layout.tiles.starts);
  std::vector<Index> rows = layout.tiles.items;
  for (Index& row : rows) row *= kSide;
  source.add_table("tile_rows", "The first row of each tile, counted from DEMO_GROUPED.", rows);

  Lists<Index> groups;
  std::vector<Offset> pairs;
  symbolic::collect_entries(layout.groups(), groups, pairs, [&](auto emit) {
    for_each_update(layout, [&](Index group, Offset tile, int half) {
      emit(layout.tiles.items[tile], group, 2 * tile + half);
    });
  });
  source.add_table("first_updates", "Where the updates of each group begin.", groups.starts);
  source.add_table("update_groups", "The group that each update comes from.", groups.items);
  source.add_table("update_pairs",
                   "Its two rows there: twice their tile, plus 1 for the lower two.", pairs);
}

}  // namespace

void add_tile_routines(Source& source, const FactorLayout& layout, const Pivots& pivots) {
  add_tables(source, layout);
  source.add(kQuads);
  source.add(kUpdate);
  // A's diagonal and the tape's share are in r; the tiles' share is in the sums.
  source.add(
      fill(kFactor,
           {pivots.mended("r[0] + s[0]", "j"), pivots.mended("r[1] + s[5] - s[1] * l10", "j + 1"),
            pivots.mended("r[2] + s[10] - s[2] * l20 - u21 * l21", "j + 2"),
            pivots.mended("r[3] + s[15] - s[3] * l30 - u31 * l31 - u32 * l32", "j + 3")}));
  source.add(kSolve);
}

}  // namespace symplan::codegen
