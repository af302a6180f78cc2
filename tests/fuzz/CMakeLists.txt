option(HAG_LIBFUZZER "Link hag_fuzz with libFuzzer; otherwise it only replays inputs" OFF)

add_executable(hag_fuzz)
hag_sources(hag_fuzz)
target_link_libraries(hag_fuzz PRIVATE hag_api)
set_target_properties(hag_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(HAG_LIBFUZZER)
  target_link_options(hag_fuzz PRIVATE -fsanitize=fuzzer)
  set_source_files_properties(replay.cpp PROPERTIES HEADER_FILE_ONLY ON)
  # Most of the time goes to the two parsers. The rest is not worth the wait for an optimiser.
  target_compile_options(hag_grammar PRIVATE -O1)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/runtime/core/json.cpp TARGET_DIRECTORY hag_runtime
                              PROPERTIES COMPILE_OPTIONS -O1)
else()
  set_source_files_properties(mutator.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
