find_package(LAPACK REQUIRED)

symplan_add_test(dense_test dense_test.cpp ../../support/counting_allocator.cpp)
target_link_libraries(dense_test PRIVATE LAPACK::LAPACK TBB::tbb)
