symplan_add_test(batch_test batch_test.cpp ../../support/counting_allocator.cpp)
target_link_libraries(batch_test PRIVATE TBB::tbb)
