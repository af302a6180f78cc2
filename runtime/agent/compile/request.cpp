// Asks the model how to read its answer from the page, in a form that cannot hold code or the answer itself.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/agent/compile/answers.hpp"
#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/agent/conversation.hpp"
#include "runtime/agent/prompts.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr size_t longest_outline = 30'000;
constexpr size_t longest_outline_text = 160;
constexpr size_t most_items_shown = 3;

Value choice_of(Value::List choices) {
  return Value::Object{{"type", "string"}, {"enum", std::move(choices)}};
}

Value reply_form(bool is_ask) {
  const Value text = schema::field_schema("string");
  const Value possible = schema::field_schema("boolean");
  if (is_ask) {
    return schema::object_schema(
        {{"possible", possible},
         {"css", text},
         {"containing", text},
         {"state", choice_of({"visible", "checked", "unchecked", "enabled", "disabled"})}});
  }
  const Value read =
      choice_of({"rows", "text", "value", "attribute", "count", "present", "absent", "checked"});
  const Value way = schema::object_schema(
      {{"path", text}, {"read", read}, {"css", text}, {"attribute?", text}, {"pattern?", text}});
  return schema::object_schema(
      {{"possible", possible}, {"ways", Value::Object{{"type", "array"}, {"items", way}}}});
}

void add_paths(const Value& answer, const std::string& path, std::vector<std::string>& paths) {
  if (answer.is(Value::Type::object)) {
    for (const auto& [name, field] : answer.as_object())
      add_paths(field, fmt::format("{}.{}", path, name), paths);
    return;
  }
  if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
  for (const Value& item : answer.list_or_empty()) add_paths(item, path + "[]", paths);
}

Value shortened(Value answer) {
  if (answer.is(Value::Type::list))
    answer.edit_list().resize(std::min(answer.as_list().size(), most_items_shown));
  return answer;
}

// Text is cut only after its secrets are concealed, since a piece of one would not be recognised.
Result<std::string> outline(Conversation& conversation) {
  const Value lines = HAG_TRY(browser::observe(conversation.page, conversation.task.scope, "outline", nullptr,
                                               conversation.step_deadline()));
  std::string text;
  for (const Value& line : lines.list_or_empty()) {
    if (text.size() > std::min(longest_outline, conversation.part_bytes)) break;
    text.append(static_cast<size_t>(line["depth"].number_or(0)), ' ');
    text += conversation.concealed(line["markup"].text_or_empty());
    const std::string shown = conversation.concealed(line["text"].text_or_empty());
    text += (shown.empty() ? "" : " " + dump_value(shown.substr(0, longest_outline_text))) + "\n";
  }
  return text;
}

// Turns a reply into a reading. A failure is for the model to repair.
class FormReader {
 public:
  FormReader(const Conversation& conversation, const Value& reply, const Value& answer)
      : conversation_(conversation), reply_(reply), data_(spellings_in(answer)) {
    std::ranges::copy(variable_texts(conversation), std::back_inserter(data_));
  }

  Result<Reading> evidence() const {
    static const RE2 everything(R"(\s*(|\*|html|body|main|div|p|:root)\s*)");
    const std::string& selector = reply_["css"].text_or_empty();
    const std::string& words = reply_["containing"].text_or_empty();
    const std::string& state = reply_["state"].text_or_empty();
    if (words.empty() && RE2::FullMatch(selector, everything)) return failure("any page has that");
    if (includes(words, Pattern{R"(\d)"}) && !has_words(conversation_.task.instruction, words))
      return failure("`containing` has a figure from the page's data");
    Locator target = selector.empty() ? text(words) : HAG_TRY(selected(selector, false));
    if (!selector.empty() && !words.empty()) target = target.containing(words);
    if (state == "visible") return read_of(Query::Kind::visible, target);
    Reading reading =
        read_of(state.ends_with("checked") ? Query::Kind::checked : Query::Kind::enabled, target);
    return state == "checked" || state == "enabled" ? reading : applied(Reading::Kind::negation, reading);
  }

  // `samples` are the values that the answer has at `path`.
  Result<Reading> at(const std::string& path, const Value::List& samples) const {
    const auto sample = std::ranges::find_if_not(samples, &Value::is_null);
    if (sample == samples.end())
      return failure(path + " is never there, so no way to read it can be checked");
    if (sample->is(Value::Type::object)) return object_at(path, *sample, samples);

    const Value::List& ways = reply_["ways"].list_or_empty();
    const auto way = std::ranges::find_if(ways, [&](const Value& one) { return one["path"] == path; });
    if (way == ways.end()) return failure("there is no way for the path " + path);
    if (!sample->is(Value::Type::list))
      return leaf(*way, sample->type(), path.find("[]") != std::string::npos);

    Value::List items;
    for (const Value& list : samples) std::ranges::copy(list.list_or_empty(), std::back_inserter(items));
    Reading each = applied(Reading::Kind::each, HAG_TRY(at(path + "[]", items)));
    each.target = HAG_TRY(selected((*way)["css"].text_or_empty(), false));
    return each;
  }

 private:
  Result<Reading> object_at(const std::string& path, const Value& sample, const Value::List& samples) const {
    Reading object{.kind = Reading::Kind::object};
    for (const auto& field : sample.as_object()) {
      Value::List values;
      for (const Value& one : samples) values.push_back(one[field.first]);
      object.parts.push_back(HAG_TRY(at(fmt::format("{}.{}", path, field.first), values)));
      object.parts.back().field = field.first;
    }
    return object;
  }

