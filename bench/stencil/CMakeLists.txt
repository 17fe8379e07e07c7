add_library(stencil_problem STATIC problem.cpp)
target_link_libraries(stencil_problem PUBLIC bench_support)

add_benchmark(stencil_symplan symplan.cpp stencil_problem symplan)
add_benchmark(stencil_plain plain.cpp stencil_problem -fopenmp)
target_compile_options(stencil_plain PRIVATE -O3 -march=native -ffp-contract=off -fopenmp)
