# What the Python package needs beside the component `runtime`. pyproject.toml puts both into it.
add_library(varve_capsule MODULE python/capsule.c)
target_include_directories(varve_capsule PRIVATE include)
install(TARGETS varve_capsule DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT python EXCLUDE_FROM_ALL)

# A Python from conda has an RPATH to its own OpenSSL, libcurl and others. With a RUNPATH, libvarve.so
# would take the system's while what it depends on took those, and the two sets do not mix.
target_link_options(varve_shared PRIVATE LINKER:--disable-new-dtags)
