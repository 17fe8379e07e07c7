#include <symplan/symplan.h>

#include <array>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include <symplan/rotations.hpp>

#include "tests/src/rotations/support.hpp"

extern "C" float eliminate_in_c(float x0, float y0);

using namespace symplan;
using namespace symplan::testing;

namespace {

struct Row {
  std::vector<std::string> words;
  double operator[](int column) const { return std::strtod(words[column].c_str(), nullptr); }
};

std::vector<Row> read_table(const std::string& name) {
  std::ifstream table(SYMPLAN_TEST_DATA "/pitfalls/" + name);
  std::vector<Row> rows;
  for (std::string line; std::getline(table, line);) {
    std::istringstream words(line);
    if (!line.starts_with('#') && !line.starts_with("id"))
      rows.push_back({{std::istream_iterator<std::string>(words), {}}});
  }
  return rows;
}

void check_values(const Row& row, int first_column, std::initializer_list<double> found) {
  for (int column = first_column; const double value : found) {
    CHECK(std::abs(value - row[column]) <= 4e-15 * std::abs(row[column]));
    ++column;
  }
}

// H (x, y) = (x', 0), H^T D' H = D, and the weights are in range.
template <class T>
bool meets_invariant(T d1, T d2, T x, T y, double tolerance) {
  T e1 = d1, e2 = d2, r = x;
  const PlaneMatrix<T> h = by_definition(rotmg(e1, e2, r, y));
  using Long = long double;
  const auto sums_to = [&](Long a, Long b, Long sum) {
    return std::abs(a + b - sum) <= tolerance * (std::abs(a) + std::abs(b) + std::abs(sum));
  };
  const auto in_range = [](T d) { return d == 0 || std::abs(std::log2(std::abs(d))) <= 24; };
  return sums_to(Long{h.h11} * x, Long{h.h12} * y, r) &&
         sums_to(Long{h.h21} * x, Long{h.h22} * y, 0) &&
         sums_to(Long{e1} * h.h11 * h.h11, Long{e2} * h.h21 * h.h21, d1) &&
         sums_to(Long{e1} * h.h11 * h.h12, Long{e2} * h.h21 * h.h22, 0) &&
         sums_to(Long{e1} * h.h12 * h.h12, Long{e2} * h.h22 * h.h22, d2) && in_range(e1) &&
         in_range(e2);
}

template <class T>
void rotate(int n, T* x, int incx, T* y, int incy, Rotation<T> g, int threads) {
  rot(n, x, incx, y, incy, g, {threads});
}

template <class T>
void rotate(int n, T* x, int incx, T* y, int incy, const ModifiedRotation<T>& h, int threads) {
  rotm(n, x, incx, y, incy, h, {threads});
}

// Also finds any write outside the vectors.
template <class T, class Kind>
bool matches_definition(const Kind& rotation, int n, int incx, int incy, int shift) {
  const int room = 3 * n + 20;
  std::vector<T> found = uniform_numbers<T>(2 * room), expected = found;
  const auto place = [&](int at, int stride) { return (stride < 0 ? at + 1 - n : at) * stride; };
  for (int at = 0; at < n; ++at)
    multiply(by_definition(rotation), expected[shift + place(at, incx)],
             expected[room + place(at, incy)]);
  rotate(n, &found[shift], incx, &found[room], incy, rotation, 1);
  return std::ranges::equal(found, expected, [](T a, T b) {
    return std::abs(a - b) <= 16 * std::numeric_limits<T>::epsilon() * (1 + std::abs(b));
  });
}

}  // namespace

TEST_CASE("G1: rotmg gives every row of the table") {
  const std::vector<Row> table = read_table("rotmg.tsv");
  CHECK(table.size() == 29);
  for (const Row& row : table) {
    INFO(row.words[0]);
    double d1 = row[1], d2 = row[2], x1 = row[3];
    std::array param{kNotANumber, kNotANumber, kNotANumber, kNotANumber, kNotANumber};
    symplan_drotmg(&d1, &d2, &x1, row[4], param.data());
    const auto h = by_definition<double>({param[0], param[1], param[2], param[3], param[4]});

    if (row.words[13] == "returns") {
      const bool finite_input = std::isfinite(row[1] + row[3]);
      CHECK(std::isfinite(d1 + d2 + x1 + h.h11 + h.h21 + h.h12 + h.h22) == finite_input);
      CHECK(std::isnan(x1) == !finite_input);
      continue;
    }
    if (row.words[13] == "values")
      check_values(row, 5, {param[0], h.h11, h.h21, h.h12, h.h22, d1, d2, x1});
    if (row[5] == -2 || row[10] == 0) continue;  // the identity, or a refusal

    CHECK(meets_invariant(row[1], row[2], row[3], row[4], 1e-14));
    double x = row[3], y = row[4];
    symplan_drotm(1, &x, 1, &y, 1, param.data());
    CHECK(std::abs(x - x1) <= 1e-14 * std::abs(x1));
    CHECK(std::abs(y) <= 1e-14 * std::abs(h.h21 * row[3]));
  }
}

