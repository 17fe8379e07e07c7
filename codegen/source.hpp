// C source, as it is written. It is always that of a solver called `demo`, whose scalar type is
// `real`; files.hpp gives it the caller's name and type.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "symbolic/lists.hpp"

namespace symplan::codegen {

using symbolic::Array;
using symbolic::count_of;
using symbolic::Index;
using symbolic::kNone;
using symbolic::Lists;
using symbolic::Offset;

/// What takes the place of a $.
struct Piece {
  Piece(Offset number) : text(std::to_string(number)) {}
  Piece(std::string words) : text(std::move(words)) {}
  Piece(std::string_view words) : text(words) {}
  Piece(const char* words) : text(words) {}

  std::string text;
};

/// The pattern, with each $ replaced by the next piece.
std::string fill(std::string_view pattern, std::initializer_list<Piece> pieces);

/// The shortest literal that reads back as this value.
std::string literal(double value, bool single_precision);

/// A statement or block of straight-line code.
struct Statement {
  std::string text;
  Offset operations;
};

/// A compiler's time grows faster than a routine's length, and so do its spills.
inline constexpr Offset kOperationsPerRoutine = 120;
inline constexpr int kTermsPerLine = 4;

/// Adds target = (start - terms[0] - terms[1] - ...) * scale, where the scale may be empty. A long
/// sum becomes several statements.
void add_difference(std::vector<Statement>& statements, const std::string& target,
                    const std::string& start, const std::vector<std::string>& terms,
                    const std::string& scale = {});

class Source {
 public:
  /// Adds a paragraph. Its first and last line breaks are dropped.
  void add(std::string_view paragraph);

  /// A constant array, of the narrowest type that holds the values.
  template <class Integers>
  void add_table(std::string_view name, std::string_view meaning, const Integers& values) {
    add_integers(name, meaning, std::vector<Offset>(values.begin(), values.end()));
  }

  /// Spreads the statements over routines name_1, name_2, ..., and returns the calls to them.
  /// Each routine takes those of the parameters, such as "real* x", that it subscripts.
  std::string add_unrolled(std::string_view name, std::string_view meaning,
                           std::initializer_list<std::string_view> parameters,
                           const std::vector<Statement>& statements);

  const std::string& text() const { return text_; }

 private:
  void add_integers(std::string_view name, std::string_view meaning,
                    const std::vector<Offset>& values);

  std::string text_;
};

/// The braces and contents of an array. C has no empty ones, so that is given a 0.
std::string initializer(const std::vector<Offset>& values);

}  // namespace symplan::codegen
