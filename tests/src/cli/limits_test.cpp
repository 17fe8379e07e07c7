// Input past the limits gets a quick refusal with the figures, from the program and the library.
#include <sys/resource.h>

#include <ctime>
#include <random>

#include <symplan/cholesky_plan.hpp>

#include "src/io/output_file.hpp"
#include "symbolic/cgroup.hpp"
#include "symbolic/sanitizers.hpp"
#include "tests/src/cli/shell.hpp"

namespace symplan::testing {
namespace {

// A sanitizer maps terabytes of shadow memory.
constexpr bool kCanCap = !symbolic::kIsSanitized;

// Lowers a limit of this process, and so of the programs that it starts.
class LoweredLimit {
 public:
  LoweredLimit(decltype(RLIMIT_AS) resource, rlim_t value) : resource_(resource) {
    getrlimit(resource, &old_);
    const rlimit lowered{std::min(value, old_.rlim_cur), old_.rlim_max};
    if (kCanCap) REQUIRE(setrlimit(resource, &lowered) == 0);
  }
  LoweredLimit(const LoweredLimit&) = delete;
  LoweredLimit& operator=(const LoweredLimit&) = delete;
  ~LoweredLimit() { setrlimit(resource_, &old_); }

 private:
  decltype(RLIMIT_AS) resource_;
  rlimit old_{};
};

constexpr const char* kCap = "the 954 MiB that ulimit -v allows";

class CappedShell : public Shell {
 public:
  void check_both_refuse(const std::string& file, Words words) const {
    check_fails("symplan solve " + file, 1, words);
    check_error([&] { read_matrix_market(path() / file); }, words);
  }

  // Joined compressed files are one file. This one holds 4 GiB of `piece`.
  void write_bomb(const std::string& name, const std::string& sizes,
                  const std::string& piece) const {
    const auto compressed = [&](const std::string& text) {
      io::write_file(path() / name, [&](std::ostream& stream) { stream << text; });
      return contents_of(path() / name);
    };
    std::string text;
    while (text.size() < 1 << 20) text += piece;
    const std::string mebibyte = compressed(text);
    std::string bytes = compressed(market_text("coordinate real general", sizes));
    for (int copy = 0; copy < 4096; ++copy) bytes += mebibyte;
    write(name, bytes);
  }

