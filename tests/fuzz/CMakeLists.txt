option(INTERLUDE_FUZZ "Build the libFuzzer targets; tests/fuzz/run sets the flags that they need" OFF)

# For tests/e2e/link-parser.test.mjs.
add_executable(read_links read_links.cpp)
target_link_libraries(read_links PRIVATE interlude_link)

function(interlude_fuzzer name layer)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(fuzz_${name} PRIVATE interlude_${layer})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

if(INTERLUDE_FUZZ)
  interlude_fuzzer(auth_header oauth)
  interlude_fuzzer(config config)
  interlude_fuzzer(envelope rpc)
  interlude_fuzzer(form mcp)
  interlude_fuzzer(framing rpc)
  interlude_fuzzer(link link)
  interlude_fuzzer(recognisers mcp)
endif()
