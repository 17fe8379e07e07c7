# This is also a project of its own, for use with an installed symplan.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(mpc LANGUAGES C CXX)
  find_package(symplan REQUIRED)
endif()

symplan_add_solver(kkt MATRIX kkt.mtx METHOD ldlt OPTIONS --diagonal-signs)

add_executable(mpc main.c)
target_link_libraries(mpc PRIVATE kkt)
add_test(NAME example_mpc COMMAND mpc)
