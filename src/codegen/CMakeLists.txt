target_sources(symplan PRIVATE codegen.cpp)
