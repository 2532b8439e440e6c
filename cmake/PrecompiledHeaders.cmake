# Most of GCC's time on a small file goes into these headers. Other compilers are left alone, so that compiler caches
# and clangd work as usual; CMAKE_DISABLE_PRECOMPILE_HEADERS=ON does the same for GCC.
function(shadeport_precompile_headers target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND TARGET ${target})
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string> <unordered_map>
      <unordered_set> <variant> <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()
