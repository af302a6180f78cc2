add_executable(hag)
hag_sources(hag)
hag_embed(hag supervise ${CMAKE_CURRENT_SOURCE_DIR}/suite/supervise.sh)
target_link_libraries(hag PRIVATE hag_stdlib hag_interpreter hag_codegen hag_grammar hag_runtime CLI11::CLI11)
set_target_properties(hag PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 is slow to compile and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
