# The clients for database sources. Each is built in if its library is found and its option is on.
function(add_source_client name package)
  option(VARVE_SOURCE_${name} "Read database sources through ${package}" ON)
  if(VARVE_SOURCE_${name})
    pkg_check_modules(SOURCE_${name} IMPORTED_TARGET GLOBAL ${package})
    if(SOURCE_${name}_FOUND)
      target_compile_definitions(varve_core PRIVATE VARVE_SOURCE_${name})
      target_link_libraries(varve_core PUBLIC PkgConfig::SOURCE_${name})
    endif()
  endif()
endfunction()

add_source_client(LIBPQ libpq)
add_source_client(ODBC odbc)
