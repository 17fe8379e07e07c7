target_sources(symplan PRIVATE
  batches.cpp
  factor_layout.cpp
  factor_pattern.cpp
  factor_solver.cpp
  factor_strategy.cpp
  files.cpp
  loading.cpp
  pivots.cpp
  source.cpp
  symmetry.cpp
  tape_tabled.cpp
  tape_unrolled.cpp
  tiles.cpp
  triangle_layout.cpp
  triangle_solver.cpp
)
