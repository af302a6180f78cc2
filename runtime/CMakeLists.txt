add_library(hag_runtime STATIC)
hag_sources(hag_runtime)
hag_optimise(hag_runtime runtime/core -O2)
target_include_directories(hag_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_features(hag_runtime PUBLIC cxx_std_20)
target_link_libraries(hag_runtime
  PUBLIC tl::expected
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt Threads::Threads OpenSSL::SSL PNG::PNG ZLIB::ZLIB
          PkgConfig::re2 PkgConfig::utf8proc)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS injected/*.ts)
set(bundling --bundle --minify --target=chrome110 --log-level=warning)
function(hag_bundle name entry)
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/${name}.js)
  add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/injected/${entry} ${bundling} --format=iife --outfile=${bundle}
    DEPENDS ${page_sources}
    COMMENT "Bundling injected/${entry}" VERBATIM)
  hag_embed(hag_runtime ${name} ${bundle})
endfunction()
hag_bundle(page_clock clock/main.ts)
hag_bundle(page_hooks hooks.ts)
hag_bundle(page_init_scripts init-scripts.ts)
hag_bundle(page_no_layout no-layout.ts)
hag_bundle(page_plain plain.ts)
hag_bundle(page_preload preload.ts)
hag_bundle(page_tracker tracker.ts)
hag_bundle(page_recorder record/main.ts)
hag_bundle(page_travel travel/main.ts)

# The page script and its extension share modules that have state. esbuild splits those off, but only as an ES module,
# which cannot be evaluated in a page. So the script takes them in, and gives them to the extension through `require`.
set(split ${CMAKE_CURRENT_BINARY_DIR}/split)
file(CONFIGURE OUTPUT ${split}/joined.js CONTENT
     [[import * as shared from "./shared.js"; import "./main.js"; globalThis.require = () => shared;]])
add_custom_command(
  OUTPUT page_script.js page_extension.js
  COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/injected/main.ts ${CMAKE_CURRENT_SOURCE_DIR}/injected/extension.ts
          ${bundling} --format=esm --splitting --chunk-names=shared --outdir=${split}
  COMMAND ${ESBUILD} ${split}/joined.js ${bundling} --format=iife --outfile=page_script.js
  COMMAND ${ESBUILD} ${split}/extension.js ${bundling} --format=iife --external:*/shared.js --outfile=page_extension.js
  DEPENDS ${page_sources}
  COMMENT "Bundling injected/main.ts and its extension" VERBATIM)
hag_embed(hag_runtime page_script ${CMAKE_CURRENT_BINARY_DIR}/page_script.js)
hag_embed(hag_runtime page_extension ${CMAKE_CURRENT_BINARY_DIR}/page_extension.js)
