add_library(scenarios OBJECT scenarios.cpp ../support/counting_allocator.cpp)
target_link_libraries(scenarios PUBLIC symplan_test_main)

symplan_add_test(stress_test failing_allocation_test.cpp settings_test.cpp soak_test.cpp)
target_link_libraries(stress_test PRIVATE scenarios TBB::tbb)

# A sanitizer has its own malloc, and its own use for the address space.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  symplan_add_test(system_refusal_test system_refusal_test.cpp)
endif()

# The linker takes these threads, and so leaves the static library's own alone.
add_executable(races_test EXCLUDE_FROM_ALL
  plain_threads.cpp races_test.cpp ../numeric/runner_test.cpp)
target_link_libraries(races_test PRIVATE scenarios symplan_test_main TBB::tbb)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # The cases left out are about TBB's limits.
  add_test(NAME races_none COMMAND races_test --test-case-exclude=C1*,*no?helper*)
  add_test(NAME races_in_schedule COMMAND races_test --no-skip --test-case=planted*edge)
  add_test(NAME races_in_kernel COMMAND races_test --no-skip --test-case=planted*workspace)
  set_tests_properties(races_in_schedule races_in_kernel PROPERTIES
    PASS_REGULAR_EXPRESSION "ThreadSanitizer: data race")
endif()
