find_package(Threads REQUIRED)

add_library(triangular_measure STATIC measure.cpp sparse_problem.cpp)
target_link_libraries(triangular_measure PUBLIC bench_support)

add_benchmark(triangular_symplan symplan.cpp triangular_measure symplan)
add_benchmark(triangular_mkl mkl.cpp triangular_measure bench_mkl)
add_benchmark(triangular_csparse csparse.cpp triangular_measure peer::cxsparse)
add_benchmark(triangular_eigen eigen.cpp triangular_measure peer::eigen)

add_benchmark(triangular_stream stream.cpp Threads::Threads)
target_compile_options(triangular_stream PRIVATE -O3 -march=native)
