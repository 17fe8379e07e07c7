// What reading and writing share: the meaning of a path, and the handle of an open file.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include <symplan/error.hpp>

namespace symplan::io {

enum class Compression { none, gzip, xz };

inline Compression compression_of(const std::filesystem::path& path) {
  const auto extension = path.extension();
  if (extension == ".gz" || extension == ".GZ") return Compression::gzip;
  if (extension == ".xz" || extension == ".XZ") return Compression::xz;
  return Compression::none;
}

/// What messages call the input at `path`.
inline std::string input_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

/// Reports that the system refused to `verb` the file.
[[noreturn]] inline void fail_to(const char* verb, const std::string& name, int cause = errno) {
  throw Error(name + ": cannot " + verb + ": " + std::generic_category().message(cause));
}

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace symplan::io
