#include <algorithm>
#include <cmath>

#include <symplan/rotation_plan.hpp>
#include <symplan/rotations.hpp>

#include "numeric/rotations/sequence.hpp"
#include "symbolic/rotations/analysis.hpp"
#include "tests/src/rotations/support.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

struct Sequence {
  int size;
  std::vector<int> first = {}, second = {};

  void add(int x, int y) { first.push_back(x), second.push_back(y); }
  RotationPlan plan() const { return analyze_rotations(size, first, second); }
};

Sequence sweeps(int size, int count, bool backwards = false) {
  Sequence sequence{size};
  for (int sweep = 0; sweep < count; ++sweep)
    for (int line = 0; line + 1 < size; ++line)
      backwards ? sequence.add(size - 2 - line, size - 1 - line) : sequence.add(line, line + 1);
  return sequence;
}

Sequence against_pivots(int size, int pivots) {
  Sequence sequence{size};
  for (int pivot = 0; pivot < pivots; ++pivot)
    for (int line = pivot + 1; line < size; ++line) sequence.add(pivot, line);
  return sequence;
}

// Each pair is at most `reach` apart, in either order.
Sequence at_random(int size, int count, int reach) {
  std::mt19937 random(size);
  Sequence sequence{size};
  while (std::ssize(sequence.first) < count) {
    const int x = random() % size, y = x - reach + random() % (2 * reach + 1);
    if (y != x && y >= 0 && y < size) sequence.add(x, y);
  }
  return sequence;
}

// Sweeps with gaps, and with some pairs turned round or repeated.
Sequence frayed_sweeps(int size, int count) {
  std::mt19937 random(count);
  const Sequence whole = sweeps(size, count);
  Sequence sequence{size};
  for (const int line : whole.first) {
    const auto choice = random() % 60;
    if (choice > 0) choice % 3 == 0 ? sequence.add(line + 1, line) : sequence.add(line, line + 1);
    if (choice == 1) sequence.add(line, line + 1);
  }
  return sequence;
}

template <class T>
std::vector<Rotation<T>> ordinary(const Sequence& sequence) {
  std::vector<Rotation<T>> rotations;
  for (const T turn : uniform_numbers<T>(sequence.first.size(), 2))
    rotations.push_back({std::cos(3 * turn), std::sin(3 * turn)});
  // A swap and an identity.
  rotations[rotations.size() / 2] = {0, 1};
  rotations[rotations.size() / 3] = {};
  return rotations;
}

// As an elimination would find them, with all four flags, and NaN where the flag implies an entry.
template <class T>
std::vector<ModifiedRotation<T>> modified(const Sequence& sequence) {
  std::vector<T> weights(sequence.size, 1);
  std::vector<ModifiedRotation<T>> rotations;
  for (int k = 0; const Rotation<T> g : ordinary<T>(sequence)) {
    T &d1 = weights[sequence.first[k]], &d2 = weights[sequence.second[k]];
    T x = g.c / std::sqrt(d1);
    ModifiedRotation<T> h = rotmg(d1, d2, x, g.s / std::sqrt(d2));
    if (h.flag == 0 || h.flag == -2) h.h11 = h.h22 = kNotANumber;
    if (h.flag == 1 || h.flag == -2) h.h12 = h.h21 = kNotANumber;
    rotations.push_back(h);
    ++k;
  }
  return rotations;
}

// The largest error, in epsilons of the length of each line's row of the whole product. The matrix
// has padding, which must not change.
template <class T, class Kind>
double error_of(const Sequence& sequence, const std::vector<Kind>& rotations, int lanes,
                bool of_rows, T scale = 1) {
  const int rows = of_rows ? sequence.size : lanes, columns = of_rows ? lanes : sequence.size;
  std::vector<T> found = uniform_numbers<T>((rows + 3) * columns);
  for (T& entry : found) entry *= scale;
  std::vector<long double> expected(found.begin(), found.end());
  std::vector<double> squares(sequence.size, 1);
  const auto at = [&](int line, int lane) {
    return of_rows ? line + lane * (rows + 3) : lane + line * (rows + 3);
  };
  for (std::size_t k = 0; k < rotations.size(); ++k) {
    const PlaneMatrix<T> h = by_definition(rotations[k]);
    const int x = sequence.first[k], y = sequence.second[k];
    for (int lane = 0; lane < lanes; ++lane)
      multiply(h, expected[at(x, lane)], expected[at(y, lane)]);
    multiply<T>({h.h11 * h.h11, h.h21 * h.h21, h.h12 * h.h12, h.h22 * h.h22}, squares[x],
                squares[y]);
  }

  const RotationPlan plan = sequence.plan();
  const std::vector<T> start = found;
  double worst = 0;
  for_each_instruction_set([&] {
    found = start;
    const Rotator<T> rotator(plan);
    const MatrixView<T> a(found.data(), rows, columns, rows + 3);
    of_rows ? rotator.rotate_rows(rotations, a) : rotator.rotate_columns(rotations, a);
    for (int k = 0; k < std::ssize(found); ++k) {
      const int row = k % (rows + 3), line = of_rows ? row : k / (rows + 3);
      const double unit =
          row < rows ? std::sqrt(squares[line]) * std::numeric_limits<T>::epsilon() : 1e-300;
      const auto error = static_cast<double>(std::abs(found[k] - expected[k]) / scale / unit);
      worst = std::isnan(error) ? kInfinite : std::max(worst, error);
    }
  });
  return worst;
}

