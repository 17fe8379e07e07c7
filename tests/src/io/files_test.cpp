// Paths: compression, and the replacement of existing files.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "src/io/output_file.hpp"
#include "tests/src/io/support.hpp"

namespace symplan::testing {
namespace {

namespace fs = std::filesystem;

void write_text(const fs::path& path, const std::string& text) {
  io::write_file(path, [&](std::ostream& stream) { stream << text; });
}

TEST_CASE("a compressed file reads back, unless it is cut short or damaged") {
  const ScratchFolder folder;
  const auto a = read_matrix_market(pitfall_path("full_general"));
  for (const std::string name : {"a.mtx.gz", "a.mtx.xz"}) {
    const auto read = [&] { return read_matrix_market(folder / name); };
    write_matrix_market(folder / name, a);
    CHECK(same_matrix(read(), a));

    std::string bytes = contents_of(folder / name);
    CHECK(bytes.starts_with(name.ends_with("gz") ? "\x1F\x8B" : "\xFD\x37zXZ"));
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      CAPTURE(size);
      folder.write(name, bytes.substr(0, size));
      check_error(read, {name.c_str(), "truncated or corrupt"});
    }
    bytes[bytes.size() - 6] ^= 1;
    folder.write(name, bytes);
    check_error(read, {"truncated or corrupt"});
  }
}

TEST_CASE("a compressed file that expands beyond reason") {
  const ScratchFolder folder;
  write_text(folder / "head.gz", market_text("array real general", "1000000 1\n"));
  write_text(folder / "piece.gz", "1" + std::string(1 << 20, ' ') + "\n");
  // Joined gzip files are one gzip file.
  std::string bytes = contents_of(folder / "head.gz");
  for (int piece = 0; piece < 300; ++piece) bytes += contents_of(folder / "piece.gz");
  check_error([&] { read_matrix_market(folder.write("a.gz", bytes)); }, {"too large", "expand"});
}

TEST_CASE("the system's refusals name the file and the reason") {
  const ScratchFolder folder;
  check_error([&] { read_matrix_market(folder / "none.mtx"); }, {"none.mtx", "No such file"});
  check_error([&] { read_matrix_market(folder.path()); }, {"Is a directory"});
  check_error([&] { write_text(folder / "none/x.mtx", "x"); }, {"none/x.mtx", "No such file"});
  check_error([&] { write_text(folder.path(), "x"); }, {"Is a directory"});
}

TEST_CASE("a failed write leaves the old file, and nothing else") {
  const ScratchFolder folder;
  const fs::path path = folder.write("x.mtx", "old");
  const auto write_half = [&](std::ostream& stream) {
    stream << std::string(1 << 20, 'x') << std::flush;
    CHECK(contents_of(path) == "old");
    throw Error("interrupted");
  };
  check_error([&] { io::write_file(path, write_half); }, {"interrupted"});
  CHECK(contents_of(path) == "old");
  CHECK(folder.file_count() == 1);
}

TEST_CASE("a stream that fails in silence leaves the old file") {
  const ScratchFolder folder;
  const fs::path path = folder.write("x.mtx", "old");
  const auto fail = [](std::ostream& stream) { (stream << "half").setstate(std::ios::badbit); };
  check_error([&] { io::write_file(path, fail); }, {"cannot write"});
  CHECK(contents_of(path) == "old");
}

TEST_CASE("a signal in the middle of a write leaves the old file") {
  const ScratchFolder folder;
  const fs::path path = folder.write("x.mtx", "old");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGKILL}) {
    const pid_t child = fork();
    if (child == 0) {
      static_cast<void>(std::signal(signal, SIG_DFL));
      io::write_file(path, [&](std::ostream& stream) {
        stream << std::string(1 << 20, 'x') << std::flush;
        static_cast<void>(std::raise(signal));
      });
      _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(WTERMSIG(status) == signal);
    CHECK(contents_of(path) == "old");
  }
  if (const int unnamed = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0); unnamed >= 0) {
    close(unnamed);
    CHECK(folder.file_count() == 1);
  }
}

TEST_CASE("replacing a file keeps its permissions and the links to it") {
  const ScratchFolder folder;
  fs::create_symlink("x.mtx", folder / "link");
  write_text(folder / "link", "first");
  const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "x.mtx", private_file);
  write_text(folder / "link", "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(contents_of(folder / "x.mtx") == "second");
  CHECK(fs::status(folder / "x.mtx").permissions() == private_file);
  CHECK(folder.file_count() == 2);
}

}  // namespace
}  // namespace symplan::testing
