#include "codegen/import/importer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/form_shapes.hpp"
#include "codegen/import/hiding.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "codegen/import/tidy.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// "userName" and "User name" become "user_name".
std::string snake_case(std::string_view wanted) {
  constexpr size_t longest = 60;
  static const RE2 hump("([a-z0-9])([A-Z])");
  static const RE2 gap("[^A-Za-z0-9]+");
  static const RE2 ends("^_|_$");
  std::string name(wanted);
  RE2::GlobalReplace(&name, hump, R"(\1_\2)");
  RE2::GlobalReplace(&name, gap, "_");
  name.resize(std::min(name.size(), longest));
  RE2::GlobalReplace(&name, ends, "");
  if (name.empty()) return "input";
  return lower_ascii(name[0] <= '9' ? "input_" + name : name);
}

// Where a text is typed that is still in the flow. The text itself stays out of the log.
std::vector<std::string> kept_entries(const Flow& flow) {
  std::vector<std::string> places;
  any_statement(flow, [&](const Statement& statement) {
    const auto* act = statement.as<Act>();
    const Term* text = act != nullptr ? entered_by(*act) : nullptr;
    if (text == nullptr || text_in(*text).empty()) return false;
    const Term* field = operand_of(*act, OperandRole::target);
    const bool has_field = field != nullptr && !field->is_null();
    places.push_back(statement.origin + (has_field ? " (" + hag_expression(*field) + ")" : ""));
    return false;
  });
  return places;
}

// The steps that know their row only by its position.
std::vector<std::string> steps_by_position(const Flow& flow) {
  std::vector<std::string> places;
  any_statement(flow, [&](const Statement& statement) {
    const auto* act = statement.as<Act>();
    const Term* target = act != nullptr ? operand_of(*act, OperandRole::target) : nullptr;
    if (target != nullptr && act->sentence.empty() &&
        has_part(*target, [](const Term& part) { return picks_row(text_in(part)); }))
      places.push_back(statement.origin);
    return false;
  });
  return places;
}

Statement escaping_function(const std::string& name) {
  const auto replaced = [](Term text, const char* old, const char* with) {
    return Term{CallTerm{"replace", {std::move(text), literal(Pattern{old}), literal(with)}}};
  };
  const Term words{CallTerm{"trim", {{CallTerm{"string", {variable("words")}}}}}};
  const Term source = replaced(replaced(words, R"(([\\^$.|?*+()\[\]{}]))", R"(\$1)"), R"(\s+)", R"(\s+)");
  return {Function{name, {"words"}, {{Jump{"return", source}}}}, "The words as the source of a pattern."};
}

}  // namespace

bool mentions_secret(std::string_view text) {
  static const RE2 harmless(
      "(?i)(boarding|bus|day|season|rail|ski|travel|transit|press|event|parking|gate|guest|visitor|festival)["
      " _-]?pass"
      R"((es)?([^a-z]|$)|palabras? clave|parol[ae] chiave)");
  std::string rest(text);
  RE2::GlobalReplace(&rest, harmless, " ");
  return looks_secret(rest, Suspicion::likely);
}

std::string Importer::fresh_name(std::string_view wanted) {
  std::string stem = snake_case(wanted);
  // After a verb, some words would make another verb, as in `wait until`.
  if (grammar::is_reserved(stem) || grammar::is_joining_word(stem) || stem == "until" || stem == "at")
    stem += "_value";
  std::string name = stem;
  for (int& rank = ranks_.try_emplace(stem, 1).first->second; !names_.insert(name).second;)
    name = fmt::format("{}_{}", stem, ++rank);
  return name;
}

Term Importer::add_input(std::string_view wanted, bool is_secret, std::optional<Term> fallback) {
  const std::string name = fresh_name(wanted);
  declare_input({name, is_secret, std::move(fallback)});
  return {Variable{name}};
}

void Importer::declare_input(Input input) {
  inputs_.insert(input.name);
  if (input.is_secret) input.fallback.reset();
  imported_.recording.inputs.push_back(std::move(input));
}

Statement Importer::missing_start(const ReadOptions& options) {
  if (!options.start_url.empty()) return {Act{"open", {term_of(options.start_url)}}};
  if (!start_) {
    start_ = add_input("start_url");
    note("", fmt::format("the recording has no start page: give --url, or the script's param `{}`",
                         start_->as<Variable>()->name));
  }
  return {Act{"open", {*start_}}};
}

Term Importer::pattern_of(const Term& text, Extent extent) {
  const bool is_markup = extent == Extent::whole_in_markup;
  const std::string before = extent == Extent::part ? "" : is_markup ? R"(^\s*)" : "^";
  const std::string after = extent == Extent::part ? "" : is_markup ? R"(\s*$)" : "$";
  if (text.as<Value>() != nullptr) {
    const std::string words = collapsed(scalar_text(*text.as<Value>()).value_or(""));
    std::string source = words.empty() ? "" : pattern_for(words).source;
    if (is_markup) RE2::GlobalReplace(&source, " ", R"(\\s+)");
    return literal(Pattern{before + source + after});
  }
  if (escaping_function_.empty()) escaping_function_ = fresh_name("escaped");
  const Term source = joined_text({literal(before), {CallTerm{escaping_function_, {text}}}, literal(after)});
  return {CallTerm{"pattern", {source}}};
}

void Importer::hide_password(const std::string& password) {
  passwords_.push_back(password);
}

void Importer::note(const std::string& origin, const std::string& text) {
  imported_.notes.push_back(origin.empty() ? text : origin + ": " + text);
}

Statement Importer::cannot_convert(const std::string& origin, const std::string& problem) {
  note(origin, problem + ", so the script fails there");
  return {Fail{fmt::format("{} of the recording: {}", origin, problem)}, "", origin};
}

Result<Imported> Importer::finish(Flow flow, const std::string& description) && {
  Recording& result = imported_.recording;
  result.description = description;
  result.flow = std::move(flow);
  if (!escaping_function_.empty()) result.flow.push_back(escaping_function(escaping_function_));
  for (const std::string& line : tidy(result)) note("", line);
  HAG_TRY(hide_values(imported_, [&](std::string_view wanted) { return fresh_name(wanted); },
                      {passwords_, passwords_by_shape(result.flow), has_placeholders_}));
  if (const std::vector<std::string> kept = kept_entries(result.flow); !kept.empty())
    note("", listed("kept what is typed here, so check that none of it is secret", kept));
  if (const std::vector<std::string> loose = steps_by_position(result.flow); !loose.empty())
    note("", listed("only a position was recorded for the row here, so let --verify name it", loose));
  const std::set<std::string> used = variables_in(result.flow);
  std::erase_if(result.inputs, [&](const Input& input) { return !used.contains(input.name); });
  std::erase_if(imported_.secrets, [&](const auto& secret) { return !used.contains(secret.first); });
  return std::move(imported_);
}

}  // namespace hag::codegen
