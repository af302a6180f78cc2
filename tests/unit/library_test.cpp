#include "stdlib/library.hpp"

#include <fmt/format.h>

#include "interpreter/program.hpp"
#include "runtime/core/files.hpp"
#include "tests/unit/catch.hpp"

namespace hag::stdlib {

TEST_CASE("the reference has the table's row for each built-in function") {
  const Result<std::string> page = read_file("docs/functions.md");
  REQUIRE(page);
  for (const interpreter::Builtin& builtin : library().functions) {
    const std::string row = fmt::format("| `{}` | {} |", signature(builtin), builtin.summary);
    INFO(row);
    CHECK(page->find(row) != std::string::npos);
  }
}

TEST_CASE("each standard module passes the checker") {
  for (const auto& [name, text] : library().modules) {
    INFO(name);
    CHECK(interpreter::load_program(name, std::string(text), library()));
  }
}

}  // namespace hag::stdlib
