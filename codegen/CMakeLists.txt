add_library(hag_codegen STATIC)
hag_sources(hag_codegen)
target_link_libraries(hag_codegen PUBLIC hag_grammar hag_runtime PRIVATE PkgConfig::re2)
hag_embed(hag_codegen cpp_program ${CMAKE_CURRENT_SOURCE_DIR}/program.cpp.in)
