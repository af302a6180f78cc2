add_library(hag_interpreter STATIC)
hag_sources(hag_interpreter)
target_link_libraries(hag_interpreter PUBLIC hag_codegen hag_grammar hag_runtime PRIVATE PkgConfig::re2)
target_link_libraries(hag_interpreter PRIVATE pugixml::pugixml)

set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/report/viewer)
file(GLOB viewer_sources CONFIGURE_DEPENDS ${viewer}/*)
add_custom_command(
  OUTPUT viewer/main.js viewer/style.css
  COMMAND ${ESBUILD} ${viewer}/main.ts ${viewer}/style.css --bundle --minify --format=iife --target=es2022
          --log-level=warning --outdir=viewer
  DEPENDS ${viewer_sources}
  COMMENT "Bundling the HTML report" VERBATIM)
hag_embed(hag_interpreter report_page ${viewer}/page.html)
hag_embed(hag_interpreter report_script ${CMAKE_CURRENT_BINARY_DIR}/viewer/main.js)
hag_embed(hag_interpreter report_style ${CMAKE_CURRENT_BINARY_DIR}/viewer/style.css)
