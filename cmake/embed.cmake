# Writes the files below FOLDER into OUTPUT as the C array SYMBOL (see src/base/embedded.h).
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*")
set(arrays "")
set(entries "")
set(number 0)
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char file${number}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${path}\", (const char *)file${number}},\n")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"base/embedded.h\"\n${arrays}"
  "const VvEmbeddedFile ${SYMBOL}[] = {\n${entries}    {NULL, NULL}};\n")
