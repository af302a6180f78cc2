# Scripts as C++, which the build compiles as tests/codegen does its recordings.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT hostile.hag
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hostile.py hostile.hag
                   DEPENDS hostile.py ../texts.py VERBATIM)

# They make one program, which compiles and links faster than many. Its argument names the one to run.
file(STRINGS scripts.txt scripts REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts.txt)
list(TRANSFORM scripts PREPEND ${PROJECT_SOURCE_DIR}/)
foreach(script IN LISTS scripts ITEMS ${CMAKE_CURRENT_BINARY_DIR}/hostile.hag)
  get_filename_component(folder ${script} DIRECTORY)
  get_filename_component(folder ${folder} NAME)
  get_filename_component(stem ${script} NAME_WE)
  string(MAKE_C_IDENTIFIER ${folder}_${stem} name)
  add_custom_command(OUTPUT ${name}.inc COMMAND hag gen ${script} --quiet --to cpp -o ${name}.inc
                     DEPENDS hag hag_main ${script} VERBATIM)
  list(APPEND converted ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  string(APPEND PROGRAMS "namespace ${name} {\n#include \"${name}.inc\"\n}\n")
  string(APPEND CHOICES "  if (name == \"${folder}/${stem}\") return ${name}::main();\n")
endforeach()
configure_file(scripts.cpp.in scripts.cpp @ONLY)
add_executable(converted_scripts ${CMAKE_CURRENT_BINARY_DIR}/scripts.cpp ${converted})
target_link_libraries(converted_scripts PRIVATE hag::runtime)
target_compile_options(converted_scripts PRIVATE -O0 -Wall -Wpedantic -Werror)
