add_executable(monte_carlo main.cpp)
target_link_libraries(monte_carlo PRIVATE symplan::symplan)
add_test(NAME example_monte_carlo COMMAND monte_carlo)
