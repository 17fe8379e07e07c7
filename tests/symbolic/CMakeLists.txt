symplan_add_test(symbolic_test elimination_tree_test.cpp heap_test.cpp schedule_test.cpp)
target_link_libraries(symbolic_test PRIVATE CXSparse::CXSparse)
