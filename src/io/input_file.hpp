// The text of a file, decompressed as its name says.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>

namespace symplan::io {

struct Input {
  std::string name;
  /// Fills the front of a block and returns how many bytes that took; 0 at the end.
  std::function<std::size_t(std::span<char>)> read;
};

Input open_input(const std::filesystem::path& path);
Input open_input(std::istream& stream, const std::string& name);

}  // namespace symplan::io
