target_sources(symplan PRIVATE analysis.cpp elimination.cpp stages.cpp waves.cpp)
