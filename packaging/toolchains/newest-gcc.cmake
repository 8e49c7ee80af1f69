# The newest Boost, with this system's GCC.
set(root $ENV{INTERLUDE_TOOLCHAINS}/newest)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
