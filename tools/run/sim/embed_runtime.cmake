# Writes OUTPUT, a source file that holds every file in FOLDER, so that shadeport-run works wherever it is moved.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/[a-z]*)
file(WRITE ${OUTPUT} "#include \"run/sim/runtime_files.h\"\n\n"
  "shadeport::run::sim::RuntimeFiles shadeport::run::sim::embeddedRuntimeFiles() {\n  return {\n")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} content)
  file(APPEND ${OUTPUT} "      {\"${name}\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(APPEND ${OUTPUT} "  };\n}\n")
