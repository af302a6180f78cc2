// The version that a recording is saved in.
#include <hag/codegen.hpp>
#include <hag/json.hpp>

#include "tests/unit/catch.hpp"

namespace hag {
namespace {

Value saved_again(const std::string& step) {
  const auto recording =
      codegen::read(R"({"format": "hag recording", "version": 2, "steps": [)" + step + "]}");
  REQUIRE(recording);
  return *parse_value(codegen::to_json(*recording));
}

TEST_CASE("recording file: only a form that version 1 lacks makes it version 2") {
  CHECK(saved_again(R"({"verb": "click", "operands": [{"locator": "css", "text": "a"}]})")["version"] ==
        Value(1));
  for (
      const std::string step : {
          R"({"verb": "click", "operands": [{"locator": "css", "text": "a"}], "optional": true})",
          R"({"verb": "click", "operands": [{"locator": "nth", "index": 1, "parts": [{"locator": "column", "text": "a"}]}]})",
          R"({"verb": "click", "operands": [{"locator": "not being", "role": "level 2", "parts": [{"locator": "title", "text": "a"}]}]})",
          R"({"verb": "expect", "operands": [{"read": "in viewport", "of": {"locator": "css", "text": "a"}}]})",
          R"({"try": [{"let": "a", "value": [{"operator": "map", "operands": [[], 1]}]}]})",
      }) {
    const Value saved = saved_again(step);
    CHECK(saved["version"] == Value(2));
    CHECK(saved["steps"].as_list().at(0) == *parse_value(step));
  }
}

}  // namespace
}  // namespace hag
