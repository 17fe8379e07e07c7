symplan_add_test(iterative_test
  givens_test.cpp
  methods_test.cpp
  preconditioners_test.cpp
  ../../support/counting_allocator.cpp)
target_link_libraries(iterative_test PRIVATE TBB::tbb)
