cmake_minimum_required(VERSION 3.25)
project(contract LANGUAGES CXX)

find_package(symplan REQUIRED)

add_executable(contract main.cpp)
target_link_libraries(contract PRIVATE symplan::symplan)
