include(${CMAKE_CURRENT_LIST_DIR}/SymplanFindCLibrary.cmake)
symplan_find_c_library(CAMD camd.h camd)
