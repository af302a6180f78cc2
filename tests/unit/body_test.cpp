#include "codegen/lock/body.hpp"

#include <rapidcheck.h>

#include "grammar/parse.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "tests/unit/catch.hpp"

namespace hag::codegen {
namespace {

using Values = std::vector<std::pair<std::string, Value>>;

// Text that looks like syntax, with the value of the variable `who` here and there.
std::string awkward_text() {
  const std::vector<std::string> pieces = {"Ada", "Adam", " ",  "$", "${", "${who}", "${}", "}",
                                           "\"",  "\\",   "\n", "#", "é",  "'",      "/",   "\t"};
  std::string text;
  for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
    text += piece;
  return text;
}

// Its value while `who` is Ada.
std::string value_for_ada(const grammar::Expression& expression) {
  if (const auto* literal = expression.as<grammar::TextLiteral>()) return literal->value;
  if (const auto* variable = expression.as<grammar::Variable>()) return variable->name == "who" ? "Ada" : "?";
  const auto& joined = *expression.as<grammar::Interpolation>();
  std::string text = joined.texts[0];
  for (size_t at = 0; at < joined.values.size(); ++at)
    text += value_for_ada(*joined.values[at]) + joined.texts[at + 1];
  return text;
}

TEST_CASE("whatever a model types, into a field of any name, is one step that types it") {
  CHECK(rc::check([] {
    const std::string typed = awkward_text();
    const agent::Task task{.instruction = "greet Ada", .variables = {{"who", "Ada"}}};
    agent::Outcome outcome;
    outcome.routine.moves = {agent::PageMove{{"fill", {label(awkward_text()), typed}}, {Value(), Value()}}};
    const Body body = write_body(task, outcome, Secrets());

    const auto script = grammar::parse(std::make_shared<grammar::Source>("body", body.steps.at(0).source));
    RC_ASSERT(script.has_value());
    RC_ASSERT(script->statements.size() == 1U);
    RC_ASSERT(value_for_ada(*script->statements[0].as<grammar::StepStatement>()->operands[1]) == typed);
  }));
}

TEST_CASE("a fingerprint's texts come back from the lock as they were") {
  CHECK(rc::check([] {
    const Values ada = {{"who", "Ada"}};
    const Value seen = Value::Object{{"role", "button"}, {"names", Value::List{awkward_text()}}};
    RC_ASSERT(fill_fingerprint(ir::blank_fingerprint(seen, ada, Secrets()), ada) == seen);
  }));
}

TEST_CASE("a stored fingerprint follows its variables and holds no secret") {
  const Secrets secrets;
  secrets.add("pin", "hunter2");
  secrets.add("", "unnamed-one");
  const Value seen = Value::Object{{"row", Value::List{"Ada and Adam", "PIN hunter2", "unnamed-one"}}};
  const Value stored = ir::blank_fingerprint(seen, {{"who", "Ada"}}, secrets);
  CHECK(to_string(stored["row"]) == R"(["\${who} and Adam", "PIN \${pin}"])");
  CHECK(to_string(fill_fingerprint(stored, {{"who", "Grace"}})["row"]) == R"(["Grace and Adam"])");
}

TEST_CASE("two variables with one value are not told apart, so neither counts as used") {
  const agent::Task task{.instruction = "from Paris to Paris", .variables = {{"a", "Paris"}, {"b", "Paris"}}};
  agent::Outcome outcome;
  outcome.routine.moves = {agent::PageMove{{"fill", {label("From"), "Paris"}}, {Value(), Value()}}};
  const Body body = write_body(task, outcome, Secrets());
  CHECK(body.steps.at(0).source == R"(fill label "From" with "Paris")");
  CHECK(body.used_variables.empty());
}

}  // namespace
}  // namespace hag::codegen
