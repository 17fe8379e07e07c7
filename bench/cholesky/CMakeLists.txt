add_library(cholesky_measure STATIC measure.cpp)
target_link_libraries(cholesky_measure PUBLIC bench_support)

add_benchmark(cholesky_symplan symplan.cpp cholesky_measure symplan)
add_benchmark(cholesky_cholmod_mkl cholmod.cpp cholesky_measure bench_mkl peer::mkl peer::cholmod)
add_benchmark(cholesky_cholmod_openblas cholmod.cpp cholesky_measure bench_openblas peer::cholmod)
add_benchmark(cholesky_pardiso pardiso.cpp cholesky_measure bench_mkl)
add_benchmark(cholesky_qdldl qdldl.cpp cholesky_measure peer::qdldl peer::amd)
add_benchmark(cholesky_eigen eigen.cpp cholesky_measure peer::eigen)

add_benchmark(memory_symplan memory_symplan.cpp cholesky_measure symplan)
add_benchmark(memory_cholmod memory_cholmod.cpp cholesky_measure bench_openblas peer::cholmod)
add_benchmark(plan_symplan plan_symplan.cpp symplan)
add_dependencies(cholesky_suite plan_symplan)
