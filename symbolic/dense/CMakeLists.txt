target_sources(symplan PRIVATE plan.cpp)
