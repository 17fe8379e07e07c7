symplan_add_test(numeric_test factor_test.cpp runner_test.cpp triangular_test.cpp)
target_link_libraries(numeric_test PRIVATE CXSparse::CXSparse TBB::tbb)
