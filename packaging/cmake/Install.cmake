include(GNUInstallDirs)

install(TARGETS interlude)
install(FILES LICENSE TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

# Under /usr or /usr/local, `:packadd interlude.nvim` finds it.
install(DIRECTORY host-adapters/neovim/doc host-adapters/neovim/lua host-adapters/neovim/plugin
  DESTINATION ${CMAKE_INSTALL_DATADIR}/nvim/site/pack/interlude/opt/interlude.nvim)

# The program writes these itself, from the definition of its command line.
if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    \"${PROJECT_SOURCE_DIR}/packaging/manuals\" \"$<TARGET_FILE:interlude>\" \"${PROJECT_BINARY_DIR}/share\")")
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ TYPE DATA)
endif()
