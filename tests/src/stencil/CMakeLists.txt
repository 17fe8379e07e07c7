find_package(nlohmann_json REQUIRED)

symplan_add_test(stencil_test
  input_test.cpp plate_test.cpp steps_test.cpp ../../support/counting_allocator.cpp)
target_compile_options(stencil_test PRIVATE -ffp-contract=off)
target_compile_definitions(stencil_test PRIVATE SYMPLAN_PROGRAM="$<TARGET_FILE:symplan_cli>")
target_link_libraries(stencil_test PRIVATE
  TBB::tbb nlohmann_json::nlohmann_json ${STB_LIBRARY})
add_dependencies(stencil_test symplan_cli)
