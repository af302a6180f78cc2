add_library(hag_runtime STATIC)
add_library(hag::runtime ALIAS hag_runtime)
hag_sources(hag_runtime)
target_include_directories(hag_runtime PUBLIC include PRIVATE ${VALIJSON_INCLUDE_DIR})
target_link_libraries(hag_runtime
  PUBLIC tl::expected
  PRIVATE Boost::url OpenSSL::SSL PkgConfig::re2 PkgConfig::utf8proc)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS page/*.ts)
set(page_bundle ${CMAKE_CURRENT_BINARY_DIR}/page.js)
add_custom_command(
  OUTPUT ${page_bundle}
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/page/main.ts --bundle --minify --format=iife --target=chrome110
          --log-level=warning --outfile=${page_bundle}
  DEPENDS ${page_sources}
  COMMENT "Bundling the page script" VERBATIM)
hag_embed(hag_runtime page_script ${page_bundle})
