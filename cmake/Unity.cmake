# Compiles a target's sources in groups, which saves what each file would repeat.
function(shadeport_group_sources target)
  if(NOT SHADEPORT_UNITY_BUILD OR NOT TARGET ${target})
    return()
  endif()
  find_program(SHADEPORT_PYTHON python3 REQUIRED)
  get_target_property(sources ${target} SOURCES)
  # Only globbed sources have whole paths.
  list(FILTER sources INCLUDE REGEX "^(/|.:/).*\\.cpp$")
  execute_process(COMMAND ${SHADEPORT_PYTHON} ${PROJECT_SOURCE_DIR}/tools/group_sources.py 16 ${sources}
    OUTPUT_VARIABLE groups OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" groups "${groups}")
  set(number 0)
  foreach(group IN LISTS groups)
    string(REPLACE "\t" ";" files "${group}")
    math(EXPR number "${number} + 1")
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${number})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header, in which a field must not have a type of an unnamed namespace.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
