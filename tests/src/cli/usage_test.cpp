#include "tests/src/cli/shell.hpp"

namespace symplan::testing {
namespace {

TEST_CASE_FIXTURE(Shell, "help has examples") {
  check_mentions(output_of("symplan --help"), {"Examples", "symplan solve", "symplan inspect"});
  check_mentions(output_of("symplan solve --help"), {"Examples", "--method", "cholesky"});
  CHECK(output_of("symplan --version").starts_with("symplan "));
}

TEST_CASE_FIXTURE(Shell, "bad usage exits with 2") {
  check_fails("symplan", 2, {"Usage"});
  check_fails("symplan factorise", 2, {"factorise"});
  check_fails("symplan solve", 2, {"required"});
  check_fails("symplan solve - -", 2, {"standard input"});
  check_fails("symplan solve a b c", 2, {"not expected"});
  check_fails("symplan solve a --method magic", 2, {"magic", "cholesky"});
  check_fails("symplan solve a --threads -1", 2, {"--threads"});
  check_fails("symplan solve a --tolerance 1e-3", 2, {"--tolerance", "--method cg"});
  check_fails("symplan solve a --method lower --preconditioner ic0", 2, {"--method cg"});
  check_fails("symplan solve a --method cg --preconditioner best", 2, {"best", "ic0"});
  check_fails("symplan solve a --method cg --tolerance nan", 2, {"--tolerance", "between"});
  check_fails("symplan solve a --method cg --max-iterations -1", 2, {"--max-iterations"});
  check_fails("symplan solve a --device tpu", 2, {"tpu", "cuda"});
  check_fails("symplan solve a --device cuda --method cg", 2, {"--device cuda", "cholesky"});
  check_fails("symplan inspect a --dot - --picture -", 2, {"different files"});
  check_fails("symplan solve a --method cg --ordering amd", 2, {"--ordering needs"});
  check_fails("symplan inspect a --ordering best", 2, {"best", "amd"});
}

TEST_CASE_FIXTURE(Shell, "integers are decimal") {
  check_mentions(output_of("symplan jacobi --size 010 --steps +09 --json"),
                 {"\"size\": 10,", "\"steps\": 9,"});
  check_fails("symplan jacobi --size 0x10", 2, {"--size", "decimal"});
  check_fails("symplan solve a --method cg --max-iterations 0x10", 2, {"decimal"});
  check_fails("symplan solve a --threads ''", 2, {"--threads"});
}

TEST_CASE_FIXTURE(Shell, "--device cuda without a GPU says so before any work") {
  for (const std::string command : {"solve absent.mtx", "jacobi"})
    check_fails("CUDA_VISIBLE_DEVICES= symplan " + command + " --device cuda", 1, {"no GPU"});
  CHECK(output_of("symplan jacobi --device cpu -o - 2>log") ==
        output_of("symplan jacobi -o - 2>log"));
}

}  // namespace
}  // namespace symplan::testing
