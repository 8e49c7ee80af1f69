# The newest Boost, with clang on libc++ as on macOS.
set(root $ENV{INTERLUDE_TOOLCHAINS}/newest)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_C_COMPILER ${root}/conda/bin/clang)
set(CMAKE_CXX_COMPILER ${root}/conda/bin/clang++)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Debian's ICU was built with GCC's library.
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT -l:libstdc++.so.6)
