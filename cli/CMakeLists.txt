add_executable(hag_main)
hag_sources(hag_main)
hag_embed(hag_main live_view ${CMAKE_CURRENT_SOURCE_DIR}/shell/live_view.html)
hag_embed(hag_main supervise ${CMAKE_CURRENT_SOURCE_DIR}/suite/supervise.sh)
hag_embed(hag_main map_style ${CMAKE_CURRENT_SOURCE_DIR}/map/page.css)
target_link_libraries(hag_main PRIVATE hag_stdlib hag_interpreter hag_codegen hag_grammar hag_runtime CLI11::CLI11
                      ${EDIT_LIBRARY})
set_target_properties(hag_main PROPERTIES OUTPUT_NAME hag-main RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
hag_embed(hag_main first_test ${CMAKE_CURRENT_SOURCE_DIR}/init/example.hag)
hag_embed(hag_main first_page ${CMAKE_CURRENT_SOURCE_DIR}/init/example.html)
hag_embed(hag_main first_settings ${CMAKE_CURRENT_SOURCE_DIR}/init/settings.json)
foreach(form IN ITEMS man bash zsh fish)
  hag_embed(hag_main ${form}_template ${CMAKE_CURRENT_SOURCE_DIR}/manual/hag.${form})
endforeach()
# CLI11 is slow to compile and runs once.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# The server's routes need no socket and no process, so the fuzzer can link them alone.
set(api_sources "/serve/(api|doc_page|examination|job|job_store|openapi|order|problem)\\.cpp$")
add_library(hag_api STATIC)
hag_sources(hag_api)
hag_filter_sources(hag_api INCLUDE ${api_sources})
hag_filter_sources(hag_main EXCLUDE ${api_sources})
hag_embed(hag_api openapi ${CMAKE_CURRENT_SOURCE_DIR}/serve/openapi.json)
hag_embed(hag_api doc_style ${CMAKE_CURRENT_SOURCE_DIR}/serve/doc.css)
target_link_libraries(hag_api PUBLIC hag_stdlib)
target_link_libraries(hag_main PRIVATE hag_api)

# That is a program of its own.
set_source_files_properties(front/main.cpp PROPERTIES HEADER_FILE_ONLY ON)
add_subdirectory(front)