  Result<Reading> leaf(const Value& way, Value::Type type, bool is_in_row) const {
    const std::string& read = way["read"].text_or_empty();
    const std::string& selector = way["css"].text_or_empty();
    const std::string& pattern = way["pattern"].text_or_empty();
    std::optional<Locator> target;
    if (!selector.empty() || !(is_in_row || conversation_.task.scope))
      target = HAG_TRY(selected(selector, is_in_row));

    if (read == "count") return read_of(Query::Kind::count, target);
    if (read == "checked") return read_of(Query::Kind::checked, target);
    if (read == "present" || read == "absent") {
      const Reading present = read_of(Query::Kind::visible, target);
      return read == "present" ? present : applied(Reading::Kind::negation, present);
    }
    Reading reading = read == "attribute"
                          ? read_of(Query::Kind::attribute, target, way["attribute"].text_or_empty())
                          : read_of(read == "value" ? Query::Kind::value : Query::Kind::text, target);
    if (!pattern.empty()) {
      if (!RE2(pattern, RE2::Quiet).ok()) return failure(fmt::format("RE2 cannot read /{}/", pattern));
      HAG_TRY(check_for_data(pattern));
      const bool tests = type == Value::Type::boolean;
      reading = applied(tests ? Reading::Kind::matches : Reading::Kind::capture, std::move(reading), pattern);
    }
    return type == Value::Type::number ? applied(Reading::Kind::number, std::move(reading)) : reading;
  }

  // Inside a row, and among a table's cells, a position names a column.
  Result<Locator> selected(const std::string& selector, bool is_in_row) const {
    static const RE2 column(R"(\bt[dh]:(nth-[a-z-]+\(\d+\)|(first|last)-[a-z-]+))");
    static const RE2 position(R"((?i):(nth|first|last|only)-|[+~]([^=]|$))");
    static const RE2 arguments(R"(\(\d+\))");
    static const RE2 particular(R"(#[\w-]*\d|=\s*["']?[^\]]*\d|\\)");
    if (selector.empty()) return failure("a `css` is empty");
    std::string rest = selector;
    RE2::GlobalReplace(&rest, column, "td");
    if (!is_in_row && RE2::PartialMatch(rest, position))
      return failure(quote(selector) + " picks by position, which other data would change");
    if (RE2::PartialMatch(rest, particular) || (!is_in_row && rest.find(',') != std::string::npos))
      return failure(quote(selector) + " names particular items of today's data");
    RE2::GlobalReplace(&rest, arguments, "");
    HAG_TRY(check_for_data(rest));
    return css(selector);
  }

  Result<void> check_for_data(const std::string& source) const {
    static const RE2 space(R"(\\s[+*]?|[-_])");
    static const RE2 syntax(R"(\\[dDwWSbB]|\[\w \w[^\]]*\]|\{[\d,]+\}|\\)");
    const auto plain = [](std::string text) {
      RE2::GlobalReplace(&text, space, " ");
      RE2::GlobalReplace(&text, syntax, "");
      return text;
    };
    const std::string words = plain(source);
    const auto is_in_it = [&](const std::string& datum) { return has_words(words, plain(datum)); };
    if (std::ranges::any_of(data_, is_in_it) || source.find("{{") != std::string::npos)
      return failure(quote(source) + " holds a value of the answer or the task");
    return {};
  }

  const Conversation& conversation_;
  const Value& reply_;
  std::vector<std::string> data_;
};

}  // namespace

Result<Reading> request_reading(Conversation& conversation, const Value& answer) {
  const bool is_ask = conversation.task.verb == Task::Verb::ask;
  const Value form = reply_form(is_ask);
  std::vector<std::string> paths;
  add_paths(answer, "answer", paths);
  llm::Request request{.system = std::string(is_ask ? prompts::evidence : prompts::ways),
                       .reply_schema = form};
  request.parts.emplace_back(llm::TextPart{
      fmt::format("# Task\n{}\n# Answer\n{}\n{}The reply's JSON Schema: {}\n# Markup\n{}",
                  conversation.concealed(conversation.task.instruction),
                  dump_value(conceal_value(conversation.secrets(), shortened(answer))),
                  is_ask ? "" : conversation.concealed(fmt::format("Paths: {}\n", fmt::join(paths, ", "))),
                  dump_value(form), HAG_TRY(outline(conversation)))});

  for (int attempt = 0; attempt < 2; ++attempt) {
    const llm::Reply reply = HAG_TRY(conversation.complete(request));
    const Value filled = object_in(reply.text).value_or(Value());
    if (filled["possible"] == false)
      return failure("the model says that the answer cannot be read off the page");
    if (!filled["possible"].is_true()) break;

    const FormReader reader(conversation, filled, answer);
    Result<Reading> reading = is_ask ? reader.evidence() : reader.at("answer", {answer});
    const Result<void> checked = reading.and_then(
        [&](const Reading& one) { return check_reading(conversation, one, is_ask ? Value(true) : answer); });
    if (checked) return reading;
    if (checked.error().kind == ErrorKind::interrupted) return interrupted();
    request.parts.emplace_back(
        llm::TextPart{fmt::format("# Your last reply\n{}\nIt could not be used: {}\nReply again, in full.\n",
                                  reply.text, as_data(conversation.secrets(), checked.error().message))});
  }
  return failure("the model gave no way to read the page that reproduces its answer");
}

}  // namespace hag::agent
