symplan_add_test(api_test
  input_test.cpp
  shared_matrices_test.cpp
  solve_test.cpp
  threads_test.cpp
  triangular_test.cpp
  values_test.cpp)
target_link_libraries(api_test PRIVATE TBB::tbb)

symplan_add_test(allocation_test allocation_test.cpp ../../support/counting_allocator.cpp)
