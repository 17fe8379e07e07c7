target_sources(symplan PRIVATE
  amd.cpp
  candidates.cpp
  choose.cpp
  coarsening.cpp
  dissection.cpp
  greedy.cpp
  metis.cpp
  min_degree.cpp
  peeling.cpp
  reuse.cpp
  separator.cpp
  separator_flow.cpp
  separator_moves.cpp
  shrunk_graph.cpp
  twins.cpp
  weighted_graph.cpp
)
