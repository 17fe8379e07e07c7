find_package(LAPACK REQUIRED)

symplan_add_test(pivoting_test pivoting_test.cpp ../../support/counting_allocator.cpp)
target_link_libraries(pivoting_test PRIVATE LAPACK::LAPACK TBB::tbb)
