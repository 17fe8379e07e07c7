target_sources(symplan PRIVATE cholesky_kernel.cpp vector_kernels.cpp)
