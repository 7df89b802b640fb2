cmake_minimum_required(VERSION 3.18)
project(rotate CXX)

# In a project of your own, include a copy of this file.
include(../../rt/cmake/memrefc.cmake)

memrefc_add_library(kernels SOURCES rotate.mlir OPTIONS --rename main=rotate)

add_executable(rotate main.cpp)
target_compile_features(rotate PRIVATE cxx_std_17)
target_link_libraries(rotate PRIVATE kernels)
