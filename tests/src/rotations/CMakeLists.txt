find_package(LAPACK REQUIRED)

symplan_add_test(rotations_test
  c_caller.c
  qr_test.cpp
  sequence_test.cpp
  single_test.cpp
  ../../support/counting_allocator.cpp)
target_link_libraries(rotations_test PRIVATE LAPACK::LAPACK TBB::tbb)
