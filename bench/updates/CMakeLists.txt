add_library(updates_measure STATIC measure.cpp)
target_link_libraries(updates_measure PUBLIC bench_support)

add_benchmark(updates_symplan symplan.cpp updates_measure symplan)
add_benchmark(updates_cholmod cholmod.cpp updates_measure bench_openblas peer::cholmod)
