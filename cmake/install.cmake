# Installs the program, and the library with what find_package(hag) needs.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS hag hag_main COMPONENT program)
include(${CMAKE_CURRENT_LIST_DIR}/manual.cmake)

foreach(part IN ITEMS runtime codegen)
  set_target_properties(hag_public_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
foreach(part IN ITEMS grammar runtime stdlib codegen interpreter public_runtime public_codegen)
  install(TARGETS hag_${part} EXPORT hag-targets ARCHIVE COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()
install(DIRECTORY runtime/include/hag TYPE INCLUDE COMPONENT library)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hag)
write_basic_package_version_file(hag-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT hag-targets NAMESPACE hag:: DESTINATION ${package_folder} COMPONENT library)
install(FILES cmake/hag-config.cmake ${PROJECT_BINARY_DIR}/hag-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)
