# Programs that users may have: two written by hand, and one as `hag gen` once wrote it.
configure_file(cpp/generated.cpp.in generated.cpp COPYONLY)
add_executable(compat_generated ${CMAKE_CURRENT_BINARY_DIR}/generated.cpp)
add_executable(compat_program cpp/program.cpp)
add_executable(compat_builtins cpp/builtins.cpp)
foreach(target IN ITEMS compat_generated compat_program compat_builtins)
  target_link_libraries(${target} PRIVATE hag::runtime hag::codegen)
  target_compile_options(${target} PRIVATE -O0 -Wall -Wpedantic -Werror)
endforeach()
