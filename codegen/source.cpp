#include "codegen/source.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <utility>

namespace symplan::codegen {
namespace {

constexpr std::size_t kLineLength = 100;

template <class Type>
bool holds(const std::vector<Offset>& values) {
  return std::ranges::all_of(values, [](Offset value) { return std::in_range<Type>(value); });
}

const char* narrowest_type(const std::vector<Offset>& values) {
  if (holds<std::uint8_t>(values)) return "unsigned char";
  if (holds<std::int8_t>(values)) return "signed char";
  if (holds<std::uint16_t>(values)) return "unsigned short";
  return holds<std::int16_t>(values) ? "short" : "int";
}

void append_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace

std::string fill(std::string_view pattern, std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) {
    const std::size_t gap = pattern.find('$');
    assert(gap != std::string_view::npos);
    text.append(pattern.substr(0, gap)).append(piece.text);
    pattern = pattern.substr(gap + 1);
  }
  assert(pattern.find('$') == std::string_view::npos);
  return text.append(pattern);
}

std::string literal(double value, bool single_precision) {
  std::array<char, 32> digits{};
  char* const first = digits.data();
  const auto write = [&](auto number) {
    return std::string(
        first,
        std::to_chars(first, first + digits.size(), number, std::chars_format::scientific).ptr);
  };
  return single_precision ? write(static_cast<float>(value)) + 'f' : write(value);
}

void add_difference(std::vector<Statement>& statements, const std::string& target,
                    const std::string& start, const std::vector<std::string>& terms,
                    const std::string& scale) {
  std::string sum = start;
  Index count = 0;
  for (const std::string& term : terms) {
    if (count == kOperationsPerRoutine) {
      statements.push_back({fill("  $ = $;\n", {target, std::exchange(sum, target)}), count});
      count = 0;
    }
    sum.append(++count % kTermsPerLine == 0 ? "\n      - " : " - ").append(term);
  }
  if (!scale.empty()) sum = fill("($) * $", {sum, scale});
  statements.push_back({fill("  $ = $;\n", {target, sum}), 1 + count});
}

std::string initializer(const std::vector<Offset>& values) {
  if (values.empty()) return "{0}";
  std::string text = "{";
  std::size_t line_end = 0;
  for (const Offset value : values) {
    const std::string item = std::to_string(value) + ',';
    if (text.size() + item.size() > line_end) {
      line_end = text.size() + 1 + kLineLength;
      text += "\n  ";
    }
    text += item;
  }
  return text + "\n}";
}

void Source::add(std::string_view paragraph) {
  if (paragraph.starts_with('\n')) paragraph.remove_prefix(1);
  if (paragraph.ends_with('\n')) paragraph.remove_suffix(1);
  text_.append("\n").append(paragraph).append("\n");
}

void Source::add_integers(std::string_view name, std::string_view meaning,
                          const std::vector<Offset>& values) {
  add(fill("/* $ */\nstatic const $ demo_$[] = $;",
           {meaning, narrowest_type(values), name, initializer(values)}));
}

std::string Source::add_unrolled(std::string_view name, std::string_view meaning,
                                 std::initializer_list<std::string_view> parameters,
                                 const std::vector<Statement>& statements) {
  if (!statements.empty()) add(fill("/* $ */", {meaning}));
  std::string calls;
  auto next = statements.begin();
  for (int number = 1; next != statements.end(); ++number) {
    std::string body;
    for (Offset done = 0; next != statements.end() && done < kOperationsPerRoutine; ++next) {
      body += next->text;
      done += next->operations;
    }
    std::string declared, passed;
    for (const std::string_view parameter : parameters) {
      const std::string variable(parameter.substr(parameter.rfind(' ') + 1));
      if (body.find(variable + '[') == std::string::npos) continue;
      append_to_list(declared, parameter);
      append_to_list(passed, variable);
    }
    add(fill("DEMO_ROUTINE void demo_$_$($) {\n$}", {name, number, declared, body}));
    calls += fill("  demo_$_$($);\n", {name, number, passed});
  }
  return calls;
}

}  // namespace symplan::codegen
