// The recording of a task, from a routine that the test makes up.
#include "interpreter/api/task_recording.hpp"

#include <hag/codegen.hpp>
#include <hag/recording.hpp>

#include "codegen/lock/body.hpp"
#include "tests/unit/catch.hpp"

namespace hag::library {
namespace {

agent::PageMove move_of(Step step) {
  std::vector<Value> fingerprints(step.operands.size());
  return {std::move(step), std::move(fingerprints)};
}

// As a script, after it has been saved and read again.
std::string recorded(const agent::Task& task, const agent::Routine& routine,
                     const std::string& start_url = "about:blank", const Secrets& secrets = Secrets()) {
  const std::string saved = codegen::to_json(Recording(recording_of(task, routine, start_url, secrets)));
  return codegen::to_source(codegen::read(saved).value()).value();
}

TEST_CASE("task recording: it has the steps that a lock would have") {
  const agent::Task task{.instruction = "buy 1 lamp for Ada", .variables = {{"n", 1}, {"who", "Ada"}}};
  const agent::Routine routine{.moves = {move_of({"fill", {label("Quantity"), "1"}}),
                                         move_of({"fill", {label("Note"), "For Ada"}}),
                                         move_of({"click", {role("button", "Lamp 1")}})}};
  const std::string steps = R"(fill label "Quantity" with "${n}"
fill label "Note" with "For ${who}"
click button "Lamp 1"
)";
  std::string locked;
  for (const codegen::BodyLine& line : codegen::write_body(task, {.routine = routine}, Secrets()).steps)
    locked += line.source + "\n";
  CHECK(locked == steps);
  CHECK(recorded(task, routine) == "# buy 1 lamp for Ada\nparam n = 1\nparam who = \"Ada\"\n\n" + steps);
}

TEST_CASE("task recording: addresses follow `base`, and a value in one is encoded") {
  const agent::Task task{.instruction = "find red vase", .variables = {{"item", "red vase"}}};
  const agent::Routine routine{.moves = {move_of({"open", {"https://shop.test/find?q=red+vase"}}),
                                         move_of({"open", {"https://help.test/"}})},
                               .origin = "https://shop.test",
                               .base_url = "https://shop.test"};
  CHECK(recorded(task, routine, "https://shop.test/") == R"hag(# find red vase
param base = "https://shop.test"
param item = "red vase"

open "${base}/"
open "${base}/find?q=${url_encode(item)}"
open "https://help.test/"
)hag");
}

TEST_CASE("task recording: it stops for a new value where a step may spell out the old one") {
  const agent::Task task{.instruction = "greet Ada, if Ada is in", .variables = {{"who", "Ada"}}};
  CHECK(recorded(task, {.moves = {move_of({"fill", {label("Note"), "Hi Ada"}})}}, "file:///a.html") ==
        R"(# greet Ada, if Ada is in
param who = "Ada"

open "file:///a.html"
if who != "Ada" {
  fail "this recording is only for the value that `who` had: a step spells it out, perhaps by chance"
}
fill label "Note" with "Hi Ada"
)");
}

TEST_CASE("task recording: an action takes one object, and a list is a param like any other") {
  const Value tags = Value::List{"red", "blue"};
  const agent::Task task{
      .instruction = "look up red and blue", .tools = {{.name = "lookup"}}, .variables = {{"tags", tags}}};
  const agent::ToolMove lookup{"lookup", Value::Object{{"tags", tags}},
                               Value::Object{{"from", Value::List{"Oslo"}}}};
  CHECK(recorded(task, {.moves = {lookup, move_of({"fill", {label("City"), "Oslo"}})}}) ==
        R"(# look up red and blue
param tags = ["red", "blue"]

let lookup_result = lookup({tags: tags})
fill label "City" with lookup_result.from[0]
)");
}

TEST_CASE("task recording: steps that would hold a secret give way to the instruction") {
  const Secrets secrets;
  secrets.add("pin", "hunter22");
  const agent::Task task{.instruction = "enter hunter22", .variables = {{"code", "hunter22"}}};
  CHECK(recorded(task, {.moves = {move_of({"click", {css("#hunter22")}})}}, "file:///a.html", secrets) ==
        R"(# enter {{pin}}
secret pin

open "file:///a.html"
ai "enter ${pin}"  # Needs a model: a locator or a text would have to hold a secret
)");
}

}  // namespace
}  // namespace hag::library
