file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
  support/*.cpp ir/*.cpp frontend/*.cpp spirv/*.cpp passes/*.cpp backend/*.cpp driver/*.cpp)
add_library(shadeport_library STATIC ${library_sources})
add_library(Shadeport::library ALIAS shadeport_library)
set_target_properties(shadeport_library PROPERTIES OUTPUT_NAME shadeport)
target_include_directories(shadeport_library PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shadeport_library PRIVATE
  glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits
  SPIRV-Tools-opt SPIRV-Headers::SPIRV-Headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
set_source_files_properties(driver/version.cpp PROPERTIES COMPILE_DEFINITIONS SHADEPORT_VERSION="${PROJECT_VERSION}")

# What both programs' command lines share.
file(GLOB flag_sources CONFIGURE_DEPENDS cli/*_flags.cpp)
set(cli_support_sources ${flag_sources} ${CMAKE_CURRENT_SOURCE_DIR}/cli/output_files.cpp)
add_library(shadeport_cli_support STATIC ${cli_support_sources})
target_include_directories(shadeport_cli_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shadeport_cli_support PUBLIC shadeport_library CLI11::CLI11)

target_compile_definitions(shadeport_library PRIVATE SHADEPORT_BUILDING_LIBRARY)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(REMOVE_ITEM cli_sources ${cli_support_sources})
add_executable(shadeport ${cli_sources})
target_link_libraries(shadeport PRIVATE shadeport_cli_support Threads::Threads)
