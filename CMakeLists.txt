cmake_minimum_required(VERSION 3.18)
project(varve VERSION 0.1.0 LANGUAGES C)

option(VARVE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(VARVE_COVERAGE "Count the lines that run, for gcovr" OFF)
option(VARVE_FUZZ "Build the fuzz targets for libFuzzer; needs clang and VARVE_SANITIZE" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
add_compile_options(-Wall -Wextra -Werror -fno-semantic-interposition)
add_compile_definitions(_GNU_SOURCE)
if(VARVE_SANITIZE)
  add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(VARVE_COVERAGE)
  add_compile_options(-O1 --coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()
if(VARVE_FUZZ)
  # Clang alone warns of a struct whose last members are left at zero.
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-missing-field-initializers)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0 yaml-0.1 jansson libcrypto libxxhash
                  libzip expat)
pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libisal libzstd libarchive)
include(cmake/duckdb.cmake)

# Compiles the files of a folder into FOLDER_files.c, as the array vv_FOLDER_files.
function(embed_folder folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  # The list is a dependency too, so that removing a file embeds the folder again.
  file(CONFIGURE OUTPUT ${folder}_files.list CONTENT "${files}")
  add_custom_command(OUTPUT ${folder}_files.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DSYMBOL=vv_${folder}_files
            -DOUTPUT=${folder}_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${files} ${PROJECT_BINARY_DIR}/${folder}_files.list cmake/embed.cmake)
endfunction()
embed_folder(sql)
# Made at once too, for tools that read the sources without building them.
set(name_statements ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/sql
    -DOUTPUT=${PROJECT_BINARY_DIR}/generated/statement_names.h
    -P ${PROJECT_SOURCE_DIR}/cmake/statements.cmake)
execute_process(COMMAND ${name_statements})
add_custom_target(statement_names COMMAND ${name_statements}
  BYPRODUCTS generated/statement_names.h)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|manual|web|engine/postgres|engine/trino)/")

# The sources are compiled once, into the static core that the program and the unit tests link.
add_library(varve_core STATIC ${library_sources} sql_files.c)
target_include_directories(varve_core PUBLIC include src ${PROJECT_BINARY_DIR}/generated)
add_dependencies(varve_core statement_names)
target_compile_definitions(varve_core PRIVATE VARVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(varve_core PUBLIC PkgConfig::LIBS DuckDB::DuckDB m)
target_link_libraries(varve_core PUBLIC PkgConfig::COMPRESSION)
include(CheckLibraryExists)
check_library_exists(xxhash XXH3_128bits_update_dispatch "" has_xxh_dispatch)
if(has_xxh_dispatch)
  target_compile_definitions(varve_core PRIVATE VARVE_WITH_XXH_DISPATCH)
endif()
include(cmake/sources.cmake)
include(cmake/engines.cmake)

# libvarve.so holds the same objects and exports only what varve.h declares.
set(exports ${PROJECT_SOURCE_DIR}/cmake/libvarve.map)
add_library(varve_shared SHARED $<TARGET_OBJECTS:varve_core>)
target_link_libraries(varve_shared PRIVATE varve_core)
target_link_options(varve_shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(varve_shared PROPERTIES
  OUTPUT_NAME varve SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports}
  PUBLIC_HEADER include/varve.h)

# The commands' definitions make both the program and its manual.
list(FILTER program_sources EXCLUDE REGEX "/main\\.c$")
add_library(varve_cli STATIC ${program_sources})
target_link_libraries(varve_cli PUBLIC varve_core)
add_executable(varve src/cli/main.c)
target_link_libraries(varve PRIVATE varve_cli)
include(cmake/web.cmake)
include(cmake/manual.cmake)
include(cmake/install.cmake)
include(cmake/python.cmake)
include(cmake/tests.cmake)