 private:
  LoweredLimit memory_{RLIMIT_AS, 1'000'000'000};
  LoweredLimit time_{RLIMIT_CPU, static_cast<rlim_t>(10 + std::clock() / CLOCKS_PER_SEC)};
};

// Unknown i is joined to each neighbour(i), and the diagonal dominates.
template <class Neighbour>
std::string graph_text(int size, int degree, Neighbour neighbour) {
  std::ostringstream body;
  body << size << ' ' << size << ' ' << size + degree * (size - 1) << '\n';
  for (int i = 1; i <= size; ++i) {
    body << i << ' ' << i << " 1e9\n";
    for (int k = 0; i > 1 && k < degree; ++k) body << i << ' ' << neighbour(i) << " 1\n";
  }
  return market_text("coordinate real symmetric", body.str());
}

TEST_CASE_FIXTURE(CappedShell, "a header that claims too much, in every place that takes a file") {
  const auto check = [&](const std::string& sizes, Words words) {
    write("a.mtx", market_text("coordinate real general", sizes + "\n1 1 1\n"));
    check_both_refuse("a.mtx", words);
    check_error([&] { read_dense_matrix_market(path() / "a.mtx"); }, words);
    for (const std::string use :
         {"solve p/diagonal.mtx a.mtx", "inspect a.mtx", "inspect p/diagonal.mtx a.mtx",
          "codegen a.mtx --method cholesky --name a -o made",
          "codegen p/diagonal.mtx a.mtx --method lower --name a -o made",
          "codegen p/diagonal.mtx --signs a.mtx --method ldlt --name a -o made"})
      check_fails("symplan " + use, 1, words);
  };
  check("1000000000000 1 1", {"too large", "1000000000000 rows", "2147483646"});
  check("9 9 1000000000000", {"too large", "1000000000000 entries", "2147483646"});
  check("2000000000 2000000000 1", {"too large", "2000000000 rows", "20000000 plus"});
}

TEST_CASE_FIXTURE(CappedShell, "compressed text without end" * doctest::skip(!kCanCap)) {
  const auto check = [&](const std::string& name, const char* sizes, const std::string& piece,
                         Words words) {
    write_bomb(name, sizes, piece);
    check_both_refuse(name, words);
  };
  const std::string blanks(200, ' ');
  check("comments.gz", "1 1 1\n", "%" + blanks + "\n", {"too large", "134217728"});
  check("blanks.gz", "1 1 1\n", blanks + "\n", {"too large", "134217728"});
  check("line.gz", "1 1 1\n", "1", {"too large", "134217728"});
  check("surplus.xz", "1 1 1\n", "1 1 1\n", {"1 declared, at least 1000001 found"});
  check("entries.xz", "9 9 2000000000\n", "1 1 1\n", {"2000000000 entries", "45776 MiB", kCap});
}

TEST_CASE_FIXTURE(CappedShell, "a factor that cannot fit" * doctest::skip(!kCanCap)) {
  // In its own order, an arrow fills completely. This one could be planned, and would fit in float.
  write("arrow.mtx", graph_text(18'000, 1, [](int /*unknown*/) { return 1; }));
  check_fails("symplan solve arrow.mtx --ordering natural", 1, {"the factor needs", kCap});

  // No ordering helps a random graph, and the search for one must stop early.
  std::mt19937 random(1);
  const auto any_earlier = [&](int unknown) { return 1 + random() % (unknown - 1); };
  write("random.mtx", graph_text(52'000, 8, any_earlier));
  const Pattern a = read_matrix_market(path() / "random.mtx", {.threads = 1}).pattern();
  check_error([&] { analyze_cholesky(a, {.expected_factorizations = 1000, .threads = 1}); },
              {"too large", "a factor of", kCap});
  check_fails("ulimit -v 150000; symplan solve random.mtx --threads 1", 1,
              {"too large", "a factor of at least", "146 MiB"});
}

TEST_CASE_FIXTURE(CappedShell, "allowed sizes that do not fit" * doctest::skip(!kCanCap)) {
  check_fails("symplan jacobi --size 32768", 1, {"the plate needs 8192 MiB", kCap});
  check_fails("ulimit -d 500000; symplan jacobi --size 10000", 1,
              {"763 MiB", "488 MiB that ulimit -d"});
  write("empty.mtx", market_text("coordinate real symmetric", "20000000 20000000 1\n1 1 1\n"));
  check_fails("ulimit -v 250000; symplan solve empty.mtx", 1, {"244 MiB that ulimit -v"});
}

TEST_CASE("the limit of a control group is the least along its path") {
  const ScratchFolder mount;
  for (const char* group : {"user/job", "memory/job"})
    std::filesystem::create_directories(mount / group);
  const auto limit = [&](const std::string& membership, double swap) {
    return symbolic::cgroup_memory_limit(mount.write("cgroup", membership), mount.path(), swap);
  };
  mount.write("user/job/memory.max", "max\n");
  CHECK(limit("0::/user/job\n", 0) > 1e300);
  mount.write("user/memory.max", "1000\n");
  CHECK(limit("0::/user/job\n", 0) == 1000);
  CHECK(limit("0::/user/job\n", 500) == 1500);
  mount.write("user/job/memory.swap.max", "20\n");
  CHECK(limit("0::/user/job\n", 500) == 1020);

  mount.write("memory/memory.limit_in_bytes", "700\n");
  mount.write("memory/job/memory.memsw.limit_in_bytes", "800\n");
  CHECK(limit("5:cpu:/user\n4:memory:/job\n0::/\n", 500) == 800);
  std::filesystem::create_directories(mount / "cpu,memory");
  mount.write("cpu,memory/memory.limit_in_bytes", "600\n");
  CHECK(limit("4:cpu,memory:/\n", 0) == 600);
  CHECK(limit("4:memory:/seen/only/by/the/host\n", 0) == 700);
}

}  // namespace
}  // namespace symplan::testing
