add_library(iterative_measure STATIC measure.cpp)
target_link_libraries(iterative_measure PUBLIC bench_support)

# Eigen's product runs on OpenMP. clang has no omp.h of its own, so it borrows the peers'.
add_library(eigen_openmp INTERFACE)
target_link_libraries(eigen_openmp INTERFACE peer::eigen -fopenmp)
target_compile_options(eigen_openmp INTERFACE -fopenmp -idirafter${SYMPLAN_PEERS}/include)

add_benchmark(iterative_symplan symplan.cpp iterative_measure symplan)
add_benchmark(iterative_symplan_in_eigen symplan_in_eigen.cpp iterative_measure eigen_openmp symplan)
add_benchmark(iterative_eigen eigen.cpp iterative_measure eigen_openmp)
add_benchmark(iterative_petsc petsc.cpp iterative_measure bench_openblas peer::petsc peer::mpi)
