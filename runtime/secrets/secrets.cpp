#include "runtime/secrets/secrets.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/echoes.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag {

struct Secrets::State {
  std::shared_mutex mutex;
  std::vector<Sought> values;
  std::vector<std::string> names;          // Of each value; empty for one that has none.
  std::map<std::string, size_t> by_value;  // Indexes into the two above.
  std::map<std::string, size_t, std::less<>> by_name;
  std::map<std::string, int> typed;  // How often steps have entered each password.
  std::vector<Sought> typed_sought;
  size_t ever_typed = 0;
};

namespace {

constexpr std::string_view stand_in_opening = "{{";
constexpr std::string_view stand_in_closing = "}}";
constexpr size_t longest_secret_name = 256;

enum class Cover { stars, stand_ins };
enum class Typed { left, distinctive, covered };

std::vector<Echo> echoes_to_cover(const Secrets::State& state, std::string_view text, Typed typed) {
  std::vector<Echo> echoes = find_echoes(text, state.values);
  if (typed == Typed::left) return echoes;
  const auto declared = std::ssize(echoes);
  for (Echo echo : find_echoes(text, state.typed_sought)) {
    if (typed == Typed::distinctive && state.typed_sought[echo.index].extent() != Extent::anywhere) continue;
    echo.is_whole = false;  // It has no name.
    echoes.push_back(echo);
  }
  std::ranges::inplace_merge(echoes, echoes.begin() + declared, {}, &Echo::begin);
  return echoes;
}

// Secrets that overlap go under one cover, so that no part of either shows.
std::string cover_secrets(Secrets::State& state, std::string_view text, Cover cover, Typed typed) {
  const std::shared_lock lock(state.mutex);
  std::string covered;
  size_t done = 0;
  for (const Echo& echo : echoes_to_cover(state, text, typed)) {
    if (echo.begin >= done) {
      const bool has_name = cover == Cover::stand_ins && echo.is_whole && !state.names[echo.index].empty();
      covered += text.substr(done, echo.begin - done);
      covered += has_name ? stand_in(state.names[echo.index]) : "***";
    }
    done = std::max(done, echo.end);
  }
  return covered.append(text.substr(done));
}

Value reveal_text(Secrets::State& state, std::string_view text, std::string (*encode)(std::string_view)) {
  const std::shared_lock lock(state.mutex);
  std::string revealed;
  size_t done = 0;
  for (size_t at = text.find(stand_in_opening); at != std::string_view::npos;
       at = text.find(stand_in_opening, std::max(at + 1, done))) {
    const std::string_view rest = text.substr(at + stand_in_opening.size(), longest_secret_name);
    const size_t length = rest.find(stand_in_closing);
    if (length == std::string_view::npos) continue;
    const auto named = state.by_name.find(rest.substr(0, length));
    if (named == state.by_name.end()) continue;
    const std::string& secret = state.values[named->second].text();
    revealed += text.substr(done, at - done);
    revealed += encode != nullptr ? encode(secret) : secret;
    done = at + stand_in_opening.size() + length + stand_in_closing.size();
  }
  Value value = revealed.append(text.substr(done));
  if (done > 0) value.mark_secret();
  return value;
}

Extent extent_of(std::string_view password, std::string_view page_before) {
  if (!is_ordinary_text(password)) return Extent::anywhere;
  const bool is_common =
      password.size() < shortest_word || !copies_of_word(page_before, password, Extent::as_word).empty();
  return is_common ? Extent::when_named : Extent::as_word;
}

}  // namespace

Secrets::Secrets() : state_(std::make_shared<State>()) {}

void Secrets::add(std::string name, std::string value) const {
  if (value.empty()) return;
  const std::unique_lock lock(state_->mutex);
  const auto [entry, is_new] = state_->by_value.try_emplace(value, state_->values.size());
  if (is_new) {
    state_->values.emplace_back(std::move(value));
    state_->names.emplace_back();
  }
  if (name.empty()) return;
  if (state_->names[entry->second].empty()) state_->names[entry->second] = name;
  state_->by_name[std::move(name)] = entry->second;
}

std::string Secrets::mask(std::string_view text) const {
  return cover_secrets(*state_, text, Cover::stars, Typed::covered);
}

std::string stand_in(std::string_view name) {
  return std::string(stand_in_opening).append(name).append(stand_in_closing);
}

std::vector<std::string> secret_names(const Secrets& secrets) {
  const std::shared_lock lock(secrets.state().mutex);
  std::vector<std::string> names;
  for (const auto& [name, index] : secrets.state().by_name) names.push_back(name);
  return names;
}

