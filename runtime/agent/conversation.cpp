#include "runtime/agent/conversation.hpp"

#include <fmt/format.h>

#include "runtime/agent/answers.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/agent/elements_in_words.hpp"
#include "runtime/agent/prompts.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr Duration settling_time = std::chrono::seconds(2);
constexpr size_t smallest_part = 1500;
constexpr size_t longest_markup = 20'000;
constexpr size_t longest_markup_text = 60;

// The reference of the element that a step acts on, or "".
std::string target_of(const Step& step) {
  for (const Value& operand : step.operands) {
    if (operand.is(Value::Type::locator)) return operand.as_locator().node().name;
  }
  return "";
}

std::string encode_for_url(std::string_view secret) {
  return net::percent_encode(secret);
}

// Only a stand-in on its own is turned back. Inside other text, such as a URL, a page could aim it.
Value with_whole_secrets(const Secrets& secrets, Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = with_whole_secrets(secrets, item);
  } else if (value.is(Value::Type::object)) {
    for (auto& [name, field] : value.edit_object()) field = with_whole_secrets(secrets, field);
  } else if (value.text_or_empty().starts_with('{')) {
    for (const std::string& name : secret_names(secrets)) {
      if (value == stand_in(name)) return reveal(secrets, value);
    }
  }
  return value;
}

std::string text_in(const llm::Request& request) {
  std::string prompt;
  for (const llm::Part& part : request.parts) {
    if (const auto* text = std::get_if<llm::TextPart>(&part))
      prompt += (prompt.empty() ? "" : "\n") + text->text;
  }
  return prompt;
}

// Empty if the request has none.
std::string image_in(const llm::Request& request) {
  for (const llm::Part& part : request.parts) {
    if (const auto* image = std::get_if<llm::ImagePart>(&part)) return image->bytes;
  }
  return "";
}

std::string text_in(const llm::Reply& reply) {
  std::string said = reply.text + "\n";
  for (const llm::ToolCall& made : reply.calls) {
    said += fmt::format("{} {}\n", made.name,
                        made.arguments ? dump_value(*made.arguments) : made.arguments.error().message);
  }
  return said;
}

}  // namespace

Conversation::Conversation(Agent::State& run, llm::Model& model, Page& driven, const Task& given)
    : page(driven),
      task(given),
      deadline(given.within, driven.options().cancellation),
      policy{driven.options().secrets, run.settings.allowed_hosts, given.named_hosts},
      part_bytes(run.settings.max_snapshot_bytes),
      run_(run),
      model_(model),
      number_(++run.tasks) {}

Result<void> Conversation::look(const Value::List& tags) {
  HAG_TRY(deadline.cancellation().wait_while_paused());
  // Some pages never go quiet, and the model still needs its time.
  const Duration patience = std::min(settling_time, deadline.remaining() / 8);
  HAG_TRY(browser::wait_until_settled(page, deadline.at_most(patience)));
  tabs_ = HAG_TRY(tab_lines(page, step_deadline()));
  std::string version = HAG_TRY(browser::page_version(page, step_deadline()));
  if (version == version_ && tags.empty()) return {};
  // A huge page takes as long to read as to load. A scope that is missing should fail sooner.
  const Deadline reading = task.scope ? step_deadline() : deadline.at_most(page.options().load_timeout);
  snapshot = HAG_TRY(take_snapshot(page, {.scope = task.scope, .tags = tags}, reading));
  version_ = std::move(version);
  has_unseen_secret_field_ = false;
  if (task.author != nullptr) task.author->on_look();
  for (Line& line : snapshot.lines) {
    // A field may cut a secret short or format it, and then it would not be recognised.
    const size_t value = line.rest.find(" value=");
    if (!line.value_has_secret && secret_fields_.contains(line.ref) && value != std::string::npos) {
      line.rest = line.rest.substr(0, value) + " filled";
    }
    if (line.value_has_secret) secret_fields_.insert(line.ref);
  }
  if (settings().rewrite_snapshot)
    snapshot.reword(concealed(HAG_TRY(settings().rewrite_snapshot(page, snapshot.text()))));
  return {};
}

Result<std::string> Conversation::screenshot(Marks marks) {
  return take_screenshot(page, marks, secret_fields_, step_deadline());
}

