symplan_add_test(io_test read_test.cpp refusal_test.cpp files_test.cpp write_test.cpp)
