target_sources(symplan PRIVATE rotations.cpp)
