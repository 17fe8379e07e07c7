target_sources(symplan PRIVATE
  analysis.cpp
  clusters.cpp
  elimination_tree.cpp
  factor_program.cpp
  forest.cpp
  graph.cpp
  layout.cpp
  layout_fills.cpp
  layout_fronts.cpp
  mirrors.cpp
  schedule.cpp
  solve_maps.cpp
  solve_program.cpp
  structure.cpp
  supernodes.cpp
  threads.cpp
  row_schedule.cpp
  update_pool.cpp
)

add_subdirectory(iterative)
add_subdirectory(dense)
add_subdirectory(ordering)
add_subdirectory(rotations)
add_subdirectory(stencil)
add_subdirectory(triangular)
add_subdirectory(updates)
