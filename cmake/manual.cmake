# The man page and the shells' completions, which the built program writes from its own tables.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

set(manual ${PROJECT_BINARY_DIR}/manual)
add_custom_command(
  OUTPUT ${manual}/hag.1 ${manual}/hag ${manual}/_hag ${manual}/hag.fish
  COMMAND hag_main --write-manual ${manual}
  DEPENDS hag_main
  COMMENT "Writing the man page and the completions" VERBATIM)
add_custom_target(hag_manual DEPENDS ${manual}/hag.1)
add_dependencies(hag hag_manual)

install(FILES ${manual}/hag.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${manual}/hag DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES ${manual}/hag.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d COMPONENT program)

# Under /usr, Debian's zsh looks in a folder of another name. The prefix is known only when installing.
install(CODE [[
  set(zsh_functions site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES "/usr/?$" AND EXISTS /etc/debian_version)
    set(zsh_functions vendor-completions)
  endif()
]] COMPONENT program)
install(FILES ${manual}/_hag DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${zsh_functions}" COMPONENT program)
