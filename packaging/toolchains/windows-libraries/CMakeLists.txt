# The static libraries of the Windows program, from the source packages unpacked in SOURCES.
cmake_minimum_required(VERSION 3.25)
project(windows_libraries C CXX)

set(BUILD_SHARED_LIBS OFF)
set(BUILD_TESTING OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
add_compile_options(-w -ffile-prefix-map=${SOURCES}/=)
foreach(name curl icu libpsl libsodium libuv1)
  file(GLOB ${name} ${SOURCES}/${name}-*)
endforeach()

# library(<name> <pattern>...) makes and installs lib<name>.a. All that is not called is left out of
# the program, so there is no need to configure each library's features.
function(library name)
  file(GLOB_RECURSE sources ${ARGN})
  add_library(${name} STATIC ${sources})
  install(TARGETS ${name})
endfunction()

library(uv ${libuv1}/src/win/*.c)
file(GLOB uv_common_sources ${libuv1}/src/*.c)
target_sources(uv PRIVATE ${uv_common_sources})
target_include_directories(uv PRIVATE ${libuv1}/include ${libuv1}/src)
target_compile_definitions(uv PRIVATE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0602)
install(DIRECTORY ${libuv1}/include/ TYPE INCLUDE)

set(sodium_headers ${libsodium}/src/libsodium/include)
library(sodium ${libsodium}/src/libsodium/*.c)
target_include_directories(sodium PRIVATE ${sodium_headers}/sodium ${libsodium}/builds/msvc)
target_compile_definitions(sodium PRIVATE SODIUM_STATIC CONFIGURED NATIVE_LITTLE_ENDIAN)
install(DIRECTORY ${sodium_headers}/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)

set(icu ${icu}/source)
library(icuuc ${icu}/common/*.cpp)
library(icui18n ${icu}/i18n/uspoof*.cpp ${icu}/i18n/scriptset.cpp ${icu}/i18n/ucln_in.cpp
  ${icu}/i18n/regex*.cpp ${icu}/i18n/rematch.cpp ${icu}/i18n/repattrn.cpp)
target_compile_definitions(icuuc PRIVATE U_STATIC_IMPLEMENTATION U_COMMON_IMPLEMENTATION)
target_compile_definitions(icui18n PRIVATE U_STATIC_IMPLEMENTATION U_I18N_IMPLEMENTATION)
target_include_directories(icuuc PRIVATE ${icu}/common)
target_include_directories(icui18n PRIVATE ${icu}/common ${icu}/i18n)
install(DIRECTORY ${icu}/common/unicode ${icu}/i18n/unicode TYPE INCLUDE)

# With the list of public suffixes built in, since Windows has none.
foreach(part VERSION VERSION_MAJOR VERSION_MINOR VERSION_PATCH VERSION_NUMBER)
  set(LIBPSL_${part} 0)
endforeach()
configure_file(${libpsl}/include/libpsl.h.in libpsl.h)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND python3 ${libpsl}/src/psl-make-dafsa
  --output-format=cxx+ /usr/share/publicsuffix/public_suffix_list.dat
  ${PROJECT_BINARY_DIR}/suffixes_dafsa.h)
library(psl ${libpsl}/src/*.c)
target_include_directories(psl PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(psl PRIVATE PSL_STATIC ENABLE_BUILTIN PACKAGE_VERSION="")
install(FILES ${PROJECT_BINARY_DIR}/libpsl.h TYPE INCLUDE)

set(BUILD_CURL_EXE OFF)
set(CURL_USE_LIBPSL OFF)
set(CURL_USE_LIBSSH2 OFF)
set(CURL_USE_SCHANNEL ON)
set(ENABLE_UNICODE ON)
set(HTTP_ONLY ON)
set(ZLIB_USE_STATIC_LIBS ON)
set(USE_LIBIDN2 OFF)
add_subdirectory(${curl} curl)
