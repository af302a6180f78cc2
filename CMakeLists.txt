cmake_minimum_required(VERSION 3.25)
project(hag VERSION 0.1.0 DESCRIPTION "Browser workflows that pay a model once" LANGUAGES CXX)

option(HAG_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HAG_INSTALL "Install the program and the library" ${PROJECT_IS_TOP_LEVEL})
option(HAG_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(grammar)
add_subdirectory(runtime)
add_subdirectory(stdlib)
add_subdirectory(codegen)
add_subdirectory(interpreter)

# A project that takes hag in for its library builds the program only if it asks for it.
set(when_asked "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT HAG_INSTALL)
  set(when_asked EXCLUDE_FROM_ALL)
endif()
add_subdirectory(cli ${when_asked})

if(HAG_INSTALL)
  include(cmake/install.cmake)
  include(cmake/package.cmake)
endif()

if(HAG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
