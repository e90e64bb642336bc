# The drivers for server warehouses. Each is built in if its library is found and its option is on.
function(add_engine_driver folder package)
  string(TOUPPER ${folder} name)
  option(VARVE_WITH_${name} "Keep warehouses on ${folder}, through ${package}" ON)
  file(GLOB sources CONFIGURE_DEPENDS src/engine/${folder}/*.c)
  if(VARVE_WITH_${name} AND sources)
    pkg_check_modules(WITH_${name} IMPORTED_TARGET GLOBAL ${package})
    if(WITH_${name}_FOUND)
      target_sources(varve_core PRIVATE ${sources})
      set_property(SOURCE src/engine/engine.c APPEND PROPERTY COMPILE_DEFINITIONS VARVE_WITH_${name})
      target_link_libraries(varve_core PUBLIC PkgConfig::WITH_${name})
    endif()
  endif()
endfunction()

add_engine_driver(postgres libpq)
add_engine_driver(trino libcurl)

# Built on demand by the tests of the Trino client.
add_executable(trino_probe EXCLUDE_FROM_ALL tests/trino/probe.c)
target_link_libraries(trino_probe PRIVATE varve_core)
