#include "cli/serve/uplink.hpp"

#include <fmt/format.h>

#include "cli/serve/limits.hpp"
#include "cli/serve/problem.hpp"
#include "runtime/core/json.hpp"
#include "runtime/ir/file.hpp"

namespace hag::cli::serve {
namespace {

using Fields = Value::Object;

Fields timed(std::string_view type, const std::string& text, const Place& place, Duration elapsed,
             const std::optional<Error>& error) {
  Fields fields = {{"type", type}, {"text", text}, {"elapsed_ms", elapsed.count()}};
  if (place.line > 0) fields.emplace_back("line", place.line);
  if (error) fields.emplace_back("error", problem_of(*error));
  return fields;
}

// Empty for an event that clients are not told of.
Fields fields_of(const Event& event) {
  if (const auto* step = std::get_if<StepFinished>(&event))
    return timed("step", step->description, step->place, step->elapsed, step->error);
  if (const auto* group = std::get_if<GroupStarted>(&event);
      group != nullptr && group->kind != GroupStarted::Kind::script)
    return {{"type", "group_started"}, {"text", group->name}};
  if (const auto* end = std::get_if<GroupFinished>(&event);
      end != nullptr && end->group.kind != GroupStarted::Kind::script)
    return timed("group_finished", end->group.name, end->group.place, end->elapsed, end->error);
  if (const auto* note = std::get_if<Note>(&event)) return {{"type", "note"}, {"text", note->text}};
  if (const auto* heal = std::get_if<Healed>(&event))
    return {{"type", "healed"}, {"text", heal->new_locator}};
  const auto* call = std::get_if<ModelCalled>(&event);
  if (call == nullptr) return {};
  Fields fields = timed("model", call->model, {}, call->elapsed, {});
  fields.insert(fields.end(), {{"input_tokens", call->input_tokens}, {"output_tokens", call->output_tokens}});
  return fields;
}

}  // namespace

void Uplink::send(std::string_view word, const Value& value) {
  std::string line = fmt::format("{} {}\n", word, dump_value(value));
  if (word == "recording" || word == "script" || word == "event") {
    if (line.size() > max_recording_bytes) return;
  } else if (line.size() > max_result_bytes) {
    line = "overflow\n";
  }
  const std::lock_guard lock(mutex_);
  // If the server has gone, the worker hears of it on its other line.
  std::ignore = socket_.write(line, {std::chrono::minutes(1), {}});
}

void Uplink::send_recording(const std::string& description) {
  const ir::Recording steps = journal_.recording(description);
  if (steps.flow.empty()) return;
  if (const Result<Value> file = parse_value(ir::dump_recording(steps))) send("recording", *file);
}

void Uplink::on_attempt_started(int /*lane*/, const interpreter::TestCase& test,
                                const interpreter::Attempt& /*attempt*/) {
  test_ = test.name;
  journal_.forget(test_);
}

void Uplink::on_event(int /*lane*/, const Event& event) {
  if (const Fields fields = fields_of(event); !fields.empty()) send("event", fields);
}

void Uplink::on_verdict(int /*lane*/, const interpreter::Verdict& verdict) {
  constexpr std::array outcomes = {"passed", "flaky", "failed", "skipped", "interrupted", "not_run"};
  Fields test = {{"name", verdict.test.name}, {"outcome", outcomes.at(static_cast<size_t>(verdict.status))}};
  if (verdict.exit_status != 0) {
    grammar::Diagnostic first =
        verdict.problems.empty() ? grammar::Diagnostic{verdict.reason} : verdict.problems[0];
    // These name files on the server, and its flags.
    std::erase_if(first.hints, [](const std::string& hint) {
      return hint.starts_with("screenshot: ") || hint.starts_with("give --param") ||
             hint.ends_with("--secrets-file");
    });
    const Value problem = with_kind(problem_of(first), static_cast<ErrorKind>(verdict.exit_status));
    if (problem_.is_null()) problem_ = problem;
    test.emplace_back("error", problem);
  }
  if (!verdict.test.name.empty()) send("test", test);
}

void Uplink::on_page_opened(int /*lane*/, Page& page) {
  journal_.follow(page, test_);
}

}  // namespace hag::cli::serve
