target_sources(symplan PRIVATE
  factor.cpp
  factor_solve.cpp
  instruction_set.cpp
  kernels.cpp
  kernels/factor_steps.cpp
  kernels/pivot_summary.cpp
  kernels/products.cpp
  kernels/solve_many.cpp
  kernels/solve_one.cpp
  kernels/substitution.cpp
  runner.cpp
  singularity.cpp
  triangular.cpp
)

# On x86 that leaves AVX-512, AVX2 and the baseline. The kernels need vectors of a fixed width.
target_compile_definitions(symplan PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

add_subdirectory(iterative)
add_subdirectory(dense)
add_subdirectory(rotations)
add_subdirectory(stencil)
add_subdirectory(updates)
add_subdirectory(batch)
add_subdirectory(inverse)
add_subdirectory(normal)
add_subdirectory(pivoting)