double share_in_deepest_waves(const Sequence& sequence) {
  const RotationPlan plan = sequence.plan();
  double turns = 0;
  for (const symbolic::Stage& stage : plan.analysis()->program.stages)
    for (const symbolic::Wave wave : stage.waves)
      if (wave.depth == symbolic::kWaveDepth) turns += wave.turns;
  return turns / plan.rotations();
}

}  // namespace

TEST_CASE("a plan has the DAG and the level sets of its rotations") {
  const Sequence sequence{5, {0, 2, 1, 2, 0, 4}, {1, 3, 2, 1, 4, 3}};
  const RotationPlan plan = sequence.plan();
  CHECK(std::ranges::equal(plan.dag().starts(), std::vector{0, 2, 4, 5, 5, 6, 6}));
  CHECK(std::ranges::equal(plan.dag().targets(), std::vector{2, 4, 2, 5, 3, 5}));
  CHECK(std::ranges::equal(plan.levels(), std::vector{0, 0, 1, 2, 1, 2}));
  CHECK(plan.level_count() == 3);
  CHECK(std::ranges::equal(plan.level_set(1), std::vector{2, 4}));
  check_error([&] { return plan.level_set(3); }, {"out of range"});
  // Each sweep can run two rotations behind the last.
  CHECK(sweeps(100, 7).plan().level_count() == 99 + 2 * 6);
}

TEST_CASE("sweeps and eliminations are fused") {
  CHECK(share_in_deepest_waves(sweeps(1000, 30)) > 0.9);
  CHECK(share_in_deepest_waves(sweeps(500, 200, /*backwards=*/true)) > 0.9);
  CHECK(share_in_deepest_waves(against_pivots(500, 48)) > 0.9);
}

TEST_CASE_TEMPLATE("a sequence gives what its rotations give one by one", T, double, float) {
  const Sequence sequences[] = {sweeps(2, 5),
                                sweeps(230, 1),
                                sweeps(230, 11),
                                sweeps(21, 70, /*backwards=*/true),
                                against_pivots(210, 8),
                                frayed_sweeps(200, 10),
                                at_random(300, 900, 299),
                                at_random(12, 600, 2)};
  for (const Sequence& sequence : sequences)
    for (const int lanes : {1, 6, 53})
      for (const bool of_rows : {false, true}) {
        INFO("sequence ", &sequence - sequences, ", lanes ", lanes, ", of rows ", of_rows);
        CHECK(error_of<T>(sequence, ordinary<T>(sequence), lanes, of_rows) < 60);
        CHECK(error_of<T>(sequence, modified<T>(sequence), lanes, of_rows) < 60);
      }
}

TEST_CASE_TEMPLATE("waves keep their accuracy at both ends of the range", T, double, float) {
  using Limits = std::numeric_limits<T>;
  const Sequence sequence = sweeps(40, 12);
  std::vector<Rotation<T>> rotations = ordinary<T>(sequence);
  for (const T scale : {Limits::max() / 16, std::sqrt(Limits::max()), Limits::min() * 16})
    CHECK(error_of<T>(sequence, rotations, 30, false, scale) < 30);

  // Tiny cosines, and then a tiny sine that carries a huge line into an empty one.
  for (std::size_t k = 0; k < rotations.size(); k += 7) rotations[k] = {static_cast<T>(1e-9), 1};
  CHECK(error_of<T>(sequence, rotations, 30, true) < 30);
  std::ranges::fill(rotations, Rotation<T>{});
  rotations[100] = {1, Limits::min() * static_cast<T>(1.2345678)};
  std::vector<T> a(30 * 40);
  const int x = sequence.first[100];
  a[30 * (x + 1)] = 0x1p40;
  Rotator<T>(sequence.plan()).rotate_columns(rotations, {a.data(), 30, 40});
  CHECK(a[30 * x] == rotations[100].s * 0x1p40);
}

