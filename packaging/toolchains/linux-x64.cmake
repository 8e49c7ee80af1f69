# For glibc 2.28, which is RHEL 8's and the oldest that VS Code runs on.
set(root $ENV{INTERLUDE_TOOLCHAINS}/linux-x64)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_C_COMPILER ${root}/conda/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${root}/conda/bin/x86_64-conda-linux-gnu-g++)
# The tests too, since this system's libstdc++ may be older than the compiler.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc")
