cmake_minimum_required(VERSION 3.18)
project(varve VERSION 0.1.0 LANGUAGES C)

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

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0 yaml-0.1 jansson libcrypto libxxhash)
find_path(DUCKDB_INCLUDE duckdb.h HINTS "$ENV{HOME}/.cache/varve/duckdb-1.5.6" REQUIRED)
find_library(DUCKDB_LIBRARY duckdb HINTS "$ENV{HOME}/.cache/varve/duckdb-1.5.6" REQUIRED)

file(GLOB_RECURSE sql_files CONFIGURE_DEPENDS sql/*)
add_custom_command(OUTPUT sql_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/sql -DSYMBOL=vv_sql_files
          -DOUTPUT=sql_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${sql_files} cmake/embed.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/")

add_library(varve_core STATIC ${library_sources} sql_files.c)
target_include_directories(varve_core PUBLIC include src)
target_include_directories(varve_core SYSTEM PUBLIC ${DUCKDB_INCLUDE})
target_compile_definitions(varve_core PRIVATE VARVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(varve_core PUBLIC PkgConfig::LIBS ${DUCKDB_LIBRARY} m)

if(program_sources)
  add_executable(varve ${program_sources})
  target_link_libraries(varve PRIVATE varve_core)
endif()

# Each tests/FOLDER/NAME_test.c is a cmocka program, build/FOLDER_NAME_test.
enable_testing()
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests tests/*_test.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} EXCLUDE_FROM_ALL tests/${source})
  target_link_libraries(${name} PRIVATE varve_core cmocka)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
