file(GLOB corpus_sources CONFIGURE_DEPENDS *.cpp)
add_executable(shadeport-corpus ${corpus_sources})
target_link_libraries(shadeport-corpus PRIVATE
  shadeport_runner shadeport_cli_support SPIRV-Headers::SPIRV-Headers fmt::fmt nlohmann_json::nlohmann_json)
