target_sources(symplan PRIVATE
  slices.cpp
  matrix_rows.cpp
  sweep_order.cpp
  sweeps.cpp
)
