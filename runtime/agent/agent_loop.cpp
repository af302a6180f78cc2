// The loop of `ai`: show the page, do what the model calls, and tell it what happened.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/agent/conversation.hpp"
#include "runtime/agent/prompts.hpp"
#include "runtime/agent/tools.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr size_t max_calls_in_reply = 25;
constexpr size_t longest_remark = 1000;
constexpr size_t longest_value = 20'000;
// Times that the same calls may be made on the same page.
constexpr int repeats_before_warning = 2;
constexpr int max_repeats = 4;

// `text`, or its start and a word on what is missing.
std::string at_most(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0) == 0x80) --bytes;
  return fmt::format("{}… ({} more bytes do not fit)", text.substr(0, bytes), text.size() - bytes);
}

Value::List tags_in(std::string_view query) {
  Value::List tags;
  for (size_t at = 0; at < query.size();) {
    const size_t end = std::min(query.find_first_of(" ,<>", at), query.size());
    if (end > at) tags.emplace_back(lower_ascii(query.substr(at, end - at)));
    at = end + 1;
  }
  return tags;
}

class AgentLoop {
 public:
  explicit AgentLoop(Conversation& conversation)
      : conversation_(conversation), tools_(tools_for(conversation.task, conversation.secrets())) {}

  Result<Value> run() {
    while (!ending_ && !answer_) HAG_TRY(step());
    // The task is done, so nothing that goes wrong with its body fails it.
    while (!ending_ && conversation_.spend_body_call()) {
      const Result<void> taken = step();
      if (!taken && taken.error().kind == ErrorKind::interrupted) return interrupted();
      if (!taken) break;
    }
    return ending_ ? *ending_ : *answer_;
  }

 private:
  Result<void> step() {
    const int max_steps = conversation_.task.max_steps.value_or(conversation_.settings().max_task_steps);
    if (max_steps > 0 && std::ssize(history_) == max_steps) {
      return failure("the model did not finish in " + counted(static_cast<size_t>(max_steps), "step"),
                     {fmt::format("allow more with: using {{max_steps: {}}}", max_steps * 2)});
    }
    if (!keeps_view_) HAG_TRY(conversation_.look());
    const llm::Reply reply = HAG_TRY(conversation_.complete(HAG_TRY(next_request())));
    return reply.stop == llm::Reply::Stop::too_long ? Result<void>() : take_turn(reply);
  }

  // What never changes comes first, then what only grows, then the page: so a provider's cache hits.
  Result<llm::Request> next_request() {
    llm::Request request = conversation_.begin_request(prompts::ai);
    request.tools = tools_;
    for (const std::string& turn : history_) {
      request.parts.emplace_back(llm::TextPart{turn, &turn == &history_.back()});
    }
    const std::vector<std::string> parts =
        (found_ ? *found_ : conversation_.snapshot).parts(conversation_.part_bytes);
    if (conversation_.snapshot.url != url_ || part_ >= parts.size()) part_ = 0;
    url_ = conversation_.snapshot.url;
    std::string body = found_ ? "Only what your search found is shown.\n" : "";
    if (parts.size() > 1) {
      body += fmt::format("This is part {} of {}. Use `look` for another part, or to search.\n", part_ + 1,
                          parts.size());
    }
    HAG_TRY(conversation_.add_page(request, body + parts[part_]));
    if (!markup_.empty()) request.parts.emplace_back(llm::TextPart{"# Markup\n" + markup_});
    if (picture_) request.parts.emplace_back(llm::ImagePart{*picture_});
    return request;
  }

  Result<void> take_turn(const llm::Reply& reply) {
    keeps_view_ = false;
    picture_.reset();
    markup_.clear();
    found_.reset();
    turn_ = fmt::format("# Step {}\n", history_.size() + 1);
    if (!reply.text.empty()) turn_ += "You said: " + dump_value(at_most(reply.text, longest_remark)) + "\n";

    std::string complaint = complaint_about(reply);
    if (complaint.empty() && reply.calls.empty())
      complaint = "it called no tool; to end the task, call `done` or `fail`";
    if (complaint.empty()) {
      HAG_TRY(notice_circles(reply.calls));
      complaint = HAG_TRY(make_calls(reply.calls));
    }
    bad_replies_ = complaint.empty() ? 0 : bad_replies_ + 1;
    if (bad_replies_ == max_bad_replies) {
      std::vector<std::string> hints;
      if (!reply.text.empty())
        hints.push_back("it said: " +
                        dump_value(at_most(conversation_.concealed(reply.text), longest_remark)));
      return failure(
          fmt::format("the model's reply was unusable {} times in a row: {}", bad_replies_, complaint),
          hints);
    }
    if (!complaint.empty()) turn_ += "Your reply could not be used: " + complaint + "\n";
    history_.push_back(std::move(turn_));
    return {};
  }