browser::Guard Conversation::guard() const {
  // The first runs on another thread, so it has a copy of its own.
  return {[copy = policy](const std::string& url) { return copy.may_load(url).has_value(); },
          [this](const std::string& origin, const std::string& text) {
            // A local file gives the same origin as a sandboxed frame from anywhere.
            return policy.may_enter(origin == "null" && aims_at_local_file_ ? "file://" : origin, text);
          }};
}

Result<void> Conversation::set_guard() {
  return browser::set_guard(page, guard());
}

llm::Request Conversation::begin_request(std::string_view instructions) const {
  std::string system = fmt::format("{}{}", prompts::reading, instructions);
  if (task.author != nullptr) system += "\n\n" + task.author->manual();
  if (!settings().system_message.empty()) system += "\n\n" + concealed(settings().system_message);
  if (settings().rewrite_system_message) system = concealed(settings().rewrite_system_message(system));

  std::string text = "# Task\n" + concealed(task.instruction) + "\n";
  if (const std::vector<std::string> names = secret_names(secrets()); task.acts() && !names.empty()) {
    text += "\nSecrets that you may type:";
    for (const std::string& name : names) text += " " + stand_in(name);
    text += "\n";
  }
  if (!task.already_done.empty()) text += "\nA script began the task. Do not repeat what it did:\n";
  for (const std::string& step : task.already_done) text += "- " + concealed(step) + "\n";
  if ((task.acts() || task.author != nullptr) && !task.body_failure.empty())
    text += "The script stopped: " + as_data(secrets(), task.body_failure) + "\n";
  if (task.author != nullptr) text += task.author->brief();
  return {.system = std::move(system), .parts = {llm::TextPart{std::move(text), true}}};
}

Result<void> Conversation::add_page(llm::Request& request, const std::string& body) {
  shown_bytes_ = body.size();
  request.parts.emplace_back(llm::TextPart{fmt::format("# Page\n{}{}{}", tabs_, snapshot.head, body)});
  if (task.visual) {
    request.parts.emplace_back(llm::ImagePart{HAG_TRY(screenshot(Marks::on_controls))});
  }
  return {};
}

Result<void> Conversation::check_limits() const {
  HAG_TRY(deadline.cancellation().wait_while_paused());
  if (deadline.is_over()) {
    return failure("the model did not finish within " + to_string(Value(task.within)),
                   {"allow more time with `within`"});
  }
  const auto reached = [](std::int64_t used, std::int64_t limit) { return limit > 0 && used >= limit; };
  const Settings& limits = settings();
  if (reached(tokens_, limits.max_task_tokens)) {
    return failure(
        fmt::format("this step has used {} tokens, and its limit is {}", tokens_, limits.max_task_tokens));
  }
  if (reached(limits.spent->tokens, limits.max_run_tokens)) {
    return failure(fmt::format("the run has used {} tokens, and its limit is {}", limits.spent->tokens.load(),
                               limits.max_run_tokens));
  }
  if (reached(limits.spent->steps++, limits.max_run_steps)) {
    return failure(fmt::format("the run has reached its limit of {} model calls", limits.max_run_steps));
  }
  return {};
}

Result<llm::Reply> Conversation::complete(const llm::Request& request) {
  HAG_TRY(check_limits());
  const auto start = Clock::now();
  llm::Reply reply = HAG_TRY(model_.complete(request, deadline));
  const llm::Usage& usage = reply.usage;
  ++steps_;
  tokens_ += usage.input_tokens + usage.output_tokens;
  run_.settings.spent->tokens += usage.input_tokens + usage.output_tokens;
  if (const Listener& listener = page.options().listener) {
    listener(ModelCalled{model_.name(), elapsed_since(start), usage.input_tokens, usage.cached_tokens,
                         usage.output_tokens, secrets().mask(text_in(request)),
                         secrets().mask(text_in(reply)), image_in(request)});
  }
  if (!settings().debug_folder.empty()) HAG_TRY(write_debug(request, reply));

  if (reply.stop == llm::Reply::Stop::refused) {
    return failure("the model refused" + (reply.text.empty() ? "" : ": " + as_data(secrets(), reply.text)));
  }
  if (reply.stop == llm::Reply::Stop::too_long) {
    const size_t shown = std::min(shown_bytes_, part_bytes);
    if (shown <= smallest_part) {
      return failure(
          fmt::format("the task does not fit the context of {}, even with a small part of the page",
                      model_.name()),
          {"give the model a larger context, or split the task"});
    }
    part_bytes = std::max(smallest_part, shown / 2);
  }
  return reply;
}