bool has_secrets(const Secrets& secrets) {
  const std::shared_lock lock(secrets.state().mutex);
  return !secrets.state().values.empty();
}

void hide_typed_password(const Secrets& secrets, const std::string& password, std::string_view page_before) {
  Secrets::State& state = secrets.state();
  const std::unique_lock lock(state.mutex);
  if (password.empty() || state.by_value.contains(password) || ++state.typed[password] > 1) return;
  state.typed_sought.emplace_back(password, extent_of(password, page_before));
  ++state.ever_typed;
}

void forget_typed_password(const Secrets& secrets, const std::string& password) {
  Secrets::State& state = secrets.state();
  const std::unique_lock lock(state.mutex);
  const auto entry = state.typed.find(password);
  if (entry == state.typed.end() || !is_ordinary_text(password) || --entry->second > 0) return;
  state.typed.erase(entry);
  std::erase_if(state.typed_sought, [&](const Sought& one) { return one.text() == password; });
}

bool has_anything_to_hide(const Secrets& secrets) {
  const std::shared_lock lock(secrets.state().mutex);
  return !secrets.state().values.empty() || !secrets.state().typed.empty();
}

size_t count_hidden(const Secrets& secrets) {
  const std::shared_lock lock(secrets.state().mutex);
  return secrets.state().values.size() + secrets.state().ever_typed;
}

std::string conceal_page_text(const Secrets& secrets, std::string_view text) {
  return cover_secrets(secrets.state(), text, Cover::stand_ins, Typed::covered);
}

std::string mask_distinctive(const Secrets& secrets, std::string_view text) {
  return cover_secrets(secrets.state(), text, Cover::stars, Typed::distinctive);
}

std::string mask_declared(const Secrets& secrets, std::string_view text) {
  return cover_secrets(secrets.state(), text, Cover::stars, Typed::left);
}

std::vector<std::pair<size_t, size_t>> places_of_secrets(const Secrets& secrets, std::string_view text) {
  const std::shared_lock lock(secrets.state().mutex);
  std::vector<std::pair<size_t, size_t>> places;
  for (const Echo& echo : echoes_to_cover(secrets.state(), text, Typed::covered))
    places.emplace_back(echo.begin, echo.end);
  return places;
}

bool holds_secret(const Secrets& secrets, std::string_view text) {
  const std::shared_lock lock(secrets.state().mutex);
  return !find_echoes(text, secrets.state().values).empty();
}

void hide_texts_in(const Value& value, const Secrets& secrets) {
  if (value.is(Value::Type::object)) {
    for (const auto& field : value.as_object()) hide_texts_in(field.second, secrets);
  }
  for (const Value& item : value.list_or_empty()) hide_texts_in(item, secrets);
  const std::string& text = value.text_or_empty();
  if (text.size() < shortest_secret) return;
  // A loop may compute the same text many times, and looking through it for secrets is the slow part.
  if (const std::shared_lock lock(secrets.state().mutex); secrets.state().by_value.contains(text)) return;
  if (!holds_secret(secrets, text)) secrets.add("", text);
}

std::string conceal(const Secrets& secrets, std::string_view text) {
  return cover_secrets(secrets.state(), text, Cover::stand_ins, Typed::left);
}

Value conceal_value(const Secrets& secrets, const Value& value) {
  if (value.is(Value::Type::list)) {
    Value::List items;
    for (const Value& item : value.as_list()) items.push_back(conceal_value(secrets, item));
    return items;
  }
  if (value.is(Value::Type::object)) {
    Value::Object fields;
    for (const auto& [name, field] : value.as_object()) {
      fields.emplace_back(conceal(secrets, name), conceal_value(secrets, field));
    }
    return fields;
  }
  const std::string text = spelling_of(value);
  if (holds_secret(secrets, text)) return conceal(secrets, text);
  return value.is_secret() ? Value("***") : value;
}

Value reveal(const Secrets& secrets, const Value& value, std::string (*encode)(std::string_view)) {
  if (value.is(Value::Type::text)) return reveal_text(secrets.state(), value.as_text(), encode);
  Value revealed = value;
  if (value.is(Value::Type::list)) {
    for (Value& item : revealed.edit_list()) item = reveal(secrets, item, encode);
  } else if (value.is(Value::Type::object)) {
    for (auto& [name, field] : revealed.edit_object()) field = reveal(secrets, field, encode);
  }
  return revealed;
}

}  // namespace hag
