if(MSVC)
  add_compile_options(/W4 /utf-8 /bigobj $<$<BOOL:${SHADEPORT_WERROR}>:/WX>)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
else()
  # Designated initialisers leave fields at their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${SHADEPORT_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlaps and overflows inside std::string's own operator+ (GCC bug 105329).
    add_compile_options(-Wno-restrict -Wno-stringop-overflow)
  endif()
endif()
