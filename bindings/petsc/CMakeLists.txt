# The adapter reads PETSc's private structures, so it is compiled against the PETSc that will load
# it. This folder is also a project of its own, for use with an installed symplan.
cmake_minimum_required(VERSION 3.25)
project(symplan_petsc LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
if(NOT TARGET symplan::symplan)
  find_package(symplan REQUIRED)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSc REQUIRED IMPORTED_TARGET GLOBAL PETSc>=3.18)
find_package(MPI REQUIRED COMPONENTS C GLOBAL)

# PETSc's -dll_append derives the name of the function that it calls from the name of this file.
add_library(symplan_petsc SHARED
  complete.cpp
  factoring.cpp
  fill.cpp
  incomplete.cpp
  package.cpp
  shifts.cpp
  solving.cpp
  symmetry.cpp)
add_library(symplan::petsc ALIAS symplan_petsc)
target_include_directories(symplan_petsc PUBLIC include)
target_compile_definitions(symplan_petsc PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(symplan_petsc PUBLIC PkgConfig::PETSc MPI::MPI_C PRIVATE symplan::symplan)

if(PROJECT_IS_TOP_LEVEL OR SYMPLAN_INSTALL)
  set_target_properties(symplan_petsc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS symplan_petsc)
  install(FILES include/symplan_petsc.h TYPE INCLUDE)
endif()
