# What all of the project's targets have in common.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The sloppiness lets ccache work with precompiled headers; the base lets checkouts share results.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_INODECACHE=1 CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

add_library(hag_options INTERFACE)
target_include_directories(hag_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(hag_options INTERFACE HAG_VERSION="${PROJECT_VERSION}")
target_compile_options(hag_options INTERFACE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict -fpch-preprocess>
                       $<$<BOOL:${HAG_WARNINGS_AS_ERRORS}>:-Werror>)
target_link_libraries(hag_options INTERFACE fmt::fmt tl::expected nlohmann_json::nlohmann_json Threads::Threads)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/precompiled.cpp CONTENT "")
add_library(hag_precompiled OBJECT ${PROJECT_BINARY_DIR}/generated/precompiled.cpp)
target_link_libraries(hag_precompiled PRIVATE hag_options)
target_precompile_headers(hag_precompiled PRIVATE
  <algorithm> <atomic> <chrono> <condition_variable> <deque> <filesystem> <functional> <map> <memory> <mutex>
  <optional> <set> <span> <string> <thread> <unordered_map> <variant> <vector>
  <fmt/format.h> <nlohmann/json.hpp> <tl/expected.hpp>)

# Gives a target the common options, and every .cpp file in or below the calling folder.
# Unity builds join the files of one folder, so their file-local names must differ.
function(hag_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:hag_options>)
  target_precompile_headers(${target} REUSE_FROM hag_precompiled)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Compiles a folder in which scripts spend their time with these options in place of -O1. They are set on its
# unit, because a source file with options of its own would be left out of that. GCC 12 crashes on headers that
# were precompiled at another level. No unit of the program may be at -O0, since the linker could then take its
# copy of a template for all.
function(hag_optimise target folder)
  if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O1")
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
                                PROPERTIES COMPILE_OPTIONS "${ARGN}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# `mode` is INCLUDE or EXCLUDE.
function(hag_filter_sources target mode pattern)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources ${mode} REGEX ${pattern})
  set_property(TARGET ${target} PROPERTY SOURCES ${sources})
endfunction()

# Compiles a file into a target as `const std::string_view hag::embedded::<name>`, declared in
# "embedded/<name>.hpp".
function(hag_embed target name file)
  set(stem ${PROJECT_BINARY_DIR}/generated/embedded/${name})
  file(CONFIGURE OUTPUT ${stem}.hpp CONTENT "#pragma once\n#include <string_view>
namespace hag::embedded {\nextern const std::string_view ${name};\n}\n")
  add_custom_command(
    OUTPUT ${stem}.cpp
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${stem}.cpp
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${file} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${stem}.cpp)
  set_source_files_properties(${stem}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
