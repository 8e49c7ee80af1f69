# One program for each folder of unit/, linked to the layer of that name and nothing above it.
function(interlude_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  # Optimising test bodies costs more time than it saves.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB layers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(layer IN LISTS layers)
  interlude_tests(${layer}_tests unit/${layer} interlude_${layer})
endforeach()

interlude_tests(native_tests native interlude_native)
if(WIN32)
  file(GLOB platform_tests CONFIGURE_DEPENDS native/windows/*.cpp)
else()
  file(GLOB platform_tests CONFIGURE_DEPENDS native/posix/*.cpp)
endif()
target_sources(native_tests PRIVATE ${platform_tests})
interlude_tests(scenario_tests scenario interlude_editor interlude_gateway)

add_subdirectory(fuzz)
add_subdirectory(simulation)
