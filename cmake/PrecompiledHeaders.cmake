# Most of the time on a small file goes into these headers.
function(shadeport_precompile_headers target)
  if(SHADEPORT_PRECOMPILE_HEADERS AND TARGET ${target})
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <deque> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
      <unordered_map> <unordered_set> <variant> <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()
