target_sources(symplan PRIVATE
  analysis.cpp
  blocks.cpp
  reach.cpp
  row_schedule.cpp
  substitution.cpp
  triangle.cpp
)
