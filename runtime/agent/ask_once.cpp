// `perform`, `extract` and `ask`: one question about the page, answered in JSON.
#include <fmt/format.h>

#include "runtime/agent/conversation.hpp"
#include "runtime/agent/prompts.hpp"
#include "runtime/agent/tools.hpp"
#include "runtime/core/json.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::agent {
namespace {

struct Question {
  std::string_view instructions;
  Value schema;
  // Gives the step's result from a reply. A failure is sent back to the model for repair.
  std::function<Result<Value>(const Value& reply)> read;
  bool asks_for_body = true;  // If the task has an author.
};

// A server that ignores the schema lets a model give its answer bare.
Result<Value> reply_in(const std::string& text) {
  const Result<Value> bare = parse_value(text);
  if (bare && !bare->is(Value::Type::object)) return Value::Object{{"answer", *bare}};
  return object_in(text);
}

Result<void> add_markup(Conversation& conversation, llm::Request& request) {
  if (conversation.task.author == nullptr) return {};
  request.parts.emplace_back(
      llm::TextPart{"# Markup\n" + HAG_TRY(conversation.markup(conversation.task.scope))});
  return {};
}

// One call, with the page as it is now.
Result<Value> ask_for_revision(Conversation& conversation, const Question& question, const Value& last,
                               const Error& reason) {
  llm::Request request = conversation.begin_request(question.instructions);
  request.reply_schema = question.schema;
  HAG_TRY(conversation.look());
  const std::vector<std::string> parts = conversation.snapshot.parts(conversation.part_bytes);
  HAG_TRY(
      conversation.add_page(request, parts.size() == 1 ? parts[0] : "The page is too long to show again.\n"));
  HAG_TRY(add_markup(conversation, request));
  request.parts.emplace_back(llm::TextPart{fmt::format(
      "# Your last reply\n{}\n{}Its body cannot be kept: {}\nReply again, in full, by this JSON Schema: {}\n",
      conversation.concealed(dump_value(last)),
      conversation.task.acts() ? "That action has been done, and the page is as it left it. " : "",
      in_one_line(reason), conversation.concealed(dump_value(question.schema)))});
  return object_in(HAG_TRY(conversation.complete(request)).text);
}

// Gives the answer that the kept body reads, or else the first. The step is done, so only an interruption
// fails it. `question.read` gives the answer of a revised reply.
Result<Value> settle_body(Conversation& conversation, const Question& question, Value reply,
                          const Value& answer, bool may_revise = true) {
  if (conversation.task.author == nullptr) return answer;
  Result<Value> latest = answer;
  Result<void> kept = conversation.offer(reply, answer);
  while (!kept && kept.error().kind == ErrorKind::failure && may_revise && conversation.spend_body_call()) {
    const Result<Value> revised = ask_for_revision(conversation, question, reply, kept.error());
    if (!revised) break;
    reply = *revised;
    latest = reply["body"].text_or_empty().empty() ? answer : question.read(reply);
    kept = latest.and_then([&](const Value& value) { return conversation.offer(reply, value); });
  }
  if (conversation.deadline.is_cancelled()) return interrupted();
  return kept ? *latest : answer;
}

// Nothing if `body` is too long for the model.
Result<std::optional<Value>> pose(Conversation& conversation, const Question& question,
                                  const std::string& body, const std::string& notes) {
  // Small models keep to a schema better when they have also read it.
  llm::Request request = conversation.begin_request(question.instructions);
  request.reply_schema = question.schema;
  request.parts.emplace_back(llm::TextPart{
      "The reply's JSON Schema: " + conversation.concealed(dump_value(question.schema)) + "\n"});
  if (!notes.empty())
    request.parts.emplace_back(llm::TextPart{"# Your notes on the earlier parts\n" + notes});
  HAG_TRY(conversation.add_page(request, body));
  if (question.asks_for_body) HAG_TRY(add_markup(conversation, request));
  for (int attempt = 1;; ++attempt) {
    const llm::Reply reply = HAG_TRY(conversation.complete(request));
    if (reply.stop == llm::Reply::Stop::too_long) return std::nullopt;
    const std::string complaint = complaint_about(reply);
    const Result<Value> result =
        complaint.empty() ? reply_in(reply.text).and_then(question.read) : failure(complaint);
    if (result) return *result;
    if (attempt == max_bad_replies) {
      return failure(
          fmt::format("the model's reply was unusable {} times: {}", attempt, result.error().message),
          result.error().hints);
    }
    if (attempt > 1) request.parts.pop_back();
    request.parts.emplace_back(
        llm::TextPart{fmt::format("# Your last reply\n{}\nIt could not be used: {}\nReply again, in full.\n",
                                  complaint.empty() ? reply.text : "", in_one_line(result.error()))});
  }
}

// Puts each part of the page to the model, until `is_final` says of a reply that no more need be seen.
// `early` is the question for all parts but the last.
Result<Value> go_through_page(Conversation& conversation, const Question& early, const Question& last,
                              const std::function<bool(const Value&)>& is_final) {
  HAG_TRY(conversation.look());
  while (true) {
    const std::vector<std::string> parts = conversation.snapshot.parts(conversation.part_bytes);
    std::string notes;
    for (size_t at = 0; at < parts.size(); ++at) {
      const bool is_last = at + 1 == parts.size();
      const std::string lead =
          parts.size() > 1 ? fmt::format("This is part {} of {}.\n", at + 1, parts.size()) : "";
      const std::optional<Value> result =
          HAG_TRY(pose(conversation, is_last ? last : early, lead + parts[at], notes));
      if (!result) break;
      if (is_last || is_final(*result)) return *result;
      if (!(*result)["notes"].text_or_empty().empty()) notes += dump_value((*result)["notes"]) + "\n";
    }
  }
}

Result<Value> read_page(Conversation& conversation, const Question& question) {
  const Value schema = schema::object_schema({{"notes", schema::field_schema("string")}});
  const std::string wanted = fmt::format("{}\nThe answer will have to fit: {}", prompts::gather,
                                         conversation.concealed(dump_value(question.schema)));
  const Question early{wanted, schema, [&](const Value& reply) { return schema::conform(reply, schema); },
                       false};
  return go_through_page(conversation, early, question, [](const Value&) { return false; });
}

Result<Value> extract(Conversation& conversation) {
  const Value type = conversation.task.type.value_or(schema::field_schema("string"));
  Value last;
  const auto read = [&](const Value& reply) -> Result<Value> {
    last = reply;
    const bool is_empty_list = reply["answer"] == Value(Value::List{});
    if (reply["found"] == false && !is_empty_list) return Value::Object{};
    const bool is_bare = reply.find("answer") == nullptr;
    if (is_bare && (reply.find("found") != nullptr || type["type"] != "object"))
      return failure("`answer` is missing");
    const Value answer = HAG_TRY(conversation.accept(is_bare ? reply : reply["answer"]));
    return Value::Object{{"answer", answer}};
  };
  const Value schema = schema::object_schema(
      with_offer_fields(conversation.task, {{"answer", type}, {"found", schema::field_schema("boolean")}}));
  const Value result = HAG_TRY(read_page(conversation, {prompts::extract, schema, read}));
  if (result.find("answer") == nullptr) return failure("the model did not find that on the page");
  const auto read_again = [&](const Value& reply) { return conversation.accept(reply["answer"]); };
  return settle_body(conversation, {prompts::extract, schema, read_again}, last, result["answer"]);
}

Result<Value> ask(Conversation& conversation) {
  const auto read = [](const Value& reply) -> Result<Value> {
    if (!reply["answer"].is(Value::Type::boolean)) return failure("`answer` must be true or false");
    return reply;
  };
  const Value schema = schema::object_schema(with_offer_fields(
      conversation.task,
      {{"reason", schema::field_schema("string")}, {"answer", schema::field_schema("boolean")}}));
  const Value reply = HAG_TRY(read_page(conversation, {prompts::ask, schema, read}));
  conversation.note(
      fmt::format("the model says {}: {}", dump_value(reply["answer"]), dump_value(reply["reason"])));
  const auto read_again = [&](const Value& revised) -> Result<Value> {
    return HAG_TRY(read(revised))["answer"];
  };
  // Inside a check, a "no" is seldom the last word, and is not worth further calls.
  const bool is_passing = conversation.task.max_steps == 1 && !reply["answer"].is_true();
  return settle_body(conversation, {prompts::ask, schema, read_again}, reply, reply["answer"], !is_passing);
}

// The reply to `perform` is flat, which small models manage best. This gives the tool call that it means.
llm::ToolCall call_meant_by(const Value& reply) {
  const std::string& action = reply["action"].text_or_empty();
  const Value text = reply["text"].text_or_empty();
  const auto on_element = [&](const std::string& tool, const char* name, const Value& value) {
    return llm::ToolCall{tool, Value::Object{{"ref", reply["ref"]}, {name, value}}};
  };
  if (action == "doubleclick") return on_element("click", "kind", "double");
  if (action == "rightclick") return on_element("click", "kind", "right");
  if (action == "check" || action == "uncheck") return on_element("check", "checked", action == "check");
  if (action == "press") return on_element(action, "key", text);
  if (action == "select") return on_element(action, "options", Value::List{text});
  if (action == "drag") return on_element(action, "to", text);
  if (action.starts_with("scroll "))
    return on_element("scroll", "direction", action.substr(action.find(' ') + 1));
  if (action == "open") return {"navigate", Value::Object{{"to", text}}};
  if (action == "back") return {"navigate", Value::Object{{"to", action}}};
  return on_element(action, "text", text);
}

Result<Value> perform(Conversation& conversation) {
  const Value action = Value::Object{
      {"type", "string"},
      {"enum", Value::List{"click", "doubleclick", "rightclick", "hover", "fill", "type", "press", "select",
                           "check", "uncheck", "drag", "scroll down", "scroll up", "scroll top",
                           "scroll bottom", "open", "back", "none"}}};
  const Value text = schema::field_schema("string");
  std::optional<Step> step;
  const auto read = [&](const Value& reply) -> Result<Value> {
    HAG_TRY(schema::conform(Value::Object{{"action", reply["action"]}},
                            schema::object_schema({{"action", action}})));
    if (reply["action"] == "none") return reply;
    const llm::ToolCall call = call_meant_by(reply);
    step = HAG_TRY(step_for(call.name, *call.arguments, conversation.snapshot));
    return reply;
  };
  const Question question{prompts::perform,
                          schema::object_schema(with_offer_fields(
                              conversation.task, {{"action", action}, {"ref", text}, {"text", text}})),
                          read};
  const Value reply = HAG_TRY(
      go_through_page(conversation, question, question, [&](const Value&) { return step.has_value(); }));
  if (!step)
    return failure("the model found no action for that: " +
                   as_data(conversation.secrets(), reply["text"].text_or_empty()));
  Value::Object done = reply.as_object();
  done.emplace_back("as_code", HAG_TRY(conversation.perform(*step)));
  const Question revision{prompts::perform, schema::object_schema(with_offer_fields(conversation.task, {})),
                          [](const Value& /*reply*/) { return Value(); }};
  return settle_body(conversation, revision, done, nullptr);
}

}  // namespace

Result<Value> object_in(std::string_view text) {
  const size_t begin = text.find('{');
  const size_t end = text.rfind('}');
  if (begin == std::string_view::npos || end == std::string_view::npos || end < begin) {
    return failure("it is not a JSON object");
  }
  return parse_value(text.substr(begin, end - begin + 1)).map_error([](const Error& error) {
    return Error{ErrorKind::failure, "it is not valid JSON: " + error.message};
  });
}

Result<Value> ask_once(Conversation& conversation) {
  if (conversation.task.verb == Task::Verb::perform) return perform(conversation);
  return conversation.task.verb == Task::Verb::ask ? ask(conversation) : extract(conversation);
}

}  // namespace hag::agent
