target_sources(symplan PRIVATE vector_kernels.cpp)
