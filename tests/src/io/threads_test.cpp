// Files of many blocks, which several threads read.
#include <algorithm>
#include <map>
#include <numeric>
#include <random>

#include "tests/src/io/support.hpp"

namespace symplan::testing {
namespace {

constexpr int kLongFileEntries = 30'000;

// Entry k is on line 3 + 2 k, and a comment follows it.
template <class EntryText>
std::string long_file(const std::string& symmetry, int declared, EntryText entry_text) {
  std::string body = "300 300 " + std::to_string(declared) + "\n";
  for (int k = 0; k < kLongFileEntries; ++k) body += entry_text(k) + "\n% comment\n";
  return market_text("coordinate real " + symmetry, body);
}

TEST_CASE("any number of threads sums a long file in its order") {
  std::mt19937 random(1);
  std::map<std::pair<int, int>, double> sums;
  const std::string text = long_file("symmetric", kLongFileEntries, [&](int k) {
    // The columns are long or short, and full of repeats.
    const int row = static_cast<int>(random() % 300),
              column = static_cast<int>(random() % 40) % (row + 1);
    sums[{column, row}] += k / 10.0;
    if (row != column) sums[{row, column}] += k / 10.0;
    return std::to_string(row + 1) + ' ' + std::to_string(column + 1) + ' ' + std::to_string(k) +
           (k % 3 == 0 ? "D-1" : "e-1");
  });
  const ScratchFolder folder;
  for (const int threads : {1, 0}) {
    const auto a = read_matrix_market(folder.write("a.mtx", text), {threads});
    std::vector<decltype(sums)::value_type> found;
    a.pattern().for_each_entry([&](int row, int column, int entry) {
      found.push_back({{column, row}, a.values()[entry]});
    });
    CHECK(std::ranges::equal(found, sums));
  }
}

TEST_CASE("any number of threads keeps the order of a long array") {
  std::vector<double> values(3 * kLongFileEntries);
  std::iota(values.begin(), values.end(), 0.5);
  const ScratchFolder folder;
  write_matrix_market(folder / "b.mtx",
                      MatrixView<const double>(values.data(), kLongFileEntries, 3));
  for (const int threads : {1, 0})
    CHECK(read_dense_matrix_market(folder / "b.mtx", {threads}).values == values);
}

TEST_CASE("any number of threads reports the first fault, and its line") {
  const ScratchFolder folder;
  const auto check = [&](int declared, int first_odd, const char* odd_text, Words words) {
    const auto path = folder.write("a.mtx", long_file("symmetric", declared, [&](int k) {
                                     return std::string(k < first_odd ? "2 1 1" : odd_text);
                                   }));
    for (const int threads : {1, 0})
      check_error([&] { read_matrix_market(path, {threads}); }, words);
  };
  check(kLongFileEntries, 20'000, "2 1 x", {"line 40003", "bad number"});
  check(kLongFileEntries, 20'000, "1 2 1", {"line 40003", "both triangles"});
  check(25'000, 0, "2 1 1", {"line 50003", "25000 declared, 30000 found"});
  check(25'000, 28'000, "2 1 x", {"line 50003", "25000 declared, at least 28000 found"});
  check(35'000, 0, "2 1 1", {"line 60002", "35000 declared, 30000 found"});
}

}  // namespace
}  // namespace symplan::testing
