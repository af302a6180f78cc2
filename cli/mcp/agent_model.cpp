#include "cli/mcp/agent_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <hag/json.hpp>

#include "runtime/core/text.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::cli::mcp_server {
namespace {

std::string type_text(const Value& field) {
  std::vector<std::string> choices;
  for (const Value& choice : field["enum"].list_or_empty()) choices.push_back(dump_value(choice));
  if (!choices.empty()) return fmt::format("{}", fmt::join(choices, "|"));
  const size_t keywords = field["type"].is(Value::Type::text) ? field.as_object().size() : 0;
  if (keywords == 2 && field["items"].is(Value::Type::object)) return "[" + type_text(field["items"]) + "]";
  return keywords == 1 ? field["type"].as_text() : dump_value(field);
}

// As in {ref, kind?: "single"|"double"}. A string, the usual type, goes unsaid.
std::string fields_of(const Value& object) {
  if (!object["properties"].is(Value::Type::object)) return dump_value(object);
  std::vector<std::string> fields;
  for (const auto& [name, field] : object["properties"].as_object()) {
    const bool is_required = std::ranges::count(object["required"].list_or_empty(), Value(name)) > 0;
    const std::string type = type_text(field);
    fields.push_back(name + (is_required ? "" : "?") + (type == "string" ? "" : ": " + type));
  }
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

std::vector<std::string> tool_lines(const llm::Request& request) {
  std::vector<std::string> lines;
  lines.reserve(request.tools.size());
  for (const llm::ToolSpec& tool : request.tools)
    lines.push_back(
        labelled(fmt::format("- {} {}:", tool.name, fields_of(tool.parameters)), tool.description));
  return lines;
}

std::string how_to_answer(const llm::Request& request) {
  if (request.reply_schema)
    return fmt::format("Reply with `answer`, whose `input` is: {}\n", fields_of(*request.reply_schema));
  return "Go on with `run`, or call a tool of this step with `answer`. To finish: "
         R"(answer {"tool": "done", "input": {"answer": …, "body": "…"}})"
         "\n";
}

}  // namespace

Result<llm::Reply> AgentModel::complete(const llm::Request& request, const Deadline& deadline) {
  const std::lock_guard turn(turn_);
  {
    const std::lock_guard lock(mutex_);
    run_.pause();
    request_ = request;
    is_shown_ = false;
  }
  const Result<void> waited = deadline.cancellation().wait_while_paused();
  const std::lock_guard lock(mutex_);
  run_.resume();
  if (std::exchange(request_, std::nullopt) || !waited) return interrupted();
  return std::move(reply_);
}

void AgentModel::begin_step() {
  const std::lock_guard lock(mutex_);
  shown_parts_.clear();
}

bool AgentModel::is_waiting() const {
  const std::lock_guard lock(mutex_);
  return request_.has_value();
}

Reply AgentModel::question(bool in_full) {
  const std::lock_guard lock(mutex_);
  Reply reply;
  if (!request_) return reply;
  is_shown_ = true;
  if (shown_instructions_.insert(request_->system).second || in_full) reply.text += request_->system + "\n\n";
  std::string tools;
  for (const std::string& line : tool_lines(*request_)) {
    if (shown_instructions_.insert(line).second || in_full) tools += line;
  }
  if (!tools.empty()) {
    reply.text +=
        "# Tools of this step, for `answer`\n" + tools +
        "Refs and {{secrets}} are for these tools. `run` and the body take locators and variables.\n\n";
  }

  const std::set<std::string> known = std::exchange(shown_parts_, {});
  for (const llm::Part& part : request_->parts) {
    if (const auto* image = std::get_if<llm::ImagePart>(&part)) {
      reply.pictures.push_back(image->bytes);
      continue;
    }
    const std::string& text = std::get<llm::TextPart>(part).text;
    shown_parts_.insert(text);
    if (in_full || !known.contains(text)) reply.text += fmt::format("{}\n\n", trimmed(text));
  }
  if (!known.empty() && !in_full) reply.text += "The rest is as before; `look` shows it all again.\n";
  reply.text += how_to_answer(*request_);
  return reply;
}

Result<void> AgentModel::answer(const std::string& tool, const Value& input) {
  const std::lock_guard lock(mutex_);
  if (!request_ || !is_shown_)
    return usage_error("the run has not asked you anything yet", {"`look` waits for it"});
  const auto refuse = [&](std::string message) {
    return usage_error(std::move(message), {how_to_answer(*request_)});
  };
  if (request_->reply_schema) {
    if (!tool.empty() && tool != "done") return refuse("this step has no tools, and takes one reply");
    reply_ = {.text = dump_value(input)};
  } else {
    const auto known = std::ranges::find(request_->tools, tool, &llm::ToolSpec::name);
    if (known == request_->tools.end())
      return refuse("`tool` must name one of the step's tools, which `look` lists");
    if (const Result<Value> fitted = schema::conform(input, known->parameters); !fitted)
      return usage_error("in `input`, " + fitted.error().message,
                         {fmt::format("`{}` takes {}", tool, fields_of(known->parameters))});
    reply_ = {.calls = {{tool, input}}};
  }
  request_.reset();
  run_.resume();
  return {};
}

}  // namespace hag::cli::mcp_server
