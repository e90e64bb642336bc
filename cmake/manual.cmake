# The man page and the shells' completions, as build/manual/FORM.
file(GLOB manual_sources CONFIGURE_DEPENDS src/manual/*.c)
add_executable(write_manual ${manual_sources})
target_link_libraries(write_manual PRIVATE varve_cli)

set(manual ${PROJECT_BINARY_DIR}/manual)
set(manual_files ${manual}/man ${manual}/bash ${manual}/zsh ${manual}/fish)
add_custom_command(OUTPUT ${manual_files} DEPENDS write_manual
  COMMAND ${CMAKE_COMMAND} -E make_directory ${manual}
  COMMAND write_manual ${manual})
add_custom_target(manual_pages ALL DEPENDS ${manual_files})
