// What the readers accept, and what they make of it.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <random>

#include "tests/src/io/support.hpp"

namespace symplan::testing {
namespace {

using Values = std::vector<double>;

double parse_value(const std::string& text) {
  return parse_dense(market_text("array real general", "1 1\n" + text)).values.at(0);
}

TEST_CASE("T1: an entry of a symmetric file stands for its mirror, on either side") {
  CHECK(same_matrix(read_matrix_market(pitfall_path("upper_only")),
                    read_matrix_market(pitfall_path("full_general"))));
  CHECK(parse_dense(market_text("coordinate real symmetric", "3 3 2\n2 1 5\n2 3 7\n")).values ==
        Values{0, 5, 0, 5, 0, 7, 0, 7, 0});
}

TEST_CASE("I1: order is free and repeats are summed") {
  CHECK(same_matrix(read_matrix_market(pitfall_path("unsorted_duplicates")),
                    read_matrix_market(pitfall_path("full_general"))));
}

TEST_CASE("random entries give sorted columns, summed in the file's order") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const auto rows = 1 + random() % 20;
    const auto columns = 1 + random() % 20;
    const auto entries = random() % 200;
    std::map<std::pair<std::int64_t, std::int64_t>, double> sums;
    std::ostringstream body;
    body << rows << ' ' << columns << ' ' << entries << '\n';
    for (std::size_t entry = 0; entry < entries; ++entry) {
      const auto row = random() % rows;
      const auto column = random() % columns;
      const auto tenths = random() % 100;
      sums[{column, row}] += static_cast<double>(tenths) / 10;
      body << row + 1 << ' ' << column + 1 << ' ' << tenths << "e-1\n";
    }
    const auto a = parse_sparse(market_text("coordinate real general", body.str()));
    std::vector<decltype(sums)::value_type> found;
    a.pattern().for_each_entry([&](int row, int column, int entry) {
      found.push_back({{column, row}, a.values()[entry]});
    });
    CHECK(std::ranges::equal(found, sums));
  }
}

TEST_CASE("P1: stored zeros stay in the pattern") {
  CHECK(read_matrix_market(pitfall_path("stored_zero")).pattern() ==
        read_matrix_market(pitfall_path("stored_zero_filled")).pattern());
}

TEST_CASE("every format, field and symmetry") {
  const auto read = [](const char* type, const char* body) {
    return parse_dense(market_text(type, body)).values;
  };
  CHECK(read("array integer general", "2 2\n1\n2\n3\n4\n") == Values{1, 2, 3, 4});
  CHECK(read("array real symmetric", "2 2\n1\n2\n3\n") == Values{1, 2, 2, 3});
  CHECK(read("array real skew-symmetric", "2 2\n5\n") == Values{0, 5, -5, 0});
  CHECK(read("coordinate real skew-symmetric", "2 2 1\n1 2 5\n") == Values{0, -5, 5, 0});
  CHECK(read("coordinate pattern symmetric", "2 2 2\n1 1\n2 1\n") == Values{1, 1, 1, 0});
  CHECK(read("coordinate integer general", "1 3 1\n1 2 -7\n") == Values{0, -7, 0});
  CHECK(read("array real general", "3 0\n").empty());
  CHECK(parse_sparse(market_text("array real general", "2 1\n0\n0\n")).pattern().entries() == 2);
}

TEST_CASE("M1: free format") {
  CHECK(read_dense_matrix_market(pitfall_path("free_format")).values ==
        Values{4, -1.5, 0, -1.5, 5, 0.5, 0, 0.5, 12});
}

