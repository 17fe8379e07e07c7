# The contenders are scripts, and symplan's is raced as its wheel.
set(bindings ${PROJECT_SOURCE_DIR}/bindings/python)
set(python ${PROJECT_SOURCE_DIR}/build/python/bin/python)
set(site ${CMAKE_CURRENT_BINARY_DIR}/site)

file(GLOB sources CONFIGURE_DEPENDS ${bindings}/core/* ${bindings}/symplan/*.py)
add_custom_command(OUTPUT ${site}/symplan/py.typed
  COMMAND ${bindings}/build-wheel
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${site}
  COMMAND ${python} -m zipfile --extract ${PROJECT_SOURCE_DIR}/build/wheelhouse/*.whl ${site}
  DEPENDS symplan ${sources}
  COMMENT "Building the wheel")

# Preloaded, it puts MKL in the place of scikit-sparse's OpenBLAS.
add_library(python_mkl MODULE ../support/mkl_vendor.cpp)
target_link_libraries(python_mkl PRIVATE peer::mkl)
target_link_options(python_mkl PRIVATE LINKER:--no-as-needed)

add_custom_target(python_contenders DEPENDS ${site}/symplan/py.typed python_mkl export_input
  symplan_cli)
add_dependencies(python_suite python_contenders)

# The environments are those of support/blas_*.cpp. The driver passes --threads=N second.
# add_script(name script environment...)
function(add_script name script)
  list(JOIN ARGN " " environment)
  file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}
    CONTENT "#!/bin/sh
threads=\${2#--threads=}
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ${environment}
exec '${python}' -B '${CMAKE_CURRENT_SOURCE_DIR}/${script}' \"$@\"
"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()
add_script(python_symplan race_symplan.py "PYTHONPATH='${site}'"
  "SYMPLAN='$<TARGET_FILE:symplan_cli>'")

# The peers allocate a factor in every call. If malloc keeps the memory, they pay for no page faults.
set(keep_memory MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=1000000000000)
add_script(python_splu race_splu.py ${keep_memory} OPENBLAS_NUM_THREADS=$threads)
add_script(python_sksparse_openblas race_sksparse.py ${keep_memory}
  BLAS_NAME=OpenBLAS OPENBLAS_NUM_THREADS=$threads)
add_script(python_sksparse_mkl race_sksparse.py ${keep_memory}
  BLAS_NAME=MKL "LD_PRELOAD='$<TARGET_FILE:python_mkl>'"
  MKL_NUM_THREADS=$threads OMP_NUM_THREADS=$threads MKL_DYNAMIC=FALSE)
