// The words and numbers of one line.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include "src/io/line_reader.hpp"

namespace symplan::io {

/// A short, printable quotation of a file's text.
std::string quote(std::string_view text);

/// Takes fields from the left. `what` names a field in the error that a missing or bad one raises.
class Fields {
 public:
  Fields(std::string_view line, const LineReader& reader) : rest_(line), reader_(&reader) {
    skip_blanks();
  }

  std::string_view word(const char* what);

  std::int64_t integer(const char* what) {
    std::int64_t number = 0;
    return take_plain(number) ? number : unusual_integer(what);
  }

  double real(const char* what) {
    double number = 0;
    return take_plain(number) ? number : unusual_real(what);
  }

  /// Allows nothing more on the line but a comment.
  void expect_end() const {
    if (!rest_.empty() && rest_.front() != '%') fail_on_surplus();
  }

 private:
  void skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
  }

  // Nearly every number is spelled as from_chars expects, and is parsed in one pass.
  template <class Number>
  bool take_plain(Number& number) {
    const char* end = rest_.data() + rest_.size();
    const auto [stop, fault] = std::from_chars(rest_.data(), end, number);
    if (fault != std::errc() || (stop != end && !is_blank(*stop))) return false;
    rest_ = {stop, end};
    skip_blanks();
    return true;
  }

  std::int64_t unusual_integer(const char* what);
  double unusual_real(const char* what);
  [[noreturn]] void fail_on_number(const char* what, std::string_view text, const char* why) const;
  [[noreturn]] void fail_on_surplus() const;

  std::string_view rest_;
  const LineReader* reader_;
};

}  // namespace symplan::io
