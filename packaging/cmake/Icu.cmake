# Makes the target interlude_icu. Where ICU is installed as static libraries, its 31 MB of data are
# cut down to the items that we use; anywhere else its shared libraries are linked.
set(icu_items confusables.cfu nfkc.nrm nfkc_cf.nrm uts46.nrm)

find_package(ICU REQUIRED COMPONENTS uc)
find_library(ICU_STATIC_I18N libicui18n.a)
find_library(ICU_STATIC_UC libicuuc.a)
find_library(ICU_STATIC_DATA libicudata.a)
find_program(ICU_ICUPKG icupkg HINTS ${ICU_INCLUDE_DIR}/../sbin /usr/sbin)
find_program(ICU_GENCCODE genccode HINTS ${ICU_INCLUDE_DIR}/../sbin /usr/sbin)
find_program(ICU_OBJCOPY objcopy)

add_library(interlude_icu INTERFACE)
# The data is taken out of an ELF object, which macOS does not have.
if(APPLE OR NOT (ICU_STATIC_I18N AND ICU_STATIC_UC AND ICU_STATIC_DATA AND ICU_ICUPKG
                 AND ICU_GENCCODE AND ICU_OBJCOPY))
  find_package(ICU REQUIRED COMPONENTS uc i18n data)
  message(STATUS "Static ICU was not found, so the binary will need ICU's shared libraries")
  target_link_libraries(interlude_icu INTERFACE ICU::i18n ICU::uc ICU::data)
  return()
endif()

string(REGEX MATCH "^[0-9]+" icu_major ${ICU_VERSION})
set(icu_folder ${PROJECT_BINARY_DIR}/icu)
set(icu_package icudt${icu_major}l)
list(JOIN icu_items "\n" icu_item_lines)
file(CONFIGURE OUTPUT ${icu_folder}/items.txt CONTENT "${icu_item_lines}\n")

# The whole package exists only as the one object in libicudata.a.
add_custom_command(
  OUTPUT ${icu_folder}/icudt${icu_major}_dat.c
  DEPENDS ${ICU_STATIC_DATA} ${icu_folder}/items.txt
  WORKING_DIRECTORY ${icu_folder}
  COMMAND ${CMAKE_COMMAND} -E make_directory whole
  COMMAND ${CMAKE_AR} x ${ICU_STATIC_DATA}
  COMMAND ${ICU_OBJCOPY} -O binary -j .rodata ${icu_package}_dat.o whole/${icu_package}.dat
  COMMAND ${ICU_ICUPKG} -x items.txt -d . whole/${icu_package}.dat
  COMMAND ${ICU_ICUPKG} -a items.txt -s . new ${icu_package}.dat
  # genccode names the symbol after the file, and ICU looks for one without the byte order.
  COMMAND ${CMAKE_COMMAND} -E rename ${icu_package}.dat icudt${icu_major}.dat
  COMMAND ${ICU_GENCCODE} --quiet icudt${icu_major}.dat
  COMMAND ${CMAKE_COMMAND} -E rm -r whole ${icu_package}_dat.o
  COMMENT "Cutting down ICU's data"
  VERBATIM)
add_library(interlude_icu_data STATIC ${icu_folder}/icudt${icu_major}_dat.c)
target_include_directories(interlude_icu_data SYSTEM PRIVATE ${ICU_INCLUDE_DIRS})

# An imported target, so that the data is linked after the code that asks for it.
add_library(interlude_icu_common STATIC IMPORTED)
set_target_properties(interlude_icu_common PROPERTIES IMPORTED_LOCATION ${ICU_STATIC_UC})
target_link_libraries(interlude_icu_common INTERFACE interlude_icu_data ${CMAKE_DL_LIBS})

target_include_directories(interlude_icu SYSTEM INTERFACE ${ICU_INCLUDE_DIRS})
target_link_libraries(interlude_icu INTERFACE ${ICU_STATIC_I18N} interlude_icu_common)
