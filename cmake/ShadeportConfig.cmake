# Gives Shadeport::shadeport (the program), Shadeport::library (C++), Shadeport::shared (C) and shadeport_add_shaders.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(Shadeport_FOUND FALSE)
  set(Shadeport_NOT_FOUND_MESSAGE "Shadeport needs CMake 3.21 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ShadeportTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ShadeportShaders.cmake")

if(NOT TARGET Shadeport::library)
  add_library(Shadeport::library INTERFACE IMPORTED)
  target_link_libraries(Shadeport::library INTERFACE Shadeport::shared)
  target_compile_features(Shadeport::library INTERFACE cxx_std_20)
endif()
