if(NOT SYMPLAN_CUDA)
  return()
endif()

# The files from other folders are the CPU's tests, compiled for the GPU's objects.
add_executable(cuda_test
  command_test.cpp
  factor_test.cpp
  main.cpp
  operands_test.cpp
  ../api/input_test.cpp
  ../api/shared_matrices_test.cpp
  ../api/solve_test.cpp
  ../api/triangular_test.cpp
  ../api/values_test.cpp
  ../stencil/input_test.cpp
  ../stencil/steps_test.cpp
  ../../numeric/triangular_test.cpp
  ../../support/counting_allocator.cpp)
get_target_property(data_folders symplan_test_main INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(cuda_test PRIVATE SYMPLAN_TESTS_CUDA ${data_folders}
  SYMPLAN_PROGRAM="$<TARGET_FILE:symplan_cli>")
add_dependencies(cuda_test symplan_cli)
target_compile_options(cuda_test PRIVATE -ffp-contract=off)
target_include_directories(cuda_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cuda_test PRIVATE
  symplan::cuda CXSparse::CXSparse doctest::doctest TBB::tbb CUDA::cudart_static)
add_test(NAME cuda_test COMMAND cuda_test)
set_tests_properties(cuda_test PROPERTIES SKIP_RETURN_CODE 77)

# It needs no GPU.
symplan_add_test(cuda_layout_test layout_test.cpp)
target_link_libraries(cuda_layout_test PRIVATE symplan::cuda)
