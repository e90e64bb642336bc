# Every suite is a CTest test, with the engines that it runs on as its labels. scripts/run-tests
# chooses among them; docs/internals/testing.md has the rest.
enable_testing()
set(every_engine duckdb postgres trino)

# add_suite(NAME ENGINES engine... COST n COMMAND word... [IN folder])
# The command reports in TAP. Those of the highest cost start first, so that no core idles at the end.
function(add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "COST;IN" "ENGINES;COMMAND")
  if(NOT suite_IN)
    set(suite_IN ${PROJECT_SOURCE_DIR})
  endif()
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  add_test(NAME ${name} WORKING_DIRECTORY ${suite_IN}
           COMMAND ${scripts}/with-catalogs ${scripts}/run-suite ${name} ${suite_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS "${suite_ENGINES}" COST ${suite_COST}
                       RESOURCE_GROUPS catalogs:1 ENVIRONMENT VARVE_BUILD=${PROJECT_BINARY_DIR})
endfunction()

# A program that cmake/tests.cmake builds. It needs no server.
function(add_unit_suite target)
  add_suite(unit/${target} ENGINES duckdb COST 1 IN ${PROJECT_BINARY_DIR}
            COMMAND $<TARGET_FILE:${target}> ${ARGN})
endfunction()

# A bats file runs on every engine, unless a pattern here matches its path and none in the next list.
set(embedded_only
  # The driver's tests start a server of their own.
  engine/postgres/
  # Files and sources are read in the embedded DuckDB, whatever the warehouse.
  read/ source/ command/init/
  # Flags, the layout of output, the exports and the printing of SQL need no server.
  cli/ cmake/ ci/ base/ command/sql/command
  # The examples make a DuckDB file.
  examples/ docs/)
set(on_servers_too
  # Typed values, remembered spellings and watermarks are kept in the warehouse.
  read/same_history read/types source/database/sources
  docs/servers)
list(JOIN embedded_only "|" embedded_only)
list(JOIN on_servers_too "|" on_servers_too)

file(GLOB_RECURSE bats_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} tests/*.bats)
foreach(path IN LISTS bats_files)
  if(path MATCHES "^tests/trino/")
    set(engines trino)
  elseif(path MATCHES "^tests/(${embedded_only})" AND NOT path MATCHES "^tests/(${on_servers_too})")
    set(engines duckdb)
  else()
    set(engines ${every_engine})
  endif()
  # A longer file tends to take longer.
  file(SIZE ${PROJECT_SOURCE_DIR}/${path} bytes)
  if(path MATCHES "^tests/(command/sql/command|compat/copied)") # short, but slow
    set(bytes 2000000)
  endif()
  add_suite(${path} ENGINES ${engines} COST ${bytes} COMMAND bats --tap ${PROJECT_SOURCE_DIR}/${path})
endforeach()

# The others take longer than any bats file.
set(long 1000000)

# A sample of what `make stress` does in full. They copy the warehouse for each fault, which Trino
# does not allow: tests/trino has its own.
function(add_fault_suite name engines)
  add_suite(tests/faults/${name} ENGINES ${engines} COST ${long} COMMAND python3 tests/faults/run.py ${ARGN})
endfunction()
add_fault_suite(failures "duckdb;postgres" fail load "late load" "timed load" undo erase --every 35)
add_fault_suite(withdrawals "duckdb;postgres" fail "undo of columns" "undo of the first" "retyping correction"
                "snapshot drop" --every 35)
add_fault_suite(repairs "duckdb;postgres" fail drop rename rebuild "new key" prune cascade "erase of a column"
                --every 60)
add_fault_suite(derived_rebuild duckdb fail "derived rebuild" --every 200)
add_fault_suite(derived_erasure postgres fail "derived erasure" --every 250)
add_fault_suite(maintain "duckdb;postgres" fail maintain --every 29)
add_fault_suite(init "duckdb;postgres" fail init)
add_fault_suite(kills "duckdb;postgres" kill "first load" load --kills 4)
add_fault_suite(edits "duckdb;postgres" edit load --every 10)
add_fault_suite(syncs "duckdb;postgres" fail sync "first sync by arrival" "replacing sync" "sync of events"
                --every 45)
add_fault_suite(races "duckdb;postgres" race "first sync by arrival" "first sync by mtime" "replacing sync" --every 40)
add_fault_suite(restarts postgres restart load --every 25)
add_suite(tests/trino/kills ENGINES trino COST ${long} COMMAND python3 tests/trino/kills.py load --every 9)

# A statement takes Trino about a second, and a story has hundreds.
function(add_property_suite name program)
  add_suite(tests/property/${name} ENGINES ${every_engine} COST ${long}
            COMMAND python3 ${program} --varve ${PROJECT_BINARY_DIR}/varve ${ARGN} --on-trino --cases 1)
endfunction()
add_property_suite(run tests/property/run.py)
add_property_suite(run_sieved tests/property/run.py --seed 2 --sieve 24)
add_suite(tests/property/run_sliced ENGINES duckdb COST ${long}
          COMMAND env VARVE_CAPACITY=12 python3 tests/property/run.py --varve ${PROJECT_BINARY_DIR}/varve --seed 3 --cases 4)
add_property_suite(sieve tests/property/sieve.py)
add_property_suite(layouts tests/property/layouts.py)
add_property_suite(mistakes tests/property/mistakes.py)
add_property_suite(snapshots tests/property/snapshots.py)
add_property_suite(drops tests/property/drops.py)
add_property_suite(repairs/among_loads tests/property/repairs/among_loads.py)
add_property_suite(repairs/cascades tests/property/repairs/cascades.py)
add_property_suite(repairs/styles tests/property/repairs/styles.py)
add_property_suite(derived/histories tests/property/derived/histories.py --seed 4)
add_property_suite(streams/events tests/property/streams/events.py)
add_property_suite(streams/modes tests/property/streams/modes.py)
# It kills at random, and tests/trino has its own kills.
add_suite(tests/property/streams/capture ENGINES duckdb postgres COST ${long}
          COMMAND python3 tests/property/streams/capture.py --varve ${PROJECT_BINARY_DIR}/varve)

function(add_python_suite name engines)
  add_suite(tests/python/${name} ENGINES ${engines} COST ${long}
            COMMAND scripts/python-env ${PROJECT_BINARY_DIR} -m pytest tests/python/test_${name}.py)
endfunction()
# A frame is read in the embedded DuckDB, whatever the warehouse.
add_python_suite(frames duckdb)
add_python_suite(calls duckdb)
add_python_suite(results "${every_engine}")
add_python_suite(stories "duckdb;postgres")

add_suite(tests/web/page ENGINES ${every_engine} COST ${long}
          COMMAND node --test-reporter=tap tests/web/page.test.js)
foreach(name truth morning comfort)
  add_suite(tests/web/${name} ENGINES duckdb postgres COST ${long}
            COMMAND node --test-reporter=tap tests/web/${name}.test.js)
endforeach()
