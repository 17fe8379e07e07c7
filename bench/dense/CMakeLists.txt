add_library(dense_measure STATIC measure.cpp)
target_link_libraries(dense_measure PUBLIC bench_support)

# The peers' loops over a batch run on OpenMP, as Eigen's product does.
set(openblas ${SYMPLAN_PEERS}/lib/libopenblas.so)
add_benchmark(dense_symplan symplan.cpp dense_measure symplan)
add_benchmark(dense_openblas lapack.cpp dense_measure eigen_openmp bench_openblas ${openblas})
add_benchmark(dense_mkl lapack.cpp dense_measure eigen_openmp bench_mkl)
add_benchmark(dense_compact compact.cpp dense_measure eigen_openmp bench_mkl)
add_benchmark(dense_eigen eigen.cpp dense_measure eigen_openmp)
