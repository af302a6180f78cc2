# The build converts recordings to C++ and compiles them as a user would, with the public headers alone.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

function(converted_program name recording)
  add_custom_command(OUTPUT ${name}.cpp COMMAND hag gen ${recording} -o ${name}.cpp
                     DEPENDS hag hag_main ${recording} VERBATIM)
  add_executable(converted_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(converted_${name} PRIVATE hag::runtime)
  target_compile_options(converted_${name} PRIVATE -O0 -Wall -Wpedantic -Werror)
endfunction()

add_custom_command(OUTPUT texts.json
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/texts.py texts.json
                   DEPENDS texts.py VERBATIM)
converted_program(texts ${CMAKE_CURRENT_BINARY_DIR}/texts.json)
converted_program(checkout ${CMAKE_CURRENT_SOURCE_DIR}/recordings/hyperagent-checkout.json)
