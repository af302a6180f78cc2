#include "runtime/ir/flow.hpp"

#include "codegen/writers.hpp"
#include "runtime/core/json.hpp"
#include "runtime/ir/file.hpp"
#include "tests/unit/catch.hpp"

namespace {

std::string with_variables(const hag::Step& step, const std::vector<hag::ir::Known>& known) {
  return hag::codegen::hag_statements({{hag::ir::act_of(step, known)}});
}

}  // namespace

TEST_CASE("known values become variables, in locators too") {
  const auto ship = hag::role("button", "Ship 7").in(hag::css("tr.Ada").containing("Ada"));
  CHECK(with_variables({"click", {ship}}, {{"n", 7}, {"who", "Ada"}}) ==
        "click button \"Ship ${n}\" in css \"tr.Ada\" containing who\n");
  CHECK(with_variables({"click", {hag::role("link", "Ada")}}, {{"who", "Ada"}}) == "click role link who\n");
  CHECK(with_variables({"select", {hag::Value::List{"7", 7}, hag::label("N")}}, {{"n", 7}}) ==
        "select [\"${n}\", n] from label \"N\"\n");
}

TEST_CASE("only a secret is found inside a word") {
  CHECK(with_variables({"type", {"Adam, Ada King, xhunter2"}},
                       {{"short", "Ada"}, {"full", "Ada King"}, {"key", "hunter2", true}}) ==
        "type \"Adam, ${full}, x${key}\"\n");
}

TEST_CASE("a recording of an extract with a schema file opens again") {
  const hag::ir::AiStep step{
      hag::ir::AiVerb::extract, {hag::Value("the total")}, true, R"(/a "b"\\${c}.json)"};
  const std::string stored = hag::ir::dump_recording({.flow = {{step}}});
  const auto read = hag::ir::parse_recording(hag::parse_value(stored).value());
  REQUIRE(read);
  CHECK(read->flow.at(0).as<hag::ir::AiStep>()->schema_file == step.schema_file);
}

TEST_CASE("a tool call prints as a script's call, and is refused in C++") {
  const hag::Value arguments = hag::Value::Object{{"path", "a.txt"}, {"odd key", true}};
  const hag::ir::Flow flow = {
      {hag::ir::CallTerm{"files.read", {hag::ir::term_of(arguments, {{"name", "a"}})}}}};
  CHECK(hag::codegen::hag_statements(flow) == "files.read({path: \"${name}.txt\", \"odd key\": true})\n");
  CHECK(hag::codegen::write_cpp({.flow = flow}, "flow").error().message ==
        "`files.read` has no equivalent in C++");
}
