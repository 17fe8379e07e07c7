cmake_minimum_required(VERSION 3.25)
project(symplan VERSION 0.1.0 LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CTest)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra)

find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

add_library(symplan)
add_library(symplan::symplan ALIAS symplan)
set_target_properties(symplan PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(symplan PUBLIC cxx_std_20)
# Results must not depend on which products the compiler chooses to fuse.
target_compile_options(symplan PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
target_include_directories(symplan
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(symplan SYSTEM PRIVATE /usr/include/suitesparse)
target_link_libraries(symplan PRIVATE TBB::tbb hwy::hwy amd metis)

add_subdirectory(symbolic)
add_subdirectory(numeric)
add_subdirectory(src)
