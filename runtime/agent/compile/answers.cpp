#include "runtime/agent/compile/answers.hpp"

#include <fmt/format.h>

#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/agent/conversation.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr size_t most_frames_searched = 8;

// The order of an object's fields does not count.
Result<void> agree(const Value& read, const Value& answer, const std::string& path) {
  if (read.is(Value::Type::object) && answer.is(Value::Type::object)) {
    for (const auto& [name, field] : answer.as_object())
      HAG_TRY(agree(read[name], field, fmt::format("{}.{}", path, name)));
  } else if (read.is(Value::Type::list) && answer.is(Value::Type::list)) {
    const Value::List& items = answer.as_list();
    if (read.as_list().size() != items.size())
      return failure(
          fmt::format("it gives {} items for {}, not {}", read.as_list().size(), path, items.size()));
    for (size_t at = 0; at < items.size(); ++at)
      HAG_TRY(agree(read.as_list()[at], items[at], fmt::format("{}[{}]", path, at)));
  } else if (read != answer) {
    return failure(fmt::format("it gives {} for {}, not {}", dump_value(read), path, dump_value(answer)));
  }
  return {};
}

bool has_empty_list(const Value& answer) {
  if (!answer.is(Value::Type::object)) return answer == Value(Value::List());
  return std::ranges::any_of(answer.as_object(),
                             [](const auto& field) { return has_empty_list(field.second); });
}

Value brief_for(const Session& session, const Value& answer, const Value& type) {
  const Task& task = session.task;
  const std::vector<std::string> variables = variable_texts(session);
  return Value::Object{{"instruction", session.concealed(task.instruction)},
                       {"compares", compares(task.instruction)},
                       {"variables", Value::List(variables.begin(), variables.end())},
                       {"answer", answer},
                       {"type", type}};
}

Result<Reading> first_that_gives(Session& session, std::vector<Reading> readings, const Value& answer) {
  for (Reading& reading : readings) {
    const Result<void> checked = check_reading(session, reading, answer);
    if (checked) return std::move(reading);
    if (checked.error().kind != ErrorKind::failure) return tl::unexpected(checked.error());
  }
  return failure("no way was found to read the answer from the page");
}

Result<Reading> induce_evidence(Session& session, const Value& answer) {
  Value brief = brief_for(session, answer, nullptr);
  brief.edit_object().emplace_back("reason", session.reason);
  return first_that_gives(session, HAG_TRY(proposals(session, "evidence", brief)), true);
}

}  // namespace

std::vector<std::string> variable_texts(const Session& session) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : session.task.variables) {
    std::string text = spelling_of(value);
    if (!text.empty() && !value.is_secret() && !holds_secret(session.secrets(), text))
      texts.push_back(std::move(text));
  }
  return texts;
}

Result<std::vector<Reading>> proposals(Session& session, std::string_view observer, const Value& argument) {
  Page& page = session.page;
  const Value own =
      HAG_TRY(browser::observe(page, session.task.scope, observer, argument, session.step_deadline()));
  std::vector<Reading> readings;
  for (const Value& wire : own.list_or_empty()) readings.push_back(reading_from_wire(wire));

  const std::vector<std::string>& frames = session.snapshot.frames;
  for (size_t at = 0; at < std::min(frames.size(), most_frames_searched); ++at) {
    // A frame may have gone, or may hang, and the rest of the page is still of use.
    const Deadline deadline = session.deadline.at_most(std::chrono::seconds(1));
    const Locator frame = referenced(frames[at]);
    const Value inner = browser::observe_frame(page, frame, observer, argument, deadline).value_or(Value());
    if (inner.list_or_empty().empty()) continue;
    const Result<browser::Portrait> portrait = browser::portray(page, frame, {}, deadline);
    if (!portrait) continue;
    for (const Value& wire : inner.as_list()) {
      const Reading reading = reading_from_wire(wire);
      readings.push_back(in_frame(reading, portrait->locator));
      // The scope may be the frame itself.
      if (session.task.scope) readings.push_back(reading);
    }
  }
  return readings;
}

Result<void> check_reading(Session& session, const Reading& reading, const Value& answer) {
  return agree(HAG_TRY(evaluate(session.page, reading, session.task.scope, session.deadline)), answer,
               "answer");
}

Result<Reading> induce_reading(Session& session, const Value& answer, const Value& type) {
  const Value brief = brief_for(session, answer, type);
  return first_that_gives(session, HAG_TRY(proposals(session, "induce", brief)), answer);
}

Result<Reading> compile_answer(Session& session, const Value& answer, bool may_ask) {
  const Task& task = session.task;
  const bool is_ask = task.verb == Task::Verb::ask;
  if (has_empty_list(answer))
    return failure("the answer has an empty list, which shows no way to read an item");
  if (task.verb != Task::Verb::ai && judges(task.instruction))
    return failure("the answer is in the model's own words or judgement");

  Result<Reading> induced = is_ask
                                ? induce_evidence(session, answer)
                                : induce_reading(session, answer, task.type.value_or(field_schema("string")));
  if (induced || induced.error().kind != ErrorKind::failure) return induced;
  if (compares(task.instruction))
    return failure("the answer comes from comparing or working out the page's data");
  return may_ask ? request_reading(session, answer) : induced;
}

}  // namespace hag::agent
