target_sources(symplan PRIVATE kernels.cpp qr_factor.cpp sequence.cpp)
