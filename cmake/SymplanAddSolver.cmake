# symplan_add_solver(<target> MATRIX <file> METHOD <cholesky|ldlt|lower|upper>
#                    [NAME <identifier>] [RHS <file>] [SIGNS <file>] [OPTIONS <option>...])
#
# Makes a static library from what `symplan codegen` writes, and writes that again whenever an input
# changes. Whoever links the library can include NAME.h; NAME is <target> unless given.
# When cross-compiling, include this file alone and set SYMPLAN_EXECUTABLE to the host's program.
function(symplan_add_solver target)
  cmake_parse_arguments(PARSE_ARGV 1 solver "" "MATRIX;METHOD;NAME;RHS;SIGNS" "OPTIONS")
  if(NOT DEFINED solver_MATRIX OR NOT DEFINED solver_METHOD
     OR DEFINED solver_UNPARSED_ARGUMENTS OR DEFINED solver_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: symplan_add_solver(<target> MATRIX <file> METHOD <method> "
      "[NAME <identifier>] [RHS <file>] [SIGNS <file>] [OPTIONS <option>...])")
  endif()
  if(NOT DEFINED solver_NAME)
    set(solver_NAME ${target})
  endif()
  if(NOT solver_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "symplan_add_solver: the NAME '${solver_NAME}' is not a C identifier")
  endif()

  if(TARGET symplan::cli AND NOT SYMPLAN_EXECUTABLE)
    set(program $<TARGET_FILE:symplan::cli>)
  else()
    find_program(SYMPLAN_EXECUTABLE symplan REQUIRED NO_CMAKE_FIND_ROOT_PATH)
    set(program ${SYMPLAN_EXECUTABLE})
  endif()

  foreach(input MATRIX RHS SIGNS)
    if(DEFINED solver_${input})
      cmake_path(ABSOLUTE_PATH solver_${input} NORMALIZE)
    endif()
  endforeach()
  if(DEFINED solver_SIGNS)
    list(APPEND solver_OPTIONS --signs ${solver_SIGNS})
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_generated)
  set(source ${folder}/${solver_NAME}.c)
  set(header ${folder}/${solver_NAME}.h)
  add_custom_command(OUTPUT ${source} ${header}
    COMMAND ${program} codegen ${solver_MATRIX} ${solver_RHS} --method ${solver_METHOD}
      --name ${solver_NAME} --output ${folder} ${solver_OPTIONS}
    DEPENDS ${program} ${solver_MATRIX} ${solver_RHS} ${solver_SIGNS}
    COMMENT "Generating the solver ${solver_NAME}"
    VERBATIM)

  add_library(${target} STATIC ${source} ${header})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if("C" IN_LIST languages)
    target_compile_features(${target} PRIVATE c_std_99)
  else()
    set_source_files_properties(${source} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()
