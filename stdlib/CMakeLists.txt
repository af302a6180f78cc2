add_library(hag_stdlib STATIC)
hag_sources(hag_stdlib)
target_link_libraries(hag_stdlib PUBLIC hag_interpreter PRIVATE PkgConfig::re2 PkgConfig::utf8proc ${CSV_LIBRARY})

hag_embed(hag_stdlib std_forms ${CMAKE_CURRENT_SOURCE_DIR}/std/forms.hag)
