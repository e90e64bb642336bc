# What `make install` and `make package` carry. Paths are relative, so the tree can be moved.
# The component `runtime` is what the wheel has of it.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where libraries go, below the prefix")
include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

# The pinned DuckDB goes into a private folder, where it cannot shadow another.
if(duckdb_licence)
  install(FILES ${duckdb_library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/varve COMPONENT runtime)
  install(FILES ${duckdb_licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME duckdb.txt
          COMPONENT runtime)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(varve PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}/varve")
  set_target_properties(varve_shared PROPERTIES INSTALL_RPATH "$ORIGIN/varve")
else()
  set_target_properties(varve varve_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS varve varve_shared RUNTIME COMPONENT runtime
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT Unspecified)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/varve.pc.in varve.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/varve.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${manual}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME varve.1)
install(FILES ${manual}/bash DESTINATION ${share}/bash-completion/completions RENAME varve)
install(FILES ${manual}/zsh DESTINATION ${share}/zsh/site-functions RENAME _varve)
install(FILES ${manual}/fish DESTINATION ${share}/fish/vendor_completions.d RENAME varve.fish)
install(FILES packaging/varve.schema.json DESTINATION ${share}/varve)
install(FILES packaging/libraries.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences COMPONENT runtime)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The varve project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Turns repeated extracts of a table into history")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Type 2 slowly changing dimensions in DuckDB, PostgreSQL or Trino.")
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
