target_sources(symplan PRIVATE relaxation.cpp tile_kernels.cpp)
