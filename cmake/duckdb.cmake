# Defines DuckDB::DuckDB: an installed DuckDB 1.4 or later, else the pinned one that
# scripts/fetch-duckdb keeps in the user's cache. CMAKE_PREFIX_PATH names further places to look.
include(CheckCSourceRuns)

option(VARVE_PINNED_DUCKDB "Use the pinned DuckDB even if another is installed" OFF)
find_path(DUCKDB_INSTALLED_INCLUDE duckdb.h)
find_library(DUCKDB_INSTALLED_LIBRARY duckdb)

function(check_installed_duckdb)
  set(CMAKE_REQUIRED_INCLUDES ${DUCKDB_INSTALLED_INCLUDE})
  set(CMAKE_REQUIRED_LIBRARIES ${DUCKDB_INSTALLED_LIBRARY})
  check_c_source_runs([[
    #include <duckdb.h>
    #include <stdio.h>
    int main(void) {
        int major = 0, minor = 0;
        sscanf(duckdb_library_version(), "v%d.%d", &major, &minor);
        return major > 1 || (major == 1 && minor >= 4) ? 0 : 1;
    }]] DUCKDB_INSTALLED_IS_RECENT)
endfunction()

if(DUCKDB_INSTALLED_INCLUDE AND DUCKDB_INSTALLED_LIBRARY)
  check_installed_duckdb()
endif()

if(DUCKDB_INSTALLED_IS_RECENT AND NOT VARVE_PINNED_DUCKDB)
  set(duckdb_include ${DUCKDB_INSTALLED_INCLUDE})
  set(duckdb_library ${DUCKDB_INSTALLED_LIBRARY})
else()
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-duckdb
    OUTPUT_VARIABLE duckdb_include OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE fetch_status)
  if(NOT fetch_status EQUAL 0)
    message(FATAL_ERROR "DuckDB 1.4 or later is not installed, and fetching it failed.")
  endif()
  set(duckdb_library ${duckdb_include}/libduckdb.so)
  set(duckdb_licence ${duckdb_include}/LICENSE)
  # A new pin, or an emptied cache, fetches again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/scripts/fetch-duckdb ${duckdb_library})
endif()
message(STATUS "DuckDB: ${duckdb_library}")

add_library(DuckDB::DuckDB SHARED IMPORTED)
set_target_properties(DuckDB::DuckDB PROPERTIES
  IMPORTED_LOCATION ${duckdb_library} INTERFACE_INCLUDE_DIRECTORIES ${duckdb_include})
