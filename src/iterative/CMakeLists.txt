target_sources(symplan PRIVATE
  block_jacobi.cpp
  incomplete_factors.cpp
  jacobi.cpp
  matrix_product.cpp
  preconditioner.cpp
  solve.cpp
)
