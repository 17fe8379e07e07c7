add_benchmark(ordering_methods methods.cpp symplan)
add_benchmark(ordering_patch patch.cpp symplan)
