target_sources(symplan PRIVATE column_blocks.cpp exact_pattern.cpp)
