add_benchmark(rate_symplan symplan.cpp symplan)
add_benchmark(rate_openblas dgemm.cpp bench_openblas ${SYMPLAN_PEERS}/lib/libopenblas.so)
add_benchmark(rate_mkl dgemm.cpp bench_mkl)
