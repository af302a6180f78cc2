add_subdirectory(codegen)
add_subdirectory(compat)
add_subdirectory(fuzz)
add_subdirectory(library)
add_subdirectory(probe)
add_subdirectory(targets)
add_subdirectory(unit)

# Each tests/AREA/test_NAME.py is one test, named AREA.NAME, that drives the built program.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.py$" "\\1;\\2" parts ${script})
  list(GET parts 0 area)
  list(JOIN parts . name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${area} TIMEOUT 900 ENVIRONMENT HAG=$<TARGET_FILE:hag>)
endforeach()
