#include "src/io/output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <random>
#include <string>

#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_stream.hpp>

#include "src/io/file.hpp"

namespace symplan::io {
namespace {

namespace fs = std::filesystem;
namespace streams = boost::iostreams;

// Keeps its fault for later, because a closing filter chain swallows exceptions.
struct FileSink : streams::sink {
  std::FILE* file;
  int* fault;
  std::streamsize write(const char* data, std::streamsize size) const {
    const auto count = static_cast<std::size_t>(size);
    if (*fault == 0 && std::fwrite(data, 1, count, file) != count) *fault = errno;
    return size;
  }
};

void write_into(std::FILE* file, const fs::path& path, const WriteContent& write) {
  int fault = 0;
  streams::filtering_ostream stream;
  switch (compression_of(path)) {
    case Compression::none: break;
    case Compression::gzip: stream.push(streams::gzip_compressor()); break;
    case Compression::xz: stream.push(streams::lzma_compressor()); break;
  }
  stream.push(FileSink{{}, file, &fault});
  write(stream);
  stream.pop();  // Closes the chain, which ends the compressed data.
  if (fault == 0 && std::fflush(file) != 0) fault = errno;
  if (fault != 0) fail_to("write", path == "-" ? "standard output" : path.string(), fault);
}

File open_output(const fs::path& path, const char* mode, const std::string& name) {
  File file(std::fopen(path.c_str(), mode));
  if (!file) fail_to("write", name);
  return file;
}

// The regular or missing file that `path` leads to, if it leads to one by name.
std::optional<fs::path> replaceable_target(fs::path path) {
  const fs::file_status status = fs::status(path);
  if (path.empty() || (fs::exists(status) && !fs::is_regular_file(status))) return std::nullopt;
  while (fs::is_symlink(path)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    // /dev/fd/3 and its like stand for an open descriptor, which a rename would leave behind.
    if (folder.string().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

void replace(const fs::path& target, const fs::path& path, const WriteContent& write) {
  const fs::file_status old = fs::status(target);
  if (fs::exists(old) && access(target.c_str(), W_OK) != 0) fail_to("write", path.native());
  const fs::path draft =
      target.parent_path() / (".symplan-" + std::to_string(std::random_device()()) + ".tmp");
  const File file = open_output(draft, "wbxe", path.native());
  try {
    if (fs::exists(old)) fs::permissions(draft, old.permissions());
    write_into(file.get(), path, write);
    if (fsync(fileno(file.get())) != 0) fail_to("write", path.native());
    fs::rename(draft, target);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace

void write_file(const fs::path& path, const WriteContent& write) {
  try {
    if (is_standard_output(path))
      write_into(stdout, path, write);
    else if (const auto target = replaceable_target(path))
      replace(*target, path, write);
    else
      write_into(open_output(path, "abe", path.native()).get(), path, write);
  } catch (const fs::filesystem_error& error) {
    fail_to("write", path.native(), error.code().value());
  }
}

bool is_standard_output(const fs::path& path) {
  // std::filesystem::equivalent refuses to compare pipes and terminals.
  struct stat named {};
  struct stat output {};
  return path == "-" || (stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
                         named.st_dev == output.st_dev && named.st_ino == output.st_ino);
}

}  // namespace symplan::io
