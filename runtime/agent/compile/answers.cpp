#include "runtime/agent/compile/answers.hpp"

#include <fmt/format.h>

#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/agent/conversation.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/spellings.hpp"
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

Value brief_for(const Conversation& conversation, const Value& answer, const Value& type) {
  const Task& task = conversation.task;
  const std::vector<std::string> variables = variable_texts(conversation);
  return Value::Object{{"instruction", conversation.concealed(task.instruction)},
                       {"compares", compares(task.instruction)},
                       {"variables", Value::List(variables.begin(), variables.end())},
                       {"answer", answer},
                       {"type", type}};
}

Result<Reading> first_that_gives(Conversation& conversation, std::vector<Reading> readings,
                                 const Value& answer) {
  for (Reading& reading : readings) {
    const Result<void> checked = check_reading(conversation, reading, answer);
    if (checked) return std::move(reading);
    if (checked.error().kind != ErrorKind::failure) return tl::unexpected(checked.error());
  }
  return failure("no way was found to read the answer from the page");
}

Result<Reading> induce_evidence(Conversation& conversation, const Value& answer) {
  Value brief = brief_for(conversation, answer, nullptr);
  brief.edit_object().emplace_back("reason", conversation.reason);
  return first_that_gives(conversation, HAG_TRY(proposals(conversation, "evidence", brief)), true);
}

}  // namespace

std::vector<std::string> variable_texts(const Conversation& conversation) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : conversation.task.variables) {
    std::string text = spelling_of(value);
    if (!text.empty() && !value.is_secret() && !holds_secret(conversation.secrets(), text))
      texts.push_back(std::move(text));
  }
  return texts;
}

Result<std::vector<Reading>> proposals(Conversation& conversation, std::string_view observer,
                                       const Value& argument) {
  Page& page = conversation.page;
  const Value own = HAG_TRY(
      browser::observe(page, conversation.task.scope, observer, argument, conversation.step_deadline()));
  std::vector<Reading> readings;
  for (const Value& wire : own.list_or_empty()) readings.push_back(reading_from_wire(wire));

  const std::vector<std::string>& frames = conversation.snapshot.frames;
  for (size_t at = 0; at < std::min(frames.size(), most_frames_searched); ++at) {
    // A frame may have gone, or may hang, and the rest of the page is still of use.
    const Deadline deadline = conversation.deadline.at_most(std::chrono::seconds(1));
    const Locator frame = referenced(frames[at]);
    const Value inner = browser::observe_frame(page, frame, observer, argument, deadline).value_or(Value());
    if (inner.list_or_empty().empty()) continue;
    const Result<browser::ElementDescriptor> descriptor =
        browser::describe_element(page, frame, {}, deadline);
    if (!descriptor) continue;
    for (const Value& wire : inner.as_list()) {
      const Reading reading = reading_from_wire(wire);
      readings.push_back(in_frame(reading, descriptor->locator));
      // The scope may be the frame itself.
      if (conversation.task.scope) readings.push_back(reading);
    }
  }
  return readings;
}

Result<void> check_reading(Conversation& conversation, const Reading& reading, const Value& answer) {
  return agree(HAG_TRY(evaluate(conversation.page, reading, conversation.task.scope, conversation.deadline)),
               answer, "answer");
}

Result<Reading> induce_reading(Conversation& conversation, const Value& answer, const Value& type) {
  const Value brief = brief_for(conversation, answer, type);
  return first_that_gives(conversation, HAG_TRY(proposals(conversation, "induce", brief)), answer);
}

Result<Reading> compile_answer(Conversation& conversation, const Value& answer, bool may_ask) {
  const Task& task = conversation.task;
  const bool is_ask = task.verb == Task::Verb::ask;
  if (has_empty_list(answer))
    return failure("the answer has an empty list, which shows no way to read an item");
  if (task.verb != Task::Verb::ai && judges(task.instruction))
    return failure("the answer is in the model's own words or judgement");

  Result<Reading> induced =
      is_ask ? induce_evidence(conversation, answer)
             : induce_reading(conversation, answer, task.type.value_or(schema::field_schema("string")));
  if (induced || induced.error().kind != ErrorKind::failure) return induced;
  if (compares(task.instruction))
    return failure("the answer comes from comparing or working out the page's data");
  return may_ask ? request_reading(conversation, answer) : induced;
}

}  // namespace hag::agent
