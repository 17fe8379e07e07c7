symplan_add_test(codegen_test command_test.cpp options_test.cpp solvers_test.cpp)
target_compile_definitions(codegen_test PRIVATE SYMPLAN_PROGRAM="$<TARGET_FILE:symplan_cli>")
target_link_libraries(codegen_test PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(codegen_test symplan_cli)

# The part that needs clang is a test of its own, so that it can be reported as skipped.
add_test(NAME codegen_clang_test COMMAND codegen_test --no-skip --test-case=*clang*)
set_tests_properties(codegen_clang_test PROPERTIES SKIP_REGULAR_EXPRESSION "clang is not installed")
