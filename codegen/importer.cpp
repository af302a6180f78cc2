#include "codegen/importer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen {
namespace {

using namespace recording;

constexpr size_t max_inputs = 1000;

Result<void> check_room(const std::vector<Input>& inputs) {
  if (inputs.size() < max_inputs) return {};
  return usage_error(fmt::format("a recording may have at most {} variables and passwords", max_inputs));
}

// "userName" and "User name" become "user_name".
std::string snake_case(std::string_view wanted) {
  static const RE2 hump("([a-z0-9])([A-Z])");
  static const RE2 gap("[^A-Za-z0-9]+");
  static const RE2 ends("^_|_$");
  std::string name(wanted);
  RE2::GlobalReplace(&name, hump, R"(\1_\2)");
  RE2::GlobalReplace(&name, gap, "_");
  RE2::GlobalReplace(&name, ends, "");
  if (name.empty()) return "input";
  return lower_ascii(name[0] <= '9' ? "input_" + name : name);
}

}  // namespace

bool mentions_secret(std::string_view text) {
  static const RE2 words(
      R"((?i)pass[ _-]?(w|code|phrase)|secret|token|api[ _-]?key|security code|kennwort|contraseña|mot de passe)"
      R"(|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호|(^|[^a-z])(pass|pwd|pin|otp|cvv|cvc|senha)([^a-z]|$))");
  return RE2::PartialMatch({text.data(), text.size()}, words);
}

std::string Importer::declare(std::string_view wanted, bool is_secret) {
  std::string stem = snake_case(wanted);
  if (grammar::is_reserved(stem) || grammar::is_joining_word(stem)) stem += "_value";
  std::string name = stem;
  for (int rank = 2; !names_.insert(name).second; ++rank) name = fmt::format("{}_{}", stem, rank);
  imported_.recording.inputs.push_back({.name = name, .is_secret = is_secret});
  return name;
}

Result<void> Importer::hide_password(const std::string& password) {
  const auto is_same = [&](const Known& known) { return known.value.as_text() == password; };
  if (password.empty() || std::ranges::any_of(passwords_, is_same)) return {};
  HAG_TRY(check_room(imported_.recording.inputs));
  const std::string name = declare("password", true);
  imported_.secrets[name] = password;
  for (const std::string& spelling : std::set{password, net::percent_encode(password)}) {
    passwords_.push_back({name, spelling, true});
    known_.push_back(passwords_.back());
  }
  return {};
}

Result<void> Importer::add_placeholder(const std::string& spelling, std::string_view name, bool is_secret) {
  std::vector<Input>& inputs = imported_.recording.inputs;
  const auto [entry, is_new] = placeholders_.try_emplace(spelling, inputs.size());
  if (is_new) {
    HAG_TRY(check_room(inputs));
    known_.push_back({declare(name, false), spelling});
  }
  if (is_secret) inputs[entry->second].is_secret = true;
  return {};
}

Result<void> Importer::hide_credentials(std::string_view url) {
  static const RE2 credentials(R"(^\s*\w+://[^/?#:]*:([^/?#<]*)@)");
  std::string password;
  if (RE2::PartialMatch({url.data(), url.size()}, credentials, &password)) return hide_password(password);
  return {};
}

Term Importer::text(const std::string& text) const {
  return term_of(text, known_);
}

Term Importer::url(const std::string& url) {
  static const RE2 web(R"((?s)(https?://[^/?#@<]+)([/?#].*|))");
  std::string origin;
  std::string rest;
  if (!RE2::FullMatch(url, web, &origin, &rest)) return text(url);
  if (origin_.empty()) origin_ = origin;
  if (origin != origin_) return text(url);
  if (rest.empty()) return {Variable{"base"}};

  Interpolation joined;
  if (const Term path = text(rest); const auto* pieces = std::get_if<Interpolation>(&path.form)) {
    joined = *pieces;
  } else if (const auto* variable = std::get_if<Variable>(&path.form)) {
    joined.pieces.emplace_back(*variable);
  } else {
    joined.pieces.emplace_back(rest);
  }
  joined.pieces.emplace(joined.pieces.begin(), Variable{"base"});
  return {std::move(joined)};
}

Term Importer::required_param(std::string_view name) {
  return {Variable{declare(name, false)}};
}

std::string Importer::masked(const std::string& text) const {
  const Term term = term_of(text, passwords_);
  const auto* joined = std::get_if<Interpolation>(&term.form);
  if (joined == nullptr) return std::holds_alternative<Variable>(term.form) ? "***" : text;
  std::string shown;
  for (const auto& piece : joined->pieces) {
    const auto* constant = std::get_if<std::string>(&piece);
    shown += constant != nullptr ? *constant : "***";
  }
  return shown;
}

void Importer::add(Statement statement) {
  statement.comment = masked(statement.comment);
  if (auto* fail = std::get_if<Fail>(&statement.form)) fail->message = masked(fail->message);
  imported_.recording.flow.push_back(std::move(statement));
}

void Importer::note(const std::string& text) {
  imported_.notes.push_back(masked(text));
}

Imported Importer::finish(std::string description) && {
  Recording& result = imported_.recording;
  result.description = std::move(description);
  result.inputs.insert(result.inputs.begin(), {.name = "base", .fallback = Term{Value(origin_)}});
  const std::set<std::string> used = variables_in(result.flow);
  std::erase_if(result.inputs, [&](const Input& input) { return !used.contains(input.name); });
  return std::move(imported_);
}

}  // namespace hag::codegen
