target_sources(symplan PRIVATE
  slices.cpp
  sorted_rows.cpp
  sweep_order.cpp
)
