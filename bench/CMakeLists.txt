# Each contender is a program of its own. No peer shares a process with symplan, whose AMD and
# METIS have the same symbols as the peers' copies, nor with another peer's spinning threads.
find_package(CLI11 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Peers are named by their full paths, so that the system's older copies are never found instead.
# import_peer(name library headers [environment/])
function(import_peer name library headers)
  add_library(peer::${name} SHARED IMPORTED)
  set_target_properties(peer::${name} PROPERTIES
    IMPORTED_LOCATION ${SYMPLAN_PEERS}/${ARGN}lib/lib${library}.so
    INTERFACE_INCLUDE_DIRECTORIES ${SYMPLAN_PEERS}/${ARGN}${headers})
endfunction()
import_peer(amd amd include/suitesparse)
import_peer(cholmod cholmod include/suitesparse)
import_peer(cxsparse cxsparse include/suitesparse)
import_peer(mkl mkl_rt include)
import_peer(qdldl qdldl include/qdldl)
import_peer(petsc petsc include petsc/)
import_peer(mpi mpi include petsc/)

add_library(peer::eigen INTERFACE IMPORTED)
target_include_directories(peer::eigen INTERFACE ${SYMPLAN_PEERS}/include/eigen3)
target_compile_options(peer::eigen INTERFACE -O3 -march=native
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # false alarms in the AVX-512 headers

add_executable(export_input support/export_input.cpp support/snapshot.cpp)
target_include_directories(export_input PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(export_input PRIVATE symplan)

add_library(bench_support STATIC
  support/environment.cpp support/matrix.cpp support/snapshot.cpp support/trial.cpp)
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(bench_support PRIVATE EXPORT_INPUT="$<TARGET_FILE:export_input>")
target_link_libraries(bench_support PRIVATE CLI11::CLI11)
add_dependencies(bench_support export_input)

# The two implementations of support/blas.hpp. CHOLMOD brings OpenBLAS with it; MKL takes over the
# BLAS symbols by being loaded first, even where the program itself calls none of them.
add_library(bench_openblas OBJECT support/blas_openblas.cpp)
target_link_libraries(bench_openblas PUBLIC bench_support)
add_library(bench_mkl OBJECT support/blas_mkl.cpp support/mkl_vendor.cpp)
target_link_libraries(bench_mkl PUBLIC bench_support peer::mkl)
target_link_options(bench_mkl INTERFACE LINKER:--no-as-needed LINKER:--export-dynamic)

add_custom_target(benchmarks)
set(suites cholesky batch codegen cuda dense growth indefinite interfaces inverse iterative kkt
  mixed ordering petsc python rate read rotations stencil triangular updates)
foreach(suite ${suites} memory plan)
  add_custom_target(${suite}_suite)
  add_dependencies(benchmarks ${suite}_suite)
endforeach()

# add_benchmark(name source libraries...), where the name starts with that of its suite.
function(add_benchmark name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bench_support ${ARGN})
  string(REGEX MATCH "^[a-z]+" suite ${name})
  add_dependencies(${suite}_suite ${name})
endfunction()

foreach(suite ${suites})
  add_subdirectory(${suite})
endforeach()
