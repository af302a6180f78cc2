find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)

add_executable(hag_unit_tests)
hag_sources(hag_unit_tests)
target_link_libraries(hag_unit_tests PRIVATE hag_interpreter Catch2::Catch2 rapidcheck)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O0)

add_test(NAME unit COMMAND hag_unit_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(unit PROPERTIES LABELS unit ENVIRONMENT RC_PARAMS=seed=1)
