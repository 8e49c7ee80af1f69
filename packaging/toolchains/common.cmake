# What every toolchain shares. packaging/setup has put the target's headers and libraries in `root`.
set(CMAKE_FIND_ROOT_PATH ${root} ${more_roots})
set(CMAKE_PREFIX_PATH /)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

set(INTERLUDE_BOOST_HEADERS ${root}/include)
# Compiled with the project, so that it matches its compiler and standard library.
set(INTERLUDE_GOOGLETEST_SOURCES /usr/src/googletest)
# ICU's data is the same for every little-endian machine.
file(GLOB ICU_STATIC_DATA /usr/lib/*/libicudata.a)
