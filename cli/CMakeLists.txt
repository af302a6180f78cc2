add_executable(hag)
hag_sources(hag)
target_link_libraries(hag PRIVATE hag_stdlib hag_interpreter hag_codegen hag_grammar hag_runtime CLI11::CLI11)
set_target_properties(hag PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
