find_package(nlohmann_json REQUIRED)

symplan_add_test(cli_test
  inspect_test.cpp iterative_test.cpp solve_test.cpp triangle_test.cpp usage_test.cpp)
target_compile_definitions(cli_test PRIVATE SYMPLAN_PROGRAM="$<TARGET_FILE:symplan_cli>")
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json ${STB_LIBRARY})
add_dependencies(cli_test symplan_cli)
