# Installs the library, its headers, the program, and the package behind find_package(symplan).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/symplan)

# The same names within this build as in the installed package.
set_target_properties(symplan_cli PROPERTIES EXPORT_NAME cli)
add_executable(symplan::cli ALIAS symplan_cli)
include(SymplanAddSolver)

install(TARGETS symplan EXPORT symplanTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS symplan_cli EXPORT symplanTargets)
install(DIRECTORY include/symplan TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT symplanTargets NAMESPACE symplan:: DESTINATION ${package_dir})

write_basic_package_version_file(symplanConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/FindAMD.cmake
  cmake/FindMETIS.cmake
  cmake/SymplanAddSolver.cmake
  cmake/SymplanFindCLibrary.cmake
  cmake/symplanConfig.cmake
  ${PROJECT_BINARY_DIR}/symplanConfigVersion.cmake
  DESTINATION ${package_dir})
