target_sources(symplan PRIVATE least_squares.cpp normal_cholesky.cpp normal_plan.cpp seminormal.cpp)
