target_sources(symplan PRIVATE dense_cholesky.cpp)
