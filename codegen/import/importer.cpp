#include "codegen/import/importer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/hiding.hpp"
#include "codegen/import/tidy.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"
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

}  // namespace

bool mentions_secret(std::string_view text) {
  return looks_secret(text, Suspicion::likely);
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
  for (const std::string& line : tidy(result)) note("", line);
  HAG_TRY(hide_values(imported_, passwords_, [&](std::string_view wanted) { return fresh_name(wanted); }));
  const std::set<std::string> used = variables_in(result.flow);
  std::erase_if(result.inputs, [&](const Input& input) { return !used.contains(input.name); });
  std::erase_if(imported_.secrets, [&](const auto& secret) { return !used.contains(secret.first); });
  return std::move(imported_);
}

}  // namespace hag::codegen
