#include "stdlib/builtins.hpp"

#include <fmt/format.h>

#include "interpreter/check/program.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "tests/unit/catch.hpp"

namespace hag::stdlib {

// With HAG_REGENERATE=1 this writes the page's table.
TEST_CASE("the reference lists the table of built-in functions") {
  const char* path = "docs/reference/functions.md";
  const std::string page = read_file(path).value_or("");
  std::string table = "| function | gives or does |\n";
  const size_t begin = page.find(table);
  REQUIRE(begin != std::string::npos);
  const size_t size = page.find("\n\n", begin) + 1 - begin;
  table += "| --- | --- |\n";
  for (const stdlib::Builtin& builtin : library().functions)
    table += fmt::format("| `{}` | {} |\n", signature(builtin), builtin.summary);
  if (environment_variable("HAG_REGENERATE").empty()) {
    CHECK(page.substr(begin, size) == table);
  } else {
    CHECK(write_file(path, std::string(page).replace(begin, size, table)));
  }
}

TEST_CASE("each standard module passes the checker") {
  for (const auto& [name, text] : library().modules) {
    INFO(name);
    CHECK(interpreter::load_program(name, std::string(text), library()));
  }
}

}  // namespace hag::stdlib
