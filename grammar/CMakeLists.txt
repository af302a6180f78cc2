add_library(hag_grammar STATIC)
hag_sources(hag_grammar)
target_link_libraries(hag_grammar PRIVATE taocpp::pegtl PkgConfig::utf8proc)
