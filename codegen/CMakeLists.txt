add_library(hag_codegen STATIC)
hag_sources(hag_codegen)
target_link_libraries(hag_codegen PUBLIC hag_stdlib PRIVATE $<BUILD_INTERFACE:taocpp::pegtl> PkgConfig::re2)
hag_embed(hag_codegen cpp_helpers ${CMAKE_CURRENT_SOURCE_DIR}/emit/cpp/helpers.cpp.in)
foreach(part page parallel values numbers files times network)
  hag_embed(hag_codegen playwright_${part} ${CMAKE_CURRENT_SOURCE_DIR}/emit/playwright/helpers/${part}.ts.in)
endforeach()

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/injected/*.ts)
function(embed_selector_engine name entry)
  add_custom_command(
    OUTPUT ${name}.js
    COMMAND ${ESBUILD} ${PROJECT_SOURCE_DIR}/runtime/injected/${entry} --bundle --minify --format=iife
            --global-name=engine --target=chrome110 --log-level=warning --outfile=${name}.js
    DEPENDS ${page_sources}
    COMMENT "Bundling injected/${entry}" VERBATIM)
  hag_embed(hag_codegen ${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.js)
endfunction()
embed_selector_engine(playwright_engine playwright.ts)
embed_selector_engine(playwright_checks playwright-checks.ts)
embed_selector_engine(playwright_recorded heal/playwright.ts)
hag_embed(hag_codegen playwright_pager ${PROJECT_SOURCE_DIR}/runtime/injected/author/pager.ts)
