// Runs the real program, as a user's shell does.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "tests/src/io/support.hpp"

namespace symplan::testing {

inline std::string diagonal_text(int size, const std::string& value) {
  std::ostringstream body;
  body << size << ' ' << size << ' ' << size << '\n';
  for (int i = 1; i <= size; ++i) body << i << ' ' << i << ' ' << value << '\n';
  return market_text("coordinate real symmetric", body.str());
}

struct Outcome {
  int status;
  std::string out, err;
};

/// A scratch folder in which `symplan` is the program under test, and `p` holds the pitfalls.
class Shell : public ScratchFolder {
 public:
  Shell() {
    std::filesystem::create_symlink(SYMPLAN_PROGRAM, path() / "symplan");
    std::filesystem::create_symlink(SYMPLAN_TEST_DATA "/pitfalls", path() / "p");
  }

  Outcome run(const std::string& command) const {
    const std::string script =
        "cd '" + path().string() + "' && PATH=.:$PATH && (" + command + ") </dev/null >out 2>err";
    const int status = std::system(script.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe)
    return {WEXITSTATUS(status), contents_of(path() / "out"), contents_of(path() / "err")};
  }

  /// The standard output of a command that must succeed without a word on standard error.
  std::string output_of(const std::string& command) const {
    const Outcome outcome = run(command);
    CHECK_MESSAGE(outcome.err.empty(), outcome.err);
    REQUIRE_MESSAGE(outcome.status == 0, command);
    return outcome.out;
  }

  void check_fails(const std::string& command, int status, Words words) const {
    CAPTURE(command);
    const Outcome outcome = run(command);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    check_mentions(outcome.err, words);
  }
};

}  // namespace symplan::testing
