find_package(LAPACK REQUIRED)

symplan_add_test(inverse_test inverse_test.cpp normal_test.cpp ../../support/counting_allocator.cpp)
target_link_libraries(inverse_test PRIVATE LAPACK::LAPACK TBB::tbb)
