add_benchmark(growth_symplan symplan.cpp symplan)
