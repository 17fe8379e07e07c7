// Memory that does not come from operator new: METIS's malloc, and the mappings of large arrays.
#include <doctest/doctest.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "symbolic/memory.hpp"
#include "tests/support/grids.hpp"
#include "tests/support/matrices.hpp"

using namespace symplan;
using namespace symplan::testing;

namespace {

thread_local std::int64_t mallocs_until_failure = -1;

std::size_t bytes_in_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

bool is_blocked(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

/// While it lives, the process can map only so much more.
class AddressLimit {
 public:
  explicit AddressLimit(rlim_t bytes) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit tight{pages * getpagesize() + bytes, before_.rlim_max};
    setrlimit(RLIMIT_AS, &tight);
  }
  AddressLimit(const AddressLimit&) = delete;
  AddressLimit& operator=(const AddressLimit&) = delete;
  ~AddressLimit() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-*): the names are the C library's.
extern "C" void* __libc_malloc(std::size_t bytes);
extern "C" void* malloc(std::size_t bytes) noexcept {
  return mallocs_until_failure-- == 0 ? nullptr : __libc_malloc(bytes);
}
// NOLINTEND(bugprone-reserved-identifier, readability-*)

TEST_CASE("each malloc of METIS fails in turn") {
  const Pattern pattern = generated_matrix("grid2d:13").pattern();
  const auto flops = [&](std::int64_t countdown) {
    mallocs_until_failure = countdown;
    double result = 0;
    try {
      result = analyze_cholesky(pattern, {Triangle::lower, Ordering::metis, 1, 1}).flops();
    } catch (const std::bad_alloc&) {
      result = -1;
    }
    mallocs_until_failure = -1;
    return result;
  };
  const double expected = flops(-1);
  constexpr std::size_t kCachedBytes = 32 << 10;  // freed blocks that malloc keeps at hand
  const std::size_t before = bytes_in_use();
  int failures = 0;
  while (flops(failures) < 0) {
    REQUIRE(!is_blocked(SIGABRT));
    ++failures;
  }
  CHECK(failures > 50);
  CHECK(flops(-1) == expected);
  CHECK(bytes_in_use() < before + kCachedBytes);
}

TEST_CASE("a mapping that fails is an error, and leaves the heap fit for use") {
  const SparseMatrix<double> a = generated_matrix("grid2d:150");
  const std::vector<double> b = random_vector(a.rows());
  const auto solve = [&](std::vector<double>& x) {
    Cholesky<double> factor(analyze_cholesky(a.pattern(), {Triangle::lower, Ordering::amd, 1, 1}),
                            {.threads = 1});
    if (factor.factorize(a)) Cholesky<double>(factor).solve(b, x);
  };
  std::vector<double> expected(b.size()), x(b.size());
  solve(expected);

  // The ballast takes all idle pages, so that the arrays need new ones.
  constexpr std::size_t kBlock = 1 << 20;
  std::vector<symbolic::Array<char>> ballast(2 * symbolic::kMostIdleBytes / kBlock);
  for (auto& block : ballast) block.reserve(kBlock);
  int failures = 0;
  for (rlim_t room = 0; x != expected; room += 2 * kBlock) {
    REQUIRE(room < 100 * kBlock);
    const AddressLimit limit(room);
    try {
      solve(x);
    } catch (const std::bad_alloc&) {
      ++failures;
    }
  }
  CHECK(failures > 2);
}
