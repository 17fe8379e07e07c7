target_sources(symplan PRIVATE factor.cpp kernels.cpp)
