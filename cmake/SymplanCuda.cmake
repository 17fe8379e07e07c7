# The CUDA back end: a library of its own, symplan::cuda, so that the rest builds the same without it.
if(NOT SYMPLAN_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90 CACHE STRING "The GPUs to compile for; 80 or later")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(symplan_cuda STATIC
  numeric/cuda/chain_kernels.cu
  numeric/cuda/factor.cpp
  numeric/cuda/front_solve_kernels.cu
  numeric/cuda/relaxation.cpp
  numeric/cuda/rotation_kernels.cu
  numeric/cuda/runtime.cu
  numeric/cuda/small_front_kernels.cu
  numeric/cuda/stencil_kernels.cu
  numeric/cuda/substituter.cpp
  numeric/cuda/survey_kernels.cu
  numeric/cuda/tape_kernels.cu
  numeric/cuda/tile_kernels.cu
  src/cuda/factorization.cpp
  src/cuda/factors.cpp
  src/cuda/judge.cpp
  src/cuda/memory.cpp
  src/cuda/rotations.cpp
  src/cuda/stencil.cpp
  src/cuda/triangular_solver.cpp
  symbolic/cuda/chains.cpp
  symbolic/cuda/front_tree.cpp
  symbolic/cuda/fronts.cpp
  symbolic/cuda/patches.cpp
  symbolic/cuda/sources.cpp
  symbolic/cuda/tape.cpp)
add_library(symplan::cuda ALIAS symplan_cuda)
set_target_properties(symplan_cuda PROPERTIES
  EXPORT_NAME cuda
  POSITION_INDEPENDENT_CODE ON)
# Only the products that the source fuses are fused. CMake 3.25.1 cannot ask nvcc for C++20.
target_compile_options(symplan_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-fmad=false;--expt-relaxed-constexpr>"
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_include_directories(symplan_cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(symplan_cuda PUBLIC symplan PRIVATE CUDA::cudart_static)
symplan_unite(symplan_cuda)

if(SYMPLAN_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS symplan_cuda EXPORT symplanTargets)
endif()
