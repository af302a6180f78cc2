# Scripts as C++, which the build compiles as tests/codegen does its recordings.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_custom_command(OUTPUT hostile.hag
                   COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/hostile.py hostile.hag
                   DEPENDS hostile.py ../texts.py VERBATIM)

# The scripts make one program, which compiles and links faster than many. Its argument names the one to run.
function(add_converted_program target)
  foreach(script IN LISTS ARGN)
    get_filename_component(folder ${script} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    get_filename_component(stem ${script} NAME_WE)
    string(MAKE_C_IDENTIFIER ${folder}_${stem} name)
    file(GLOB lock ${script}.lock)
    add_custom_command(OUTPUT ${name}.inc COMMAND hag gen ${script} --quiet --to cpp -o ${name}.inc
                       DEPENDS hag hag_main ${script} ${lock} VERBATIM)
    list(APPEND converted ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
    string(APPEND PROGRAMS "namespace ${name} {\n#include \"${name}.inc\"\n}\n")
    string(APPEND CHOICES "  if (name == \"${folder}/${stem}\") return ${name}::main();\n")
  endforeach()
  configure_file(scripts.cpp.in ${target}.cpp @ONLY)
  add_executable(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp ${converted})
  target_link_libraries(${target} PRIVATE hag::runtime)
  target_compile_options(${target} PRIVATE -O0 -Wall -Wpedantic -Werror)
endfunction()

file(STRINGS scripts.txt scripts REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts.txt)
list(TRANSFORM scripts PREPEND ${PROJECT_SOURCE_DIR}/)
add_converted_program(converted_scripts ${scripts} ${CMAKE_CURRENT_BINARY_DIR}/hostile.hag)

# tests/workflows/converted.py puts a benchmark's scripts and locks here.
file(GLOB workflows CONFIGURE_DEPENDS ${PROJECT_BINARY_DIR}/converted/workflows/*.hag)
if(workflows)
  add_converted_program(converted_workflows ${workflows})
  set_target_properties(converted_workflows PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
