add_executable(hag_probe)
hag_sources(hag_probe)
target_link_libraries(hag_probe PRIVATE hag_runtime)
set_target_properties(hag_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
