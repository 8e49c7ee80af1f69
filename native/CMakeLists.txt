file(GLOB program_sources CONFIGURE_DEPENDS cli/*.cpp)
file(GLOB_RECURSE port_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM port_sources ${program_sources})

# posix/ and windows/ each implement the headers of platform/.
if(WIN32)
  list(FILTER port_sources EXCLUDE REGEX "/native/posix/")
  set(system_libraries userenv)
elseif(APPLE)
  list(FILTER port_sources EXCLUDE REGEX "/native/windows/|/(notification_daemon|secret_service).cpp")
  set(system_libraries "-framework Security" "-framework CoreFoundation")
else()
  list(FILTER port_sources EXCLUDE REGEX "/native/(windows|posix/macos)/")
endif()

add_library(interlude_native STATIC ${port_sources})
target_include_directories(interlude_native PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(interlude_native
  PUBLIC interlude_interaction interlude_uv
  PRIVATE interlude_optional_libraries ${system_libraries})
set_target_properties(interlude_native PROPERTIES UNITY_BUILD_BATCH_SIZE 10)

# Each of these takes seconds to parse a large header-only library, which no batch should share.
set_source_files_properties(cli/command_line.cpp http/page_reader.cpp posix/process/launch.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(posix/process/launch.cpp PROPERTIES
  COMPILE_DEFINITIONS "BOOST_PROCESS_V2_SEPARATE_COMPILATION;BOOST_PROCESS_USE_STD_FS")

interlude_optimise_for_speed(loop/loop.cpp loop/pipe_stream.cpp)

add_executable(interlude ${program_sources})
target_link_libraries(interlude PRIVATE
  interlude_cli11 interlude_native interlude_demo interlude_editor interlude_gateway
  interlude_multiplexer interlude_terminal)
set_target_properties(interlude PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
interlude_link_for_shipping(interlude)
