add_library(hag_runtime STATIC)
hag_sources(hag_runtime)
target_include_directories(hag_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_features(hag_runtime PUBLIC cxx_std_20)
target_link_libraries(hag_runtime
  PUBLIC tl::expected
  PRIVATE $<BUILD_INTERFACE:Boost::headers> fmt::fmt Threads::Threads OpenSSL::SSL PkgConfig::re2 PkgConfig::utf8proc)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS injected/*.ts)
function(hag_bundle name entry)
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/${name}.js)
  add_custom_command(
    OUTPUT ${bundle}
    COMMAND ${ESBUILD} ${CMAKE_CURRENT_SOURCE_DIR}/injected/${entry} --bundle --minify --format=iife --target=chrome110
            --log-level=warning --outfile=${bundle}
    DEPENDS ${page_sources}
    COMMENT "Bundling injected/${entry}" VERBATIM)
  hag_embed(hag_runtime ${name} ${bundle})
endfunction()
hag_bundle(page_hooks hooks.ts)
hag_bundle(page_no_layout no-layout.ts)
hag_bundle(page_plain plain.ts)
hag_bundle(page_preload preload.ts)
hag_bundle(page_script main.ts)
hag_bundle(page_tracker tracker.ts)
hag_bundle(page_recorder record/main.ts)
