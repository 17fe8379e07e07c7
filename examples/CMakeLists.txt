add_executable(cantilever cantilever.cpp)

# contract/ is also a project of its own, for use with an installed symplan.
add_executable(contract contract/main.cpp)
add_executable(refactor refactor.cpp)

foreach(example contract refactor)
  target_link_libraries(${example} PRIVATE symplan::symplan)
  add_test(NAME example_${example} COMMAND ${example})
endforeach()
