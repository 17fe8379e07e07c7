target_sources(symplan PRIVATE choose_tiling.cpp grid_tiling.cpp)
