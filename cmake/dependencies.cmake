# Everything comes from the system's packages; `./dev` knows their Debian names.
find_package(Threads REQUIRED)
find_package(pegtl 3.2 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_library(EDIT_LIBRARY edit REQUIRED)
find_package(pugixml REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(ZLIB REQUIRED)

find_program(ESBUILD esbuild REQUIRED)

# re2.pc asks for -std=c++11, which would override the project's standard.
set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_COMPILE_OPTIONS "")
