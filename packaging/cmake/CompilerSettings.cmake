if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Small code starts sooner. Only what touches every byte of a message, or every call, gains from -O2.
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Parsing Boost's and the standard headers is most of a compile, so sources share it in batches.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Sources in a batch; 0 for a whole target")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options($<$<CONFIG:Release>:-ffunction-sections> $<$<CONFIG:Release>:-fdata-sections>
                    $<$<CONFIG:Release>:-fstack-protector-strong>)

# For the sources that every call runs through. Each then compiles alone, so other builds skip this.
# It saves 5% of a small call for 0.2 MB, which GCC 14 and its libraries do not leave under 6 MB.
function(interlude_optimise_for_speed)
  if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -O2)
  endif()
endfunction()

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
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -DINTERLUDE_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()

# lld can fold the instances of a template that have the same code, and pack relocations. Not every
# C library loads the result, so it is tried first.
find_program(INTERLUDE_LLD ld.lld HINTS /usr/lib/llvm-19/bin)
if(INTERLUDE_LLD AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  include(CheckSourceRuns)
  cmake_path(GET INTERLUDE_LLD PARENT_PATH lld_folder)
  set(packing -B${lld_folder} -fuse-ld=lld LINKER:--icf=all,-O2)
  # A toolchain file builds for other machines, and glibc before 2.36 cannot load these.
  if(NOT CMAKE_TOOLCHAIN_FILE)
    list(APPEND packing LINKER:-z,pack-relative-relocs)
  endif()
  set(CMAKE_REQUIRED_LINK_OPTIONS ${packing})
  check_source_runs(CXX "int main() {}" INTERLUDE_CAN_PACK)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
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
    if(INTERLUDE_CAN_PACK)
      target_link_options(${target} PRIVATE ${packing})
    endif()
  endif()
endfunction()
