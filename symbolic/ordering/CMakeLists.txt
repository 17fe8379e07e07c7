target_sources(symplan PRIVATE
  amd.cpp
  choose.cpp
  dissection.cpp
  greedy.cpp
  metis.cpp
  separator.cpp
  separator_flow.cpp
  separator_moves.cpp
  weighted_graph.cpp
)
