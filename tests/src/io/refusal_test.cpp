// What the readers refuse, and how they say so.
#include <streambuf>
#include <utility>

#include "tests/src/io/support.hpp"

namespace symplan::testing {
namespace {

void check_pitfall(const std::string& name, Words words) {
  check_error([&] { read_matrix_market(pitfall_path(name)); }, words);
}

void check_text(const std::string& text, Words words) {
  check_error([&] { parse_sparse(text); }, words);
  check_error([&] { parse_dense(text); }, words);
}

void check_general(const std::string& body, Words words) {
  check_text(market_text("coordinate real general", body), words);
}

// A head, and then one piece of text for ever.
class EndlessText : public std::streambuf {
 public:
  EndlessText(std::string head, const std::string& piece) : head_(std::move(head)) {
    while (tail_.size() < 1 << 16) tail_ += piece;
    offer(head_);
  }

 private:
  void offer(std::string& text) { setg(text.data(), text.data(), text.data() + text.size()); }
  int_type underflow() override {
    offer(tail_);
    return traits_type::to_int_type(tail_.front());
  }

  std::string head_, tail_;
};

TEST_CASE("T5: both triangles of a symmetric file") {
  check_pitfall("both_triangles", {"both_triangles.mtx", "both triangles", "line 6", "(1,2)"});
}

TEST_CASE("I2: indices out of range") {
  check_pitfall("zero_based", {"out of range", "line 3"});
  check_general("2 3 1\n3 1 1\n", {"row 3 is out of range", "line 3"});
  check_general("3 2 1\n1 4294967297 1\n", {"column 4294967297 is out of range"});
}

TEST_CASE("M2: too few or too many entries") {
  check_pitfall("truncated", {"entry count", "10 declared, 8 found"});
  check_general("2 2 1\n1 1 1\n2 2 1\n2 1 1\n", {"entry count", "1 declared, 3 found", "line 4"});
  check_general("9 9 2000000000\n1 1 1\n", {"entry count", "2000000000 declared, 1 found"});
  check_text(market_text("array real general", "40000 40000\n1\n"), {"1600000000 declared"});
}

TEST_CASE("M3: the whole token must parse") {
  check_pitfall("bad_number", {"bad number", "5.0abc", "line 6"});
  for (const std::string value : {"1,5", "0x10", "1e", "1d", "+-1", "+", ".", "1-100", "1e999"})
    check_general("1 1 1\n1 1 " + value, {"bad number", value.c_str(), "line 3"});
  check_general("1 1 1\n1 1\u00A0-2\n", {"bad number", "no-break space"});
  check_general("1 1 1\n1.5 1 1\n", {"bad number", "row"});
  check_text(market_text("coordinate integer general", "1 1 1\n1 1 1.5\n"), {"bad number"});
}

TEST_CASE("lines with too few or too many fields") {
  check_general("2 2 2\n1 1\n2 2 1\n", {"line 3", "ends before its value"});
  check_general("1 1 1\n1 1 2 3\n", {"line 3", "too many fields"});
  check_general("% only a comment\n", {"size line"});
}

TEST_CASE("M4: other kinds of file are named") {
  check_text(market_text("coordinate complex general", "1 1 1\n1 1 1 0\n"),
             {"unsupported", "complex"});
  check_text("Title\n 3 1 1 1\nRSA  1 1 1 0\n(16I5) (16I5) (4E20.12)\n",
             {"unsupported", "Harwell-Boeing"});
  check_text(market_text("array pattern general", "1 1\n"), {"unsupported"});
  check_text("%%MatrixMarket matrix array real general\r1 1\r2\r", {"CR alone"});
  check_text("", {"empty"});
  check_text("1 1 1\n", {"not a Matrix Market file", "line 1"});
  check_text({"\xFF\xFE%\0%\0", 6}, {"UTF-8"});
}

TEST_CASE("a header that contradicts the matrix") {
  check_text(market_text("coordinate real symmetric", "2 3 0\n"), {"not square", "2 x 3"});
  check_text(market_text("coordinate real skew-symmetric", "2 2 1\n2 2 1\n"),
             {"diagonal", "(2,2)"});
  check_general("-1 2 0\n", {"size", "-1 rows"});
}

TEST_CASE("sizes that no file of this length can back") {
  check_general("1000000000000 1 1\n", {"too large", "1000000000000 rows", "2147483646"});
  check_general("9 9 1000000000000\n", {"too large", "1000000000000 entries"});
  check_general("9 9 99999999999999999999999\n", {"too large"});
  check_general("2000000000 2000000000 1\n1 1 1\n", {"too large", "2000000000 rows", "line 2"});
  check_text(market_text("array real general", "0 2000000000\n"), {"too large", "columns"});
  check_error([] { parse_dense(market_text("coordinate real general", "40000 40000 0\n")); },
              {"too large", "1600000000 dense cells"});
}

TEST_CASE("input that never ends") {
  const auto check_endless = [](const std::string& piece, Words words) {
    EndlessText text(market_text("coordinate real general", "1 1 1\n"), piece);
    std::istream stream(&text);
    check_error([&] { read_matrix_market(stream); }, words);
  };
  check_endless("1", {"too large", "line 3"});
  check_endless("%" + std::string(200, '-') + "\n", {"too large"});
  check_endless("1 1 1\n", {"entry count", "at least"});
}

}  // namespace
}  // namespace symplan::testing
