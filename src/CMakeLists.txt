target_sources(symplan PRIVATE pattern.cpp status.cpp)

add_subdirectory(io)
add_subdirectory(cli)