TEST_CASE("a NaN in the matrix spreads only along its own column") {
  const Sequence sequence = sweeps(30, 9);
  std::vector<double> a = uniform_numbers<double>(30 * 20);
  a[30 * 7] = kNotANumber;
  Rotator<double>(sequence.plan()).rotate_rows(ordinary<double>(sequence), {a.data(), 30, 20});
  for (int k = 0; k < 30 * 20; ++k) CHECK(std::isnan(a[k]) == (k / 30 == 7));
}

TEST_CASE("a sequence gives the same bits on any threads and in any order of tasks") {
  for (const Sequence& sequence : {sweeps(1100, 9), at_random(1100, 1500, 1099)}) {
    const int lanes = sequence.first.size() > 2000 ? 301 : 2100;
    const RotationPlan plan = sequence.plan();
    REQUIRE(std::ssize(plan.analysis()->program.stages) > symbolic::kStageBuffers);
    const std::vector<Rotation<float>> rotations = ordinary<float>(sequence);
    const std::vector<float> start = uniform_numbers<float>(1100 * lanes);
    const auto rotated = [&](int threads, numeric::Runner runner) {
      std::vector<float> a = start;
      numeric::SequenceRunner<float>(threads, runner)
          .apply(plan.analysis()->program, rotations.data(),
                 numeric::columns_of<float>({a.data(), lanes, 1100}));
      return a;
    };
    const std::vector<float> serial = rotated(1, &numeric::run);
    with_threads(4, [&] {
      CHECK(same_bits(rotated(0, &numeric::run), serial));
      for (int order = 0; order < 3; ++order)
        CHECK(same_bits(rotated(0,
                                [](const numeric::Job& job) {
                                  CHECK(job.workers > 1);
                                  run_in_random_order(job);
                                }),
                        serial));
    });
  }
}

TEST_CASE("a rotator allocates nothing after its first call") {
  const Sequence sequence = sweeps(300, 6);
  const auto rotations = ordinary<double>(sequence);
  const auto others = modified<double>(sequence);
  std::vector<double> a = uniform_numbers<double>(300 * 40);
  const Rotator<double> rotator(sequence.plan(), {.threads = 1});
  rotator.rotate_rows(rotations, {a.data(), 300, 1});
  const std::size_t before = allocations();
  rotator.rotate_rows(rotations, {a.data(), 300, 40});
  rotator.rotate_columns(others, {a.data(), 40, 300});
  CHECK(allocations() == before);
}

TEST_CASE("bad pairs, sizes and rotations are refused, and the matrix is kept") {
  check_error([] { return Sequence{3, {0, 1}, {1, 3}}.plan(); }, {"second[1]", "out of range"});
  check_error([] { return Sequence{3, {0, 2}, {1, 2}}.plan(); }, {"first[1]", "two rows"});
  check_error([] { return Sequence{3, {0, 1}, {1}}.plan(); }, {"size", "second"});
  check_error([] { return Sequence{-1}.plan(); }, {"size"});
  check_error([] { return analyze_rotations(1LL << 40, std::vector<int>(), std::vector<int>()); },
              {"too large"});

  const RotationPlan plan = sweeps(3, 1).plan();
  const Rotator<double> rotator(plan);
  std::vector<double> a{1, 2, 3, 4, 5, 6};
  const MatrixView<double> view(a.data(), 3, 2);
  std::vector<Rotation<double>> rotations{{0, 1}, {kInfinite, 0}};
  const std::vector<ModifiedRotation<double>> no_flag{{kNotANumber}, {}};
  check_error([&] { rotator.rotate_rows(rotations, view); }, {"rotations[1]", "not finite"});
  check_error([&] { rotator.rotate_rows(no_flag, view); }, {"rotations[0]", "not finite"});
  check_error([&] { rotator.rotate_columns(rotations, view); }, {"size", "columns"});
  rotations.pop_back();
  check_error([&] { rotator.rotate_rows(rotations, view); }, {"size", "1 rotations"});
  check_error([&] { return Rotator<double>(plan, {.threads = -1}); }, {"threads"});

  rotations.clear();
  Rotator<double>(Sequence{3}.plan()).rotate_rows(rotations, view);
  CHECK(a == std::vector<double>{1, 2, 3, 4, 5, 6});
}
