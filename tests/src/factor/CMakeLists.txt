symplan_add_test(factor_test
  mixed_test.cpp
  quasi_definite_test.cpp
  schur_test.cpp
  toolkit_test.cpp
  ../../support/counting_allocator.cpp)
target_link_libraries(factor_test PRIVATE TBB::tbb)
