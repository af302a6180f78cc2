// Agent::replay means by a recording what the language does.
#include <fmt/format.h>

#include <hag/codegen.hpp>
#include <hag/hag.hpp>

#include "runtime/ir/flow.hpp"
#include "tests/unit/catch.hpp"

namespace hag {
namespace {

// Fails the test if it is called.
class UnwantedModel final : public llm::Model {
 public:
  std::string name() const override { return "test/unwanted"; }

  Result<llm::Reply> complete(const llm::Request& /*request*/, const Deadline& /*deadline*/) override {
    FAIL_CHECK("the model was called");
    return unavailable("the model was not expected to be called");
  }
};

struct ReplayFixture {
  static const Browser& shared_browser() {
    static const Browser one = Browser::start().value();
    return one;
  }

  // A line for each thing that it printed, and then one for its error.
  std::string run(const Recording& recording, const ReplayOptions& options = {}) {
    said.clear();
    const Result<void> done = agent.replay(page, recording, options);
    return done ? said : said + "error: " + done.error().message;
  }

  std::string run(std::string_view steps) {
    const std::string json =
        fmt::format(R"({{"format": "hag recording", "version": 1, "steps": [{}]}})", steps);
    const Result<Recording> recording = codegen::read(json);
    return recording ? run(*recording) : "unreadable: " + recording.error().message;
  }

  std::string result_of(std::string_view left, std::string_view op, std::string_view right) {
    return run(fmt::format(R"({{"verb": "print", "operands": [{{"operator": "{}", "operands": [{}, {}]}}]}})",
                           op, left, right));
  }

  std::string said;
  Page page = shared_browser()
                  .new_page({.timeout = std::chrono::seconds(1),
                             .listener =
                                 [this](const Event& event) {
                                   if (const auto* note = std::get_if<Note>(&event))
                                     said += note->text + '\n';
                                 }})
                  .value();
  Agent agent{{.model = std::make_shared<UnwantedModel>()}};
};

TEST_CASE_METHOD(ReplayFixture, "a replay's operators are the language's") {
  CHECK(result_of(R"({"object": {"a": 1}})", "contains", R"("a")") == "true\n");
  CHECK(result_of("[1, 2]", "[]", "5") == "error: there is no item 5 in a list of length 2");
  CHECK(result_of("1", "==", R"("1")") == R"(error: `==` cannot take the number 1 and the text "1")");
}

TEST_CASE_METHOD(ReplayFixture, "a replay takes branches, loops, functions and arithmetic") {
  CHECK(run(R"(
      {"fn": "twice", "parameters": ["n"], "steps": [
        {"jump": "return", "value": {"operator": "*", "operands": [{"variable": "n"}, 2]}}]},
      {"block": "for", "name": "n", "head": [1, 2, 3], "steps": [
        {"if": [{"condition": {"operator": "!=", "operands": [{"variable": "n"}, 2]}, "steps": [
          {"verb": "print", "operands": [{"call": "twice", "arguments": [{"variable": "n"}]}]}]}]}]})") ==
        "2\n6\n");
}

TEST_CASE_METHOD(ReplayFixture, "a replay's endless recursion is an error") {
  CHECK(run(R"({"fn": "again", "parameters": [], "steps": [{"call": "again", "arguments": []}]},
               {"call": "again", "arguments": []})") == "error: calls are nested too deeply");
}

TEST_CASE_METHOD(ReplayFixture, "a replay refuses tests before its first step") {
  CHECK(run(R"({"verb": "print", "operands": ["began"]}, {"block": "test", "head": "one", "steps": []})") ==
        "error: this recording has tests, which replay() does not run");
}

TEST_CASE_METHOD(ReplayFixture, "a replay's variables and actions may have names that a script's cannot") {
  REQUIRE(agent.add_action({"try"}, [](Page&, const Value&) -> Result<Value> { return "tried"; }));
  const Recording recording(ir::Recording{.inputs = {{"first name"}},
                                          .flow = {{ir::Act{"print", {{ir::Variable{"first name"}}}}},
                                                   {ir::Act{"print", {{ir::CallTerm{"try"}}}}}}});
  CHECK(run(recording, {.variables = {{"first name", "Ada"}}}) == "Ada\ntried\n");
}

TEST_CASE_METHOD(ReplayFixture, "a replay asks no model for an element that is lost") {
  CHECK(
      run(R"({"verb": "click", "operands": [{"locator": "text", "text": "Pay"}], "sentence": "Pay for it"})") ==
      R"(error: nothing matches text "Pay")");
}

}  // namespace
}  // namespace hag
