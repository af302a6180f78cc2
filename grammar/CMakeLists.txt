add_library(hag_grammar STATIC)
hag_sources(hag_grammar)
target_link_libraries(hag_grammar PRIVATE $<BUILD_INTERFACE:taocpp::pegtl> fmt::fmt PkgConfig::utf8proc)