Result<void> Conversation::write_debug(const llm::Request& request, const llm::Reply& reply) {
  const std::filesystem::path folder =
      settings().debug_folder / fmt::format("task-{}", number_) / fmt::format("step-{}", steps_);
  std::string prompt = request.system + "\n";
  for (const llm::ToolSpec& tool : request.tools) {
    prompt += fmt::format("\ntool {}: {} {}\n", tool.name, tool.description, dump_value(tool.parameters));
  }
  if (request.reply_schema) prompt += "\nreply schema: " + dump_value(*request.reply_schema) + "\n";
  HAG_TRY(write_file(folder / "prompt.txt", secrets().mask(prompt + "\n" + text_in(request))));
  HAG_TRY(write_file(folder / "reply.txt", secrets().mask(text_in(reply))));
  HAG_TRY(write_file(folder / "snapshot.txt", snapshot.head + snapshot.text()));
  Result<std::string> image = image_in(request);
  if (image->empty()) image = screenshot(Marks::none);
  // A page that cannot be pictured just now must not fail a task that would pass without debugging.
  return image ? write_file(folder / "screenshot.png", *image) : Result<void>();
}

// Editing a secret in its field would leave text that is no longer recognised, and so is shown.
Result<void> Conversation::check_keys(const Step& step, const std::string& target) const {
  if (!has_trait(step.verb, Trait::strikes_keys) || !has_secrets(secrets())) return {};
  if (const Value* key = operand_of(step, OperandRole::key)) {
    if (is_paste(key->text_or_empty()))
      return failure("pasting is not allowed while there are secrets; use fill");
    if (leaves_text_alone(key->text_or_empty())) return {};
  }
  if (secret_fields_.contains(target))
    return failure("that field holds a secret, so it can only be replaced, with fill");
  const auto is_on_page = [&](const std::string& ref) { return snapshot.find(ref) != nullptr; };
  if (target.empty() && (has_unseen_secret_field_ || std::ranges::any_of(secret_fields_, is_on_page))) {
    return failure(
        "a field on this page holds a secret, so give the ref of the element that should get the keys");
  }
  return {};
}

Result<void> Conversation::admit(const Step& step, const std::string& target) {
  HAG_TRY(check_keys(step, target));
  const bool enters = operand_of(step, OperandRole::text) || operand_of(step, OperandRole::choice);
  if (enters && std::ranges::any_of(step.operands, &Value::is_secret)) {
    secret_fields_.insert(target);
    has_unseen_secret_field_ = true;
  }
  return {};
}

Result<std::string> Conversation::perform(const Step& step) {
  HAG_TRY(deadline.cancellation().wait_while_paused());
  const bool opens = operand_of(step, OperandRole::address) != nullptr;
  const bool enters_text = operand_of(step, OperandRole::text) != nullptr;
  const bool enters = enters_text || operand_of(step, OperandRole::choice) != nullptr;
  Step real = step;
  real.place = task.place;
  if (opens || enters)
    real.operands = reveal(secrets(), step.operands, opens ? encode_for_url : nullptr).as_list();
  if (opens) HAG_TRY(policy.may_load(operand_of(real, OperandRole::address)->as_text()));
  if (deadline.remaining() < page.options().load_timeout) {
    real.options.within = (opens ? deadline : step_deadline()).remaining();
  }

  HAG_TRY(admit(real, target_of(step)));
  if (task.author != nullptr) HAG_TRY(task.author->before_step(real));
  version_.clear();
  const Line* target = snapshot.find(target_of(step));
  aims_at_local_file_ = target != nullptr && target->is_in_local_file;
  const bool has_secret = std::ranges::any_of(real.operands, &Value::is_secret);
  const ElementsInWords readable(page, step, snapshot);
  // What is a mistake in a script is only a failed attempt for a model.
  const auto work = [&] { return page.perform(real); };
  HAG_TRY((task.done != nullptr ? task.done->perform(page, real, work) : work()).map_error([](Error error) {
    if (error.kind == ErrorKind::usage) error.kind = ErrorKind::failure;
    return error;
  }));
  if (enters_text && has_trait(step.verb, Trait::replaces) && !has_secret)
    secret_fields_.erase(target_of(step));
  return task.author != nullptr ? task.author->after_step() : "";
}

