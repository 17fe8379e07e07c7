target_sources(symplan PRIVATE checks.cpp stencil.cpp)
