add_library(hag_stdlib STATIC)
hag_sources(hag_stdlib)
hag_optimise(hag_stdlib stdlib/values -O2)
hag_optimise(hag_stdlib stdlib/functions -O2)
target_link_libraries(hag_stdlib PUBLIC hag_grammar hag_runtime PRIVATE PkgConfig::re2 PkgConfig::utf8proc ${CSV_LIBRARY}
                      ${CCTZ_LIBRARY} OpenSSL::Crypto)

foreach(name IN ITEMS consent forms paging tables)
  hag_embed(hag_stdlib std_${name} ${CMAKE_CURRENT_SOURCE_DIR}/std/${name}.hag)
endforeach()