TEST_CASE_TEMPLATE("rotmg meets its invariant where squares leave the range", T, double, float) {
  const std::vector<T> numbers = uniform_numbers<T>(8 * 2000);
  constexpr int kSpread = std::numeric_limits<T>::max_exponent / 4;
  int failures = 0;
  for (std::size_t at = 0; at < numbers.size(); at += 8) {
    const auto number = [&](int k, int shift) {
      const int spread = at % 16 == 0 ? 8 : kSpread / 2;
      return std::ldexp(numbers[at + k], shift + static_cast<int>(spread * numbers[at + k + 4]));
    };
    const int shift = (static_cast<int>(at % 3) - 1) * 2 * kSpread;
    failures += !meets_invariant(std::abs(number(0, 0)), std::abs(number(1, 0)), number(2, shift),
                                 number(3, shift), 8 * std::numeric_limits<T>::epsilon());
  }
  CHECK(failures == 0);
}

TEST_CASE("rotmg shows an argument that is not finite, even beside a zero or a negative weight") {
  const std::array<double, 4> cases[] = {
      {1, 0, 1, kNotANumber}, {1, kInfinite, 1, 0}, {-1, 1, kNotANumber, 1}, {-kInfinite, 1, 1, 1}};
  for (std::array arguments : cases) {
    auto& [d1, d2, x1, y1] = arguments;
    const bool is_nan = std::isnan(rotmg(d1, d2, x1, y1).matrix().h11) && std::isnan(x1);
    CHECK(is_nan);
  }
}

TEST_CASE("G2: the C interface's rotg gives every row of the table") {
  const std::vector<Row> table = read_table("rotg.tsv");
  CHECK(table.size() == 26);
  for (const Row& row : table) {
    INFO(row.words[0]);
    double a = row[1], b = row[2], c = 0, s = 0;
    symplan_drotg(&a, &b, &c, &s);
    if (row.words[7] == "values")
      check_values(row, 3, {a, b, c, s});
    else
      CHECK((std::isnan(row[1]) ? std::isnan(a) : !std::isfinite(a)));
  }
}

TEST_CASE("G3: a negative stride runs backwards, and n = 0 touches nothing") {
  std::vector<double> x{1, 2, 3}, y{10, 20, 30};
  symplan_drot(3, x.data(), 1, y.data(), -1, 0, 1);
  symplan_drot(0, x.data(), 1, y.data(), -1, 0, 1);
  symplan_drot(-1, nullptr, 1, nullptr, 1, 0, 1);
  symplan_drotm(0, nullptr, 1, nullptr, 1, nullptr);
  CHECK(x == std::vector<double>{30, 20, 10});
  CHECK(y == std::vector<double>{-3, -2, -1});
}

TEST_CASE("G4: the entries that a flag implies are never read") {
  std::vector<double> x{1, 2}, y{10, 20};
  const std::array param{1.0, 2.0, kNotANumber, kNotANumber, 3.0};
  symplan_drotm(2, x.data(), 1, y.data(), 1, param.data());
  const double flag_alone = -2;
  symplan_drotm(2, x.data(), 1, y.data(), 1, &flag_alone);
  CHECK(x == std::vector<double>{12, 24});
  CHECK(y == std::vector<double>{29, 58});
}

TEST_CASE("a C program eliminates in single precision") {
  CHECK(eliminate_in_c(3, -4) < 1e-12);
  CHECK(eliminate_in_c(7, 0.5) < 1e-12);
}

TEST_CASE_TEMPLATE("rot and rotm match their definition at any length and stride", T, double,
                   float) {
  constexpr auto kJunk = static_cast<T>(kNotANumber);
  const ModifiedRotation<T> forms[] = {{-2, kJunk, kJunk, kJunk, kJunk},
                                       {-1, 0.5, 0.25, -0.75, 0.125},
                                       {0, kJunk, 0.125, -0.25, kJunk},
                                       {1, 0.5, kJunk, kJunk, 0.25}};
  // A negative stride goes first, since such a call looks up the instruction set afresh.
  const std::pair<int, int> strides[] = {{-1, -1}, {1, 1}, {1, -1}, {2, 3}, {-3, 2}, {0, 1}};
  for_each_instruction_set([&] {
    for (const int n : {1, 2, 3, 7, 8, 15, 16, 31, 65, 95, 256, 301})
      for (const auto& [incx, incy] : strides) {
        if (incx == 0 && n > 8) continue;
        bool matches = matches_definition<T>(Rotation<T>{0.6, -0.8}, n, incx, incy, n % 16);
        for (const auto& h : forms) matches &= matches_definition<T>(h, n, incx, incy, n % 13);
        CHECK(matches);
      }
  });
}

TEST_CASE("long vectors get the same bits on any number of threads") {
  const int n = 200'003;
  const std::vector<double> start = uniform_numbers<double>(2 * n);
  std::vector<double> serial = start, parallel = start;
  rotate(n, &serial[0], 1, &serial[n], -1, Rotation<double>{0.6, 0.8}, 1);
  rotate(n, &serial[0], 1, &serial[n], 1, ModifiedRotation<double>{1, 0.3, 0, 0, 0.7}, 1);
  with_threads(5, [&] {
    rot(n, &parallel[0], 1, &parallel[n], -1, {0.6, 0.8});
    rotm<double>({&parallel[0], n}, {&parallel[n], n}, {1, 0.3, 0, 0, 0.7});
  });
  CHECK(same_bits(serial, parallel));
  CHECK(!same_bits(serial, start));
}

TEST_CASE("spans of two sizes, or that overlap, are refused") {
  std::vector<double> x(5), y(4);
  const Rotation<double> g;
  check_error([&] { rot(x, y, g); }, {"size", "4", "5"});
  check_error([&] { rot(std::span(x).first(3), std::span(x).last(3), g); }, {"overlap"});
  check_error([&] { rot(std::span(x).first(4), y, g, {.threads = -1}); }, {"threads"});
}
