#include "runtime/agent/scribe.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "runtime/agent/compile/answers.hpp"
#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/agent/conversation.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr Duration time_to_describe = std::chrono::seconds(3);
constexpr size_t most_data_texts = 3000;
constexpr size_t most_states_checked = 3;
constexpr int deepest_frame = 10;

std::string entered_by(const Step& step) {
  const Value* entry = operand_of(step, OperandRole::text);
  if (entry == nullptr) entry = operand_of(step, OperandRole::answer);
  return entry != nullptr ? entry->text_or_empty() : "";
}

bool opens_in_place(std::string_view verb) {
  return operand_index(verb, OperandRole::address) && !has_trait(verb, Trait::opens_tab);
}

// Words such as "AB-1234" and "ada@example.com", which nobody makes up twice.
std::vector<std::string> codes_in(const std::string& text) {
  static const RE2 word(R"(([\pL\pN](?:[\pL\pN@._-]*[\pL\pN])?))");
  std::vector<std::string> codes;
  re2::StringPiece rest(text);
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) {
    if (found.size() >= 4 && found.find_first_of("0123456789@") != std::string::npos) codes.push_back(found);
  }
  return codes;
}

// The page's content, without the names of its controls.
std::string content_of(const Snapshot& snapshot) {
  static const RE2 quoted(R"(("(?:[^"\\]|\\.)*"))");
  static const RE2 value(R"( value=("(?:[^"\\]|\\.)*"))");
  std::string content;
  for (const Line& line : snapshot.lines) {
    const bool is_field = line.is_control && !line.label.starts_with("link");
    if (std::string json;
        RE2::PartialMatch(is_field ? line.rest : line.label, is_field ? value : quoted, &json))
      content += parse_value(json).value_or(Value()).text_or_empty() + "\n";
  }
  return content;
}

std::optional<Locator> target_in(const Move& move) {
  const auto* on_page = std::get_if<PageMove>(&move);
  if (on_page == nullptr) return std::nullopt;
  for (const Value& operand : on_page->step.operands) {
    if (operand.is(Value::Type::locator)) return operand.as_locator();
  }
  return std::nullopt;
}

bool is_pause(const Move& move) {
  const auto* on_page = std::get_if<PageMove>(&move);
  return on_page != nullptr && has_trait(on_page->step.verb, Trait::pauses);
}

// A control with a variable in its name is known by that name. The rest of its row varies with the variable.
Value without_row_if_named(Value fingerprint) {
  if (fingerprint["keeps"].is_null()) return fingerprint;
  const std::vector<std::string> kept = spellings_in(fingerprint["keeps"]);
  const auto varies = [&](const Value& text) {
    return std::ranges::any_of(kept, [&](const std::string& value) {
      return text != Value(value) && has_words(text.text_or_empty(), value);
    });
  };
  for (auto& [name, texts] : fingerprint.edit_object()) {
    if (name == "row") std::erase_if(texts.edit_list(), varies);
  }
  std::erase_if(fingerprint.edit_object(),
                [](const auto& field) { return field.second == Value(Value::List()); });
  return fingerprint;
}

Reading is_gone(const Locator& target) {
  return applied(Reading::Kind::negation, read_of(Query::Kind::visible, target));
}

}  // namespace

Scribe::Draft Scribe::draft(const Step& step) {
  glance();
  Draft draft;
  trace(entered_by(step), draft);
  Result<PageMove> move = describe_element(
      has_trait(step.verb, Trait::by_coordinates) ? aimed_at_element(step).value_or(step) : step);
  if (!move) {
    draft.obstacle = "the model acted on an element that could not be described";
    return draft;
  }
  if (const Value& seen = move->fingerprints.empty() ? Value() : move->fingerprints[0];
      seen["role"] == "link") {
    const auto is_data = [&](const Value& name) { return data_texts_.contains(name.text_or_empty()); };
    draft.follows_data =
        !seen["keeps"].is_null() || std::ranges::any_of(seen["names"].list_or_empty(), is_data);
  }
  draft.moves.emplace_back(std::move(*move));
  return draft;
}

void Scribe::keep(Draft draft) {
  if (routine_.steps_obstacle.empty()) routine_.steps_obstacle = std::move(draft.obstacle);
  if (draft.moves.empty()) return;
  // A step waits for its element by itself.
  while (target_in(draft.moves.back()) && !routine_.moves.empty() && is_pause(routine_.moves.back()))
    routine_.moves.pop_back();
  const Step& step = std::get<PageMove>(draft.moves.back()).step;
  entered_ += entered_by(step) + "\n";
  if (has_trait(step.verb, Trait::activates) || opens_in_place(step.verb)) follows_data_ = draft.follows_data;
  std::ranges::move(draft.moves, std::back_inserter(routine_.moves));
}

Scribe::Draft Scribe::draft(const Value& arguments) {
  glance();
  Draft draft;
  for (const std::string& text : spellings_in(arguments)) trace(text, draft);
  return draft;
}

void Scribe::keep(Draft draft, ToolMove move) {
  if (routine_.steps_obstacle.empty()) routine_.steps_obstacle = std::move(draft.obstacle);
  std::ranges::move(draft.moves, std::back_inserter(routine_.moves));
  for (const std::string& text : spellings_in(move.result)) told_ += text + "\n";
  routine_.moves.emplace_back(std::move(move));
}

void Scribe::glance() {
  Page& page = conversation_.page;
  const bool is_first = !std::exchange(has_begun_, true);
  if (is_first) {
    first_url_ = page.url().value_or("");
    const std::optional<net::Url> url = net::parse_url(first_url_);
    if (url && url->scheme.starts_with("http")) routine_.origin = url->origin();
    routine_.base_url = page.options().base_url;
  }
  if (std::string content = content_of(conversation_.snapshot); !seen_.ends_with(content)) seen_ += content;
  if (conversation_.task.verb != Task::Verb::ai) return;

  const Deadline deadline = conversation_.deadline.at_most(time_to_describe);
  const auto take = [&](const Result<Value>& texts) {
    if (!texts) return;
    if (is_first) std::ranges::copy((*texts)["all"].list_or_empty(), std::back_inserter(first_texts_));
    for (const Value& text : (*texts)["data"].list_or_empty()) {
      if (data_texts_.size() < most_data_texts) data_texts_.insert(text.text_or_empty());
    }
  };
  take(browser::observe(page, std::nullopt, "shownTexts", nullptr, deadline));
  for (const std::string& frame : is_first ? conversation_.snapshot.frames : std::vector<std::string>())
    take(browser::observe_frame(page, referenced(frame), "shownTexts", nullptr, deadline));
}

Result<PageMove> Scribe::describe_element(Step step) {
  // A short value that has been typed has found its use, and is in a row's text by chance.
  std::vector<std::string> texts = variable_texts(conversation_);
  std::erase_if(texts,
                [&](const std::string& text) { return is_commonplace(text) && has_words(entered_, text); });
  for (const std::string& name : secret_names(conversation_.secrets())) {
    if (seen_.find(stand_in(name)) != std::string::npos)
      texts.push_back(reveal(conversation_.secrets(), stand_in(name)).as_text());
  }

  PageMove move{std::move(step)};
  for (Value& operand : move.step.operands) {
    move.fingerprints.emplace_back();
    if (!operand.is(Value::Type::locator)) continue;
    const Deadline deadline = conversation_.deadline.at_most(time_to_describe);
    browser::ElementDescriptor descriptor =
        HAG_TRY(browser::describe_element(conversation_.page, operand.as_locator(), texts, deadline));
    std::vector<std::string> telling = texts;
    const auto is_chance = [written = to_string(descriptor.locator)](const std::string& text) {
      return is_commonplace(text) && places_of(written, text).empty();
    };
    if (std::erase_if(telling, is_chance) > 0)
      descriptor =
          HAG_TRY(browser::describe_element(conversation_.page, operand.as_locator(), telling, deadline));
    operand = descriptor.locator;
    move.fingerprints.back() = without_row_if_named(std::move(descriptor.fingerprint));
  }
  return move;
}

Result<Step> Scribe::aimed_at_element(const Step& click) {
  const Deadline deadline = conversation_.deadline.at_most(time_to_describe);
  Value hit =
      HAG_TRY(browser::observe(conversation_.page, std::nullopt, "targetAt", click.operands, deadline));
  for (int depth = 0; hit["isFrame"].is_true() && depth < deepest_frame; ++depth) {
    const Locator frame = referenced(hit["ref"].text_or_empty());
    hit = HAG_TRY(browser::observe_frame(conversation_.page, frame, "targetAt", hit["point"], deadline));
  }
  if (hit.is_null()) return failure("nothing is there");
  Step step{"click", {referenced(hit["ref"].text_or_empty())}};
  if (!hit["point"].is_null()) step.options.with = {{"position", hit["point"]}};
  return step;
}

bool Scribe::is_accounted_for(const std::string& text) const {
  return lower_ascii(conversation_.concealed(conversation_.task.instruction)).find(lower_ascii(text)) !=
             std::string::npos ||
         has_words(entered_, text) || has_words(told_, text) || text.find("{{") != std::string::npos;
}

// Text that the model took from a page will be other text next time, so it has to be read again.
void Scribe::trace(const std::string& entered, Draft& draft) {
  if (entered.empty() || is_accounted_for(entered)) return;
  const auto was_seen = [&](const std::string& text) {
    return is_commonplace(text) ? ("\n" + seen_).find("\n" + text + "\n") != std::string::npos
                                : !places_of(seen_, text).empty();
  };
  for (const std::string& piece : was_seen(entered) ? std::vector{entered} : codes_in(entered)) {
    if (is_accounted_for(piece) || !was_seen(piece)) continue;
    if (Result<Reading> reading = induce_reading(conversation_, piece, schema::field_schema("string"))) {
      draft.moves.emplace_back(CopyMove{piece, std::move(*reading)});
    } else {
      draft.obstacle = "the model entered text from a page, and no way was found to read that text again";
    }
  }
}

bool Scribe::holds(const Reading& condition) {
  return evaluate(conversation_.page, condition, std::nullopt,
                  conversation_.deadline.at_most(time_to_describe)) == Value(true);
}

// For a task that leaves no new words: the boxes that it set, and the row that it removed. A check never
// heals, so one on a control lets it pass if the control has since been renamed.
std::vector<Reading> Scribe::states_left() {
  std::vector<Reading> checks;
  for (auto move = routine_.moves.rbegin(); move != routine_.moves.rend(); ++move) {
    const std::optional<Locator> target = target_in(*move);
    if (!target || checks.size() == most_states_checked) continue;
    const Step& step = std::get<PageMove>(*move).step;
    if (holds(is_gone(*target))) {
      const bool is_in_row = !std::get<PageMove>(*move).fingerprints[0]["row"].is_null();
      if (move == routine_.moves.rbegin() && has_trait(step.verb, Trait::activates) && is_in_row)
        checks.push_back(is_gone(*target));
      continue;
    }
    if (!has_trait(step.verb, Trait::ticks | Trait::unticks)) continue;
    Reading state = read_of(Query::Kind::checked, target);
    if (has_trait(step.verb, Trait::unticks)) state = applied(Reading::Kind::negation, std::move(state));
    if (holds(state))
      checks.insert(checks.begin(), {.kind = Reading::Kind::either, .parts = {is_gone(*target), state}});
  }
  return checks;
}

Result<std::vector<Reading>> Scribe::end_check() {
  // The model may have ended the task in the reply that made its last move.
  HAG_TRY(conversation_.look());
  Value::List varying;
  for (const std::string& text : variable_texts(conversation_)) varying.emplace_back(text);
  for (const Move& move : routine_.moves) {
    if (const auto* on_page = std::get_if<PageMove>(&move)) varying.emplace_back(entered_by(on_page->step));
  }
  for (const std::string& text : codes_in(told_)) varying.emplace_back(text);
  const Value start = Value::Object{{"url", first_url_},
                                    {"texts", first_texts_},
                                    {"data", Value::List(data_texts_.begin(), data_texts_.end())},
                                    {"varying", varying},
                                    {"followsData", follows_data_}};
  std::vector<Reading> checks = HAG_TRY(proposals(conversation_, "endSigns", start));
  std::erase_if(checks, [&](const Reading& check) { return !holds(check); });
  return checks.empty() ? states_left() : checks;
}

Result<Routine> Scribe::finish(const Value& answer) {
  const Task& task = conversation_.task;
  const bool is_ai = task.verb == Task::Verb::ai;
  if (is_ai && !routine_.moves.empty()) {
    routine_.end_check = end_check().value_or(std::vector<Reading>());
    while (!routine_.end_check.empty() && !routine_.moves.empty() && is_pause(routine_.moves.back()))
      routine_.moves.pop_back();
  }
  const bool has_answer = is_ai ? task.type || task.uses_answer : task.verb != Task::Verb::perform;
  if (has_answer && !task.skips_answer) {
    const auto is_told = [&](const std::string& text) { return has_words(told_, text); };
    const bool is_from_tools = !told_.empty() && std::ranges::all_of(spellings_in(answer), is_told);
    const bool is_passing_no = task.verb == Task::Verb::ask && task.max_steps == 1 && answer == Value(false);
    Result<Reading> reading = compile_answer(conversation_, answer, !is_from_tools && !is_passing_no);
    if (reading) {
      routine_.answer = std::move(*reading);
    } else {
      routine_.answer_obstacle = conversation_.secrets().mask(reading.error().message);
    }
  }
  if (conversation_.deadline.is_cancelled()) return interrupted();
  return std::move(routine_);
}

}  // namespace hag::agent