  // References change when a page is loaded again, so they are no part of what is compared.
  Result<void> notice_circles(const std::vector<llm::ToolCall>& calls) {
    const Snapshot& snapshot = conversation_.snapshot;
    std::string situation = snapshot.head;
    for (const Line& line : snapshot.lines) situation += line.label + line.rest;
    for (const llm::ToolCall& call : calls) {
      if (call.name == "wait" || call.name == "done" || !call.arguments ||
          !call.arguments->is(Value::Type::object))
        return {};
      situation += call.name;
      for (const auto& [name, value] : call.arguments->as_object()) {
        const Line* line = snapshot.find(value.text_or_empty());
        situation += line != nullptr ? std::to_string(line - snapshot.lines.data()) : dump_value(value);
      }
    }
    const int times = ++situations_[std::hash<std::string>()(situation)];
    if (times > max_repeats) {
      return failure(fmt::format(
          "the model is going in circles: it has made the same `{}` call on the same page {} times",
          calls.front().name, times));
    }
    if (times >= repeats_before_warning)
      turn_ += "You have done just this on this very page before. Try something else, or call `fail`.\n";
    return {};
  }

  // Gives a complaint if a call is not well formed, else "".
  Result<std::string> make_calls(const std::vector<llm::ToolCall>& calls) {
    size_t made = 0;
    for (const llm::ToolCall& call : calls) {
      const auto tool = std::ranges::find(tools_, call.name, &llm::ToolSpec::name);
      if (tool == tools_.end()) return fmt::format("there is no tool {}", dump_value(call.name));
      if (!call.arguments) return fmt::format("the arguments of `{}` are not valid JSON", call.name);
      const auto from_end = static_cast<size_t>(tools_.end() - tool);
      const std::vector<Tool>& own = conversation_.task.tools;
      const bool is_own = from_end <= own.size();
      // The task's own tools check their arguments themselves.
      const Result<Value> arguments =
          is_own ? call.arguments : schema::conform(*call.arguments, tool->parameters);
      if (!arguments)
        return fmt::format("in the arguments of `{}`, {}", call.name, in_one_line(arguments.error()));

      turn_ += retold(call) + " -> ";
      const Result<std::string> result =
          is_own ? use(own[own.size() - from_end], *arguments) : obey(call.name, *arguments);
      if (!result && result.error().kind != ErrorKind::failure) return tl::unexpected(result.error());
      turn_ +=
          (result ? *result : "failed: " + as_data(conversation_.secrets(), in_one_line(result.error()))) +
          "\n";
      if (++made < calls.size() && (!result || ending_ || made == max_calls_in_reply)) {
        turn_ += "The calls after this one were not made.\n";
        break;
      }
    }
    return "";
  }

  // The call, with what its reference stood for.
  std::string retold(const llm::ToolCall& call) const {
    const Result<const Line*> line = line_for((*call.arguments)["ref"], conversation_.snapshot);
    return fmt::format("{} {}{}", call.name, dump_value(*call.arguments),
                       line ? " on " + (*line)->label : "");
  }

  Result<std::string> use(const Tool& tool, const Value& arguments) {
    HAG_TRY(check_not_done());
    conversation_.note(fmt::format("the model calls {}({})", tool.name, dump_value(arguments)));
    const Value result = HAG_TRY(conversation_.call(tool, arguments));
    Author* author = conversation_.task.author;
    return at_most(dump_value(conceal_value(conversation_.secrets(), result)), conversation_.part_bytes / 2) +
           as_code(author != nullptr ? author->after_call(tool.name, arguments, result) : "");
  }

  static std::string as_code(const std::string& line) { return line.empty() ? "" : "; as code: " + line; }

  Result<void> check_not_done() const {
    if (!answer_) return {};
    return failure("you have said that the task is done, so only its body is left to mend");
  }

  Result<void> finish(const Value& arguments) {
    const Value answer = HAG_TRY(conversation_.accept(arguments["answer"]));
    Result<void> kept =
        conversation_.task.author != nullptr ? conversation_.offer(arguments, answer) : Result<void>();
    if (kept) {
      // A reply that drops its body does not take back the answer that went with it.
      ending_ = answer_ && arguments["body"].text_or_empty().empty() ? *answer_ : answer;
      return {};
    }
    if (!answer_) answer_ = answer;
    if (kept.error().kind != ErrorKind::failure) return kept;
    return failure("the task stays done, but the body cannot be kept. Mend it, and call `done` again: " +
                   in_one_line(kept.error()));
  }

