symplan_add_test(ordering_test methods_test.cpp options_test.cpp room_test.cpp)
