# The examples, compiled as a user would: with the public headers alone. One unit reads those just once.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/cpp/*.cpp)
add_executable(hag_examples ${examples})
target_link_libraries(hag_examples PRIVATE hag::runtime hag::codegen)
target_compile_options(hag_examples PRIVATE -O0 -Wall -Wpedantic -Werror)
set_target_properties(hag_examples PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
