# Writes OUTPUT, a header with a macro for each statement below FOLDER (see src/base/sql/sql.h), so
# that the compiler rejects a name that no file has. It is rewritten only when the names change.
file(GLOB_RECURSE paths "${FOLDER}/*.sql")
set(macros "")
foreach(path IN LISTS paths)
  get_filename_component(subject "${path}" NAME_WE)
  file(STRINGS "${path}" names REGEX "^-- name: ")
  list(TRANSFORM names REPLACE "^-- name: (.*)" "#define VV_SQL_${subject}__\\1 \"${subject}/\\1\"\n")
  list(APPEND macros ${names})
endforeach()
list(REMOVE_DUPLICATES macros)
list(SORT macros)
list(JOIN macros "" text)
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${text}" @ONLY)
