target_sources(symplan PRIVATE
  analysis.cpp
  blocks.cpp
  reach.cpp
  substitution.cpp
  triangle.cpp
)
