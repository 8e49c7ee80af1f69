if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# -O1 compiles in half the time of -O2. Only the layers that touch every byte of a message gain from
# more, and plugin/CMakeLists.txt gives it to them.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Parsing Boost's and the standard headers is most of a compile, so sources share it in batches.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 6 CACHE STRING "Sources in a batch; 0 for a whole target")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options($<$<CONFIG:Release>:-ffunction-sections> $<$<CONFIG:Release>:-fdata-sections>
                    $<$<CONFIG:Release>:-fstack-protector-strong>)

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN)
  # A batch has more sections than the usual format of object files can number.
  add_compile_options(-Wa,-mbig-obj)
  # The stack is as deep as on Linux, for which the limits on nesting were chosen.
  add_link_options(-static -fstack-protector-strong LINKER:--stack,8388608)
endif()

option(INTERLUDE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(INTERLUDE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# Makes a program small, and able to start where only the C library is installed.
function(interlude_link_for_shipping target)
  if(APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(WIN32)
    target_link_options(${target} PRIVATE LINKER:--gc-sections $<$<CONFIG:Release>:-s>)
  elseif(NOT INTERLUDE_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-stdlib=")
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
      LINKER:--gc-sections,--as-needed,-z,relro,-z,now $<$<CONFIG:Release>:-s>)
  endif()
endfunction()