TEST_CASE("M1: marks, comments, long lines and a missing last newline change nothing") {
  const auto file = [](const std::string& body) {
    return market_text("coordinate real general", body);
  };
  const std::string clean = file("2 2 2\n1 1 3\n2 1 4\n");
  const std::string padding(300'000, ' ');
  const std::array variants{
      "\xEF\xBB\xBF" + clean, "\n  " + clean, file("2 2 2\n1 1 3\n2 1 4"),
      file("2 2 2 % sizes\n% a\n+1 01 3 % b\n\n2 1 4\n% c"),
      file("%" + padding + "x\n2 2 2\n1" + padding + "1 3\n2 1 4." + std::string(99'999, '0'))};
  for (const std::string& text : variants)
    CHECK(same_matrix(parse_sparse(text), parse_sparse(clean)));
}

TEST_CASE("a file as people save it, under a name with accents") {
  const auto clean =
      parse_sparse(market_text("coordinate real symmetric", "2 2 2\n1 1 30\n2 1 -4\n"));
  const std::string banner = "%%MatrixMarket matrix coordinate real symmetric";
  const std::map<std::string, std::string> variants{
      {"CRLF", banner + "\r\n%\r\n\r\n2 2 2\r\n1 1 30\r\n2 1 -4\r\n"},
      {"byte-order mark", "\xEF\xBB\xBF" + banner + "\n2 2 2\n1 1 30\n2 1 -4\n"},
      {"tabs", banner + "\t\n2\t2\t2\n\t1\t1\t30\t\n2 \t1\t\t-4\n"},
      {"blank lines", banner + "\n\n2 2 2\n \n1 1 30\n\n\n2 1 -4\n\n\t\n"},
      {"upper case", "%%MATRIXMARKET MATRIX COORDINATE REAL SYMMETRIC\n2 2 2\n1 1 3E1\n2 1 -4\n"},
      {"Fortran", banner + "\n   2   2   2\n   1   1  0.30D+02\n   2   1 -0.40+001\n"},
      {"no last newline", banner + "\r\n2 2 2\r\n1 1 30\r\n2 1 -4"},
      {"UTF-8", banner + "\n% Poincaré, Erdős\n2 2 2\n1 1 30 % à côté\n% 行列\n2 1 -4\n"},
      {"Latin-1", banner + "\n% Poincar\xE9\xA0\x85\xFF\n2 2 2\n1 1 30\n%\xE9\n2 1 -4\n"}};
  const ScratchFolder folder;
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK(
        same_matrix(read_matrix_market(folder.write("poutre élancée.mtx", variant.second)), clean));
  }
}

TEST_CASE("M1: spellings of numbers") {
  CHECK(parse_value("+1.5d2") == 150);
  CHECK(parse_value("-.5D-1") == -0.05);
  CHECK(parse_value("0.15-101") == 0.15e-101);
  CHECK(parse_value("4.9406564584124654e-324") == std::numeric_limits<double>::denorm_min());
  CHECK(parse_value("1e-400") == 0);
  CHECK(parse_value("-Infinity") == -std::numeric_limits<double>::infinity());
  CHECK(std::isnan(parse_value("NaN")));
}

TEST_CASE("a stream may be set to throw at its end") {
  std::istringstream stream(market_text("array real general", "1 1\n2\n"));
  stream.exceptions(std::ios::failbit | std::ios::eofbit);
  CHECK(read_dense_matrix_market(stream).values == Values{2});
}

void check_as_expected(const std::filesystem::path& path, const std::string& facts) {
  const auto read = [&] { return read_matrix_market(path); };
  if (facts.starts_with("invalid")) return check_error(read, {"line"});
  if (facts.find("complex") != std::string::npos)
    return check_error(read, {"unsupported", "complex"});
  if (facts.find("Boeing") != std::string::npos)
    return check_error(read, {"unsupported", "Harwell-Boeing"});

  std::istringstream figures(facts);
  const auto next = [&] { return *std::istream_iterator<double>(figures); };
  const SparseMatrix<double> a = read();
  double sum = 0;
  double weighted_sum = 0;
  a.pattern().for_each_entry([&](int row, int column, int entry) {
    sum += a.values()[entry];
    weighted_sum += (row + 1 + 2 * (column + 1)) * a.values()[entry];
  });
  for (const double found : {1.0 * a.rows(), 1.0 * a.columns(),
                             static_cast<double>(a.pattern().entries()), sum, 0.0, weighted_sum})
    CHECK(found == doctest::Approx(next()).epsilon(1e-12));
}

TEST_CASE("other libraries' files read as expected.tsv says" *
          doctest::skip(!std::filesystem::exists(SYMPLAN_SHARED "/matrices/formats"))) {
  const std::filesystem::path folder = SYMPLAN_SHARED "/matrices/formats";
  std::ifstream table(folder / "expected.tsv");
  std::string name;
  std::string facts;
  REQUIRE(std::getline(table, facts).good());
  while (std::getline(table, name, '\t') && std::getline(table, facts)) {
    CAPTURE(name);
    check_as_expected(folder / name, facts);
  }
}

}  // namespace
}  // namespace symplan::testing
