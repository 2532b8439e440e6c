find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(shadeport-tests ${test_sources})
target_include_directories(shadeport-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shadeport-tests PRIVATE
  shadeport_library shadeport_runner SPIRV-Headers::SPIRV-Headers
  GTest::gmock GTest::gtest_main fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(shadeport-tests PRIVATE
  SHADEPORT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHADEPORT_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(NOT MSVC)
  # The tests' time goes into the library and the executors, so optimising them only slows the build.
  target_compile_options(shadeport-tests PRIVATE -O0)
endif()
add_dependencies(shadeport-tests shadeport-corpus)
gtest_discover_tests(shadeport-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
