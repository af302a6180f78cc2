add_library(hag_interpreter STATIC)
hag_sources(hag_interpreter)
target_link_libraries(hag_interpreter PUBLIC hag_codegen hag_grammar hag_runtime PRIVATE PkgConfig::re2)
