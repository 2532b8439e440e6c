add_executable(shadeport-bench-library library_calls.cpp)
target_link_libraries(shadeport-bench-library PRIVATE shadeport_library nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
