cmake_minimum_required(VERSION 3.21)
project(ShadeportExample LANGUAGES C CXX)

find_package(Shadeport REQUIRED)

# Shaders that are translated when the project is built, and compiled into the program.
shadeport_add_shaders(shaders
  SOURCES shaders/scale.comp shaders/fade.hlsl
  TARGETS spirv hlsl msl cuda
  DEFINES GROUP_SIZE=64
  INCLUDE_DIRECTORIES shaders/common
  REFLECT EMBED HEADER)
add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE shaders)

# Shaders that are translated when the program runs, from C++ and from C.
add_executable(translate translate.cpp)
target_link_libraries(translate PRIVATE Shadeport::library)
add_executable(translate_c translate.c)
target_link_libraries(translate_c PRIVATE Shadeport::shared)
