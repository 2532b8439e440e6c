find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/capi/")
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
add_dependencies(shadeport-tests shadeport shadeport-run shadeport-corpus shadeport_shared)
gtest_discover_tests(shadeport-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# Apart, as the shared library has a copy of the code that the other tests link.
add_executable(shadeport-capi-tests capi/c_api_test.cpp)
target_link_libraries(shadeport-capi-tests PRIVATE shadeport_shared GTest::gmock GTest::gtest_main)
add_dependencies(shadeport-tests shadeport-capi-tests)
gtest_discover_tests(shadeport-capi-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# add_install_test(NAME MODE): the exit status 77 is a skip.
function(add_install_test name mode)
  add_test(NAME Install.${name}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${mode} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
if(SHADEPORT_INSTALL)
  add_install_test(FromTheArchive archive)
  add_install_test(FromAGitUrl git)
  add_install_test(NinjaFollowsIncludes Ninja)
  add_install_test(MakeFollowsIncludes Make)
  # It compiles the library once more.
  set_tests_properties(Install.FromAGitUrl PROPERTIES RUN_SERIAL ON)
endif()

file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS python_tests)
  cmake_path(GET file STEM name)
  cmake_path(GET file PARENT_PATH folder)
  add_test(NAME Python.${name} COMMAND python3 -B -m unittest ${name} WORKING_DIRECTORY ${folder})
  set_tests_properties(Python.${name} PROPERTIES
    ENVIRONMENT "SHADEPORT_BIN_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};SHADEPORT_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
endforeach()
