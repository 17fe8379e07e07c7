find_package(LAPACK REQUIRED)

symplan_add_test(updates_test updates_test.cpp ../../support/counting_allocator.cpp)
target_link_libraries(updates_test PRIVATE LAPACK::LAPACK TBB::tbb)
