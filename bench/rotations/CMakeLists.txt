if(NOT TARGET peer::openblas)
  import_peer(openblas openblas include)
endif()

add_library(rotations_measure STATIC measure.cpp)
target_link_libraries(rotations_measure PUBLIC bench_support)
target_include_directories(rotations_measure PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_benchmark(rotations_symplan symplan.cpp rotations_measure symplan)
add_benchmark(rotations_openblas blas.cpp rotations_measure bench_openblas peer::openblas)
add_benchmark(rotations_mkl blas.cpp rotations_measure bench_mkl)
