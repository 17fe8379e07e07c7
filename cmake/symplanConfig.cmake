# A static library leaves its dependencies for the program to link, so they are found again here.
include(CMakeFindDependencyMacro)
find_dependency(TBB)
find_dependency(hwy)
find_dependency(Boost CONFIG COMPONENTS iostreams)

# A function, so that our find modules stay out of the caller's CMAKE_MODULE_PATH.
function(symplan_find_orderings)
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  foreach(package AMD METIS)
    find_package(${package} MODULE QUIET)
    if(NOT ${package}_FOUND)
      set(symplan_FOUND FALSE PARENT_SCOPE)
      set(symplan_NOT_FOUND_MESSAGE "symplan needs ${package}, which was not found." PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
symplan_find_orderings()

if(NOT DEFINED symplan_FOUND OR symplan_FOUND)
  include("${CMAKE_CURRENT_LIST_DIR}/symplanTargets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/SymplanAddSolver.cmake")
endif()
