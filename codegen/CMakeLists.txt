add_library(hag_codegen STATIC)
hag_sources(hag_codegen)
target_link_libraries(hag_codegen PUBLIC hag_stdlib PRIVATE $<BUILD_INTERFACE:taocpp::pegtl> PkgConfig::re2)
hag_embed(hag_codegen cpp_helpers ${CMAKE_CURRENT_SOURCE_DIR}/emit/cpp/helpers.cpp.in)
hag_embed(hag_codegen playwright_helpers ${CMAKE_CURRENT_SOURCE_DIR}/emit/playwright/helpers.ts.in)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/injected/*.ts)
add_custom_command(
  OUTPUT playwright_engine.js
  COMMAND ${ESBUILD} ${PROJECT_SOURCE_DIR}/runtime/injected/playwright.ts --bundle --minify --format=iife
          --global-name=engine --target=chrome110 --log-level=warning --outfile=playwright_engine.js
  DEPENDS ${page_sources}
  COMMENT "Bundling injected/playwright.ts" VERBATIM)
hag_embed(hag_codegen playwright_engine ${CMAKE_CURRENT_BINARY_DIR}/playwright_engine.js)
hag_embed(hag_codegen playwright_pager ${PROJECT_SOURCE_DIR}/runtime/injected/author/pager.ts)
