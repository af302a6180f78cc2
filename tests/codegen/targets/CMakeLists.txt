# Scripts as C++, which the build compiles as tests/codegen does its recordings.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT hostile.hag
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hostile.py hostile.hag
                   DEPENDS hostile.py ../texts.py VERBATIM)
converted_program(hostile ${CMAKE_CURRENT_BINARY_DIR}/hostile.hag)
converted_program(tour ${CMAKE_CURRENT_SOURCE_DIR}/tour/tour.hag)
converted_program(model ${CMAKE_CURRENT_SOURCE_DIR}/model.hag)
converted_program(builtins ${CMAKE_CURRENT_SOURCE_DIR}/builtins.hag)
converted_program(secrets ${CMAKE_CURRENT_SOURCE_DIR}/secrets.hag)
converted_program(lists ${CMAKE_CURRENT_SOURCE_DIR}/tour/lists.hag)
