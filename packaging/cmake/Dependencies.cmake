# What can be linked statically is, so that the binary needs only the C library to start.
if(NOT INTERLUDE_BOOST_HEADERS)
  find_package(Boost 1.81 CONFIG REQUIRED)
  set(INTERLUDE_BOOST_HEADERS ${Boost_INCLUDE_DIRS})
endif()
# Compiled here, so that the linker can leave out what we do not use.
file(CONFIGURE OUTPUT boost_json.cpp CONTENT "#include <boost/json/src.hpp>\n")
add_library(interlude_boost_json STATIC ${PROJECT_BINARY_DIR}/boost_json.cpp)
target_include_directories(interlude_boost_json SYSTEM PUBLIC ${INTERLUDE_BOOST_HEADERS})
find_package(Threads REQUIRED)

# interlude_library(<name> <header> <library name>...)
#
# Makes the target interlude_<name> from the first of those libraries that is installed.
function(interlude_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY NAMES ${ARGN} REQUIRED)
  add_library(interlude_${name} INTERFACE)
  target_include_directories(interlude_${name} SYSTEM INTERFACE ${${name}_INCLUDE_DIR})
  target_link_libraries(interlude_${name} INTERFACE
    ${${name}_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

interlude_library(uv uv.h libuv_a.a libuv.a uv)
interlude_library(sodium sodium.h libsodium.a sodium)
include(Icu)

find_path(cli11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
add_library(interlude_cli11 INTERFACE)
target_include_directories(interlude_cli11 SYSTEM INTERFACE ${cli11_INCLUDE_DIR})

find_path(toml_INCLUDE_DIR toml++/toml.h REQUIRED)
add_library(interlude_toml INTERFACE)
target_include_directories(interlude_toml SYSTEM INTERFACE ${toml_INCLUDE_DIR})

add_library(interlude_optional_libraries INTERFACE)
if(WIN32)
  # Windows has none of these, so they are part of the program.
  interlude_library(curl curl/curl.h libcurl.a)
  interlude_library(psl libpsl.h libpsl.a)
  interlude_library(z zlib.h libz.a)
  target_link_libraries(interlude_optional_libraries INTERFACE
    interlude_curl interlude_psl interlude_z bcrypt crypt32 ws2_32)
  target_link_libraries(interlude_uv INTERFACE iphlpapi psapi userenv ws2_32)
  add_compile_definitions(INTERLUDE_LINKS_OPTIONAL_LIBRARIES
    CURL_STATICLIB PSL_STATIC SODIUM_STATIC U_STATIC_IMPLEMENTATION)
  return()
endif()

# These are loaded on first use, so only their headers are needed.
find_path(curl_INCLUDE_DIR curl/curl.h REQUIRED)
find_path(psl_INCLUDE_DIR libpsl.h REQUIRED)
if(NOT APPLE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libsecret REQUIRED libsecret-1)
endif()
target_include_directories(interlude_optional_libraries SYSTEM INTERFACE
  ${curl_INCLUDE_DIR} ${psl_INCLUDE_DIR} ${libsecret_INCLUDE_DIRS})
