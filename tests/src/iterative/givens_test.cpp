#include "numeric/givens.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>

TEST_CASE("G2: rotg gives every row of the table") {
  std::ifstream table(SYMPLAN_TEST_DATA "/pitfalls/rotg.tsv");
  int rows = 0;
  for (std::string line; std::getline(table, line);) {
    if (!line.starts_with('g')) continue;
    INFO(line);
    ++rows;
    std::istringstream fields(line.substr(line.find('\t')));
    const auto next = [&] {
      std::string field;
      fields >> field;
      return std::strtod(field.c_str(), nullptr);
    };
    const double a = next(), b = next();
    const auto givens = symplan::numeric::rotg(a, b);
    if (!std::isfinite(a)) {
      CHECK((std::isnan(a) ? std::isnan(givens.r) : !std::isfinite(givens.r)));
      continue;
    }
    for (const double found : {givens.r, givens.z, givens.rotation.c, givens.rotation.s}) {
      const double expected = next();
      CHECK(std::abs(found - expected) <= 4e-15 * std::abs(expected));
    }
    double x = a, y = b;
    givens.rotation.apply(x, y);
    CHECK(std::abs(y) <= 4e-15 * std::abs(givens.r) + std::numeric_limits<double>::denorm_min());
  }
  CHECK(rows == 26);
}