  Result<std::string> show_markup(const Value& ref) {
    std::optional<Locator> scope = conversation_.task.scope;
    if (!ref.text_or_empty().empty()) scope = referenced(HAG_TRY(line_for(ref, conversation_.snapshot))->ref);
    markup_ = HAG_TRY(conversation_.markup(scope));
    return "shown with the next page";
  }

  Result<std::string> obey(const std::string& tool, const Value& arguments) {
    if (tool == "look") return look(arguments["at"].as_text(), arguments["query"].text_or_empty());
    if (tool == "note") return note(arguments);
    if (tool == "markup") return show_markup(arguments["ref"]);
    if (tool == "run") {
      keeps_view_ = false;
      return at_most(HAG_TRY(conversation_.run_code(arguments["code"].as_text(), !answer_)),
                     std::min(longest_value, conversation_.part_bytes / 2));
    }
    if (tool == "done") {
      HAG_TRY(finish(arguments));
    } else if (tool == "fail") {
      ending_ =
          failure("the model gave up: " + as_data(conversation_.secrets(), arguments["reason"].as_text()));
    } else {
      HAG_TRY(check_not_done());
      const Step step = HAG_TRY(step_for(tool, arguments, conversation_.snapshot));
      keeps_view_ = false;
      const Value before = last_dialog();
      const std::string line = as_code(HAG_TRY(conversation_.perform(step)));
      if (const Value dialog = last_dialog(); dialog != before) {
        return "ok, and a dialog said " + as_data(conversation_.secrets(), dialog.text_or_empty()) + line;
      }
      return "ok" + line;
    }
    return "ok";
  }

  Value last_dialog() { return conversation_.page.read({.kind = Query::Kind::dialog}).value_or(Value()); }

  Result<std::string> look(const std::string& at, const std::string& query) {
    if (at == "text") {
      const Locator region = referenced(HAG_TRY(line_for(query, conversation_.snapshot))->ref);
      const Snapshot seen =
          HAG_TRY(take_snapshot(conversation_.page, {.scope = region}, conversation_.step_deadline()));
      std::string text;
      for (const Line& line : seen.lines) {
        const size_t quote_at = line.label.find('"');
        if (quote_at != std::string::npos) text += line.label.substr(quote_at) + " ";
      }
      return at_most(text, conversation_.part_bytes / 2);
    }
    if (at == "screenshot") {
      if (!conversation_.task.visual) picture_ = HAG_TRY(conversation_.screenshot(Marks::none));
    } else if (at == "tags") {
      HAG_TRY(conversation_.look(tags_in(query)));
      keeps_view_ = true;
    } else if (at == "search") {
      found_ = conversation_.snapshot.search(query);
      part_ = 0;
      keeps_view_ = true;
      if (found_->lines.empty()) {
        found_.reset();
        return "no line has that";
      }
    } else {
      const size_t count = conversation_.snapshot.parts(conversation_.part_bytes).size();
      const size_t wanted = std::strtoul(query.c_str(), nullptr, 10);
      if (wanted < 1 || wanted > count)
        return failure(fmt::format("the query must be a part's number, from 1 to {}", count));
      part_ = wanted - 1;
    }
    return "shown with the next page";
  }

  Result<std::string> note(const Value& arguments) {
    conversation_.note("the model notes: " + dump_value(arguments["text"]));
    if (!arguments["screenshot"].is_true()) return "ok";
    // The name is ours, so a model cannot choose where a file goes.
    const std::filesystem::path path = conversation_.page.options().results_folder /
                                       fmt::format("ai-{}-{}.png", conversation_.number(), ++screenshots_);
    HAG_TRY(write_file(path, HAG_TRY(conversation_.screenshot(Marks::none))));
    conversation_.note("the model saved " + path.string());
    return "ok";
  }

  Conversation& conversation_;
  std::vector<llm::ToolSpec> tools_;
  std::vector<std::string> history_;
  std::string turn_;  // The entry of the history that is being written.
  std::optional<Result<Value>> ending_;
  std::optional<Value> answer_;  // Of a task that is done, while its body is being mended.
  std::map<size_t, int> situations_;
  int bad_replies_ = 0;
  int screenshots_ = 0;

  // What the next request shows.
  std::string url_;
  size_t part_ = 0;
  bool keeps_view_ = false;
  std::optional<Snapshot> found_;
  std::optional<std::string> picture_;
  std::string markup_;
};

}  // namespace

Result<Value> run_agent_loop(Conversation& conversation) {
  return AgentLoop(conversation).run();
}

}  // namespace hag::agent
