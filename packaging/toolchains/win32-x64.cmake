set(root $ENV{INTERLUDE_TOOLCHAINS}/win32-x64)
set(more_roots /usr/x86_64-w64-mingw32)
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# GNU's tools take minutes over the many sections of C++ objects for Windows, and LLVM's a second.
# Debian's compiler ignores -fuse-ld, so a specs file names the linker.
set(CMAKE_AR /usr/bin/llvm-ar)
set(CMAKE_RANLIB /usr/bin/llvm-ranlib)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fno-use-linker-plugin -specs=${CMAKE_CURRENT_LIST_DIR}/lld.specs")
