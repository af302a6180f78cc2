# What find_package(hag) reads. The libraries are static, so whatever they link is found here too.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(OpenSSL 3)
find_dependency(tl-expected)
find_dependency(fmt)
find_dependency(pugixml)
find_dependency(PNG 1.6)
find_dependency(ZLIB)
find_dependency(PkgConfig)
pkg_check_modules(re2 REQUIRED QUIET IMPORTED_TARGET re2)
pkg_check_modules(utf8proc REQUIRED QUIET IMPORTED_TARGET libutf8proc)

include(${CMAKE_CURRENT_LIST_DIR}/hag-targets.cmake)
