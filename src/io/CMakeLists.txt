target_sources(symplan PRIVATE
  assemble.cpp
  fields.cpp
  header.cpp
  input_file.cpp
  line_reader.cpp
  mirror_check.cpp
  output_file.cpp
  read.cpp
  write.cpp)
