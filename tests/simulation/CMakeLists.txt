# Unlike other tests this is optimised as the build is, since its speed is how many seeds it plays.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|simulation_test)\\.cpp$")
add_library(simulation OBJECT ${sources})
target_include_directories(simulation PRIVATE ..)
target_link_libraries(simulation PUBLIC interlude_editor interlude_gateway interlude_terminal)

add_executable(simulate main.cpp)
target_link_libraries(simulate PRIVATE simulation)

add_executable(simulation_tests simulation_test.cpp)
target_link_libraries(simulation_tests PRIVATE simulation GTest::gtest_main)
add_test(NAME simulation_tests COMMAND simulation_tests --gtest_brief=1)
