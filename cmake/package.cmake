# What every package holds beside the program, and the Debian package. tools/package makes the others.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT program)
install(FILES README.md action.yml DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program PATTERN hag-results EXCLUDE)
# These libraries are all headers, so their code is in the program however it is linked.
foreach(library IN ITEMS libboost1.81-dev libcli11-dev libexpected-dev libvalijson-dev nlohmann-json3-dev tao-pegtl-dev)
  install(FILES /usr/share/doc/${library}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${library}
          COMPONENT program OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program)
set(CPACK_PACKAGE_CONTACT "The hag maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME hag)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What hag needs besides the libraries that it links. Chromium draws no text without a font.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "chromium-headless-shell | chromium, fonts-dejavu-core, ca-certificates, tzdata")
# Without user namespaces, Chromium needs its sandbox helper. `hag record` and --headed need a browser that has a window.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "chromium-sandbox, chromium")
set(CPACK_PACKAGE_DESCRIPTION "hag runs scripts that mix exact steps with steps in plain language, over Chromium's
DevTools Protocol. What a model did is kept as code, which replays with no model.
It also turns other tools' recordings into scripts.")
include(CPack)
