add_library(hag_interpreter STATIC)
hag_sources(hag_interpreter)
# Within its usual limits, GCC leaves a call for each copy of a value.
hag_optimise(hag_interpreter interpreter/eval -O3 $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
target_link_libraries(hag_interpreter PUBLIC hag_codegen PRIVATE PkgConfig::re2 pugixml::pugixml OpenSSL::Crypto)

# The two targets that users link. Agent needs the evaluator, so each is all of the libraries.
foreach(part IN ITEMS runtime codegen)
  add_library(hag_public_${part} INTERFACE)
  add_library(hag::${part} ALIAS hag_public_${part})
  target_link_libraries(hag_public_${part} INTERFACE hag_interpreter)
endforeach()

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