// The arguments keep their stand-ins: there is no telling where a tool sends what it is given.
Result<Value> Conversation::call(const Tool& tool, const Value& arguments) {
  HAG_TRY(deadline.cancellation().wait_while_paused());
  if (task.done != nullptr) HAG_TRY(task.done->call(tool.name, arguments));
  version_.clear();
  // An action is the script's own code, and types its secrets where it likes.
  HAG_TRY(browser::set_guard(page, {.may_load = guard().may_load}));
  Result<Value> result = tool.call(arguments, deadline);
  if (!result && result.error().kind != ErrorKind::failure) return result;
  HAG_TRY(set_guard());
  return result;
}

// Code runs under a guard of its own.
Result<void> Conversation::take_page_back() {
  version_.clear();
  return task.acts() ? set_guard() : Result<void>();
}

Result<std::string> Conversation::run_code(const std::string& code, bool may_act) {
  HAG_TRY(deadline.cancellation().wait_while_paused());
  Result<std::string> result = task.author->run(code, may_act);
  HAG_TRY(take_page_back());
  return result;
}

Result<void> Conversation::offer(const Value& reply, const Value& answer) {
  if (task.acts() && !reply["body"].text_or_empty().empty())
    HAG_TRY(browser::wait_until_settled(page, deadline.at_most(settling_time)));
  Result<void> kept = task.author->consider(reply, answer);
  HAG_TRY(take_page_back());
  if (!kept && kept.error().kind == ErrorKind::failure)
    note("the body was turned down: " + in_one_line(kept.error()));
  return kept;
}

bool Conversation::spend_body_call() {
  return body_calls_++ < settings().max_body_calls;
}

Result<bool> Conversation::ask_apart(const std::string& question) {
  if (!spend_body_call()) return failure("no call of the model is left to confirm the body");
  const Value schema = schema::object_schema(
      {{"reason", schema::field_schema("string")}, {"answer", schema::field_schema("boolean")}});
  const std::string text =
      fmt::format("# Task\n{}\n\n# Question\n{}\n", concealed(task.instruction), question);
  const Result<llm::Reply> reply = complete(
      {.system = std::string(prompts::apart), .parts = {llm::TextPart{text}}, .reply_schema = schema});
  if (deadline.is_cancelled()) return interrupted();
  // The task is done, so a model that breaks down here costs only the body.
  if (!reply) return failure("the body could not be confirmed: " + reply.error().message);
  return HAG_TRY(object_in(reply->text))["answer"].is_true();
}

// Text is cut only after its secrets are concealed, since a piece of one would not be recognised.
Result<std::string> Conversation::markup(const std::optional<Locator>& scope) {
  const Value lines = HAG_TRY(browser::observe(page, scope, "markup", nullptr, step_deadline()));
  std::string text;
  for (const Value& line : lines.list_or_empty()) {
    if (text.size() > std::min(longest_markup, part_bytes / 2)) return text + "(the rest does not fit)\n";
    text.append(static_cast<size_t>(line["depth"].number_or(0)), ' ');
    text += conceal_page_text(secrets(), line["selector"].text_or_empty());
    const std::string shown = conceal_page_text(secrets(), line["text"].text_or_empty());
    const std::string_view start(shown.data(),
                                 shown.size() - after_code_points(shown, longest_markup_text).size());
    text += (shown.empty() ? "" : " " + dump_value(start)) + "\n";
  }
  return text;
}

Result<Value> Conversation::accept(const Value& answer) const {
  const Value type = task.type.value_or(schema::field_schema("string"));
  return with_whole_secrets(secrets(), with_blanks_as_null(HAG_TRY(schema::conform(answer, type)), type));
}

void Conversation::note(std::string_view text) const {
  if (const Listener& listener = page.options().listener) listener(Note{secrets().mask(text)});
}

std::string Conversation::concealed(std::string_view text) const {
  return conceal(secrets(), text);
}

std::string in_one_line(const Error& error) {
  std::string line = error.message;
  for (const std::string& hint : error.hints) line += "; " + hint;
  return line;
}

std::string complaint_about(const llm::Reply& reply) {
  if (reply.stop == llm::Reply::Stop::cut_off) return "the reply was cut off at the output limit";
  return reply.stop == llm::Reply::Stop::malformed ? "the reply was malformed" : "";
}

}  // namespace hag::agent
