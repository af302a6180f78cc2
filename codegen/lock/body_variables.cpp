#include "codegen/lock/body_variables.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "codegen/emit/hag/terms.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::codegen {
namespace {

using agent::has_words;
using agent::is_commonplace;
using agent::places_of;

// The words of `text` in lower case.
std::vector<std::string> words_of(std::string_view text) {
  static const RE2 word(R"(([\pL\pN]+))");
  const std::string lower = lower_ascii(text);
  re2::StringPiece rest(lower);
  std::vector<std::string> words;
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) words.push_back(found);
  return words;
}

std::string without(std::string text, const std::string& part) {
  for (const size_t at : places_of(text, part)) text.replace(at, part.size(), part.size(), '\n');
  return text;
}

// A query may have "+" for a space, and escapes in either case or none.
std::vector<std::string> spellings_in_url(const std::string& text) {
  std::vector<std::string> spellings = {net::percent_encode(text), net::percent_encode(text, "@:,!*'()$")};
  for (size_t at = 0; at < 2; ++at) {
    spellings.push_back(spellings[at]);
    RE2::GlobalReplace(&spellings.back(), "%20", "+");
  }
  return spellings;
}

// Whether it is the whole of one segment or one parameter's value.
bool fills_part_of_url(const std::string& url, const std::string& spelling) {
  const std::vector<size_t> places = places_of(url, spelling);
  if (places.size() != 1 || places[0] == 0) return false;
  const size_t end = places[0] + spelling.size();
  return url.find_last_of("/=", places[0] - 1) == places[0] - 1 &&
         (end == url.size() || url.find_first_of("/?&#.", end) == end);
}

}  // namespace

BodyVariables::BodyVariables(const agent::Task& task, const agent::Routine& routine, Secrets secrets)
    : secrets_(std::move(secrets)), instruction_(conceal(secrets_, task.instruction)) {
  for (const auto& [name, value] : task.variables) {
    const std::string text = spelling_of(conceal_value(secrets_, value));
    const bool is_listed = std::ranges::find(candidates_, name, &Candidate::name) != candidates_.end();
    if (!text.empty() && text != "***" && !is_listed)
      candidates_.push_back({name, {ir::Variable{name}}, text, value.is(Value::Type::text)});
    if (text.empty() && !spellings_in(value).empty()) collections_.emplace_back(name, value);
  }
  for (Candidate& candidate : candidates_) {
    std::string rest = instruction_;
    for (const Candidate& other : candidates_) {
      if (other.text.size() > candidate.text.size()) rest = without(std::move(rest), other.text);
    }
    candidate.is_repeated = places_of(rest, candidate.text).size() > 1;
    candidate.is_entered = std::ranges::any_of(routine.moves, [&](const agent::Move& move) {
      const auto* on_page = std::get_if<agent::PageMove>(&move);
      return on_page != nullptr && std::ranges::count(on_page->step.operands, Value(candidate.text)) > 0;
    });
  }
}

void BodyVariables::learn(const ir::Term& term, const Value& value) {
  const std::string text = spelling_of(value);
  if (text.empty() || has_words(instruction_, text) || holds_secret(secrets_, text)) return;
  std::erase_if(candidates_, [&](const Candidate& other) { return other.is_learnt && other.text == text; });
  candidates_.push_back({hag_expression(term), term, text, value.is(Value::Type::text), true});
}

bool BodyVariables::has_swapped(const ir::Term& learnt) const {
  return swapped_.contains(hag_expression(learnt));
}

// Whether the word before the value in `text` also leads up to it in the instruction, as "Ship 1" does for
// "ship order 1", and "Lamp 1" does not for "buy 1 lamp".
bool BodyVariables::is_introduced(const Candidate& candidate, const std::string& text) const {
  const std::vector<size_t> here = places_of(text, candidate.text);
  const std::vector<size_t> there = places_of(instruction_, candidate.text);
  if (here.size() != 1 || there.empty()) return false;
  const std::vector<std::string> lead = words_of(text.substr(0, here[0]));
  const std::vector<std::string> told = words_of(instruction_.substr(0, there[0]));
  const auto near = told.end() - std::min<std::ptrdiff_t>(std::ssize(told), 3);
  return lead.empty() ? words_of(text).size() == 1 : std::find(near, told.end(), lead.back()) != told.end();
}

bool BodyVariables::belongs(const Candidate& candidate, const std::string& text, Use use) const {
  const bool is_whole = text == candidate.text;
  const bool names_element = use == Use::content || use == Use::caption;
  if (candidate.text.find("{{") != std::string::npos && use == Use::argument) return false;
  const auto is_twin = [&](const Candidate& other) { return other.text == candidate.text; };
  if (std::ranges::count_if(candidates_, is_twin) > 1) return false;
  if (is_commonplace(candidate.text)) {
    if (candidate.is_repeated) return false;
    if (is_whole) return !names_element || !(candidate.is_entered || candidate.is_learnt);
    return use == Use::address || (!candidate.is_entered && is_introduced(candidate, text));
  }
  // Searching for "Find" does not make the Find button a variable.
  if (is_whole) return use != Use::caption || !candidate.is_entered;
  return !candidate.is_repeated;
}

ir::Term BodyVariables::text_term(const std::string& text, Use use) {
  std::vector<ir::Known> known;
  std::vector<const Candidate*> sources;
  for (const Candidate& candidate : candidates_) {
    if (!belongs(candidate, text, use)) continue;
    if (use != Use::address || candidate.text.find("{{") != std::string::npos) {
      // term_of() would take the 1 of "1.50".
      if (places_of(text, candidate.text).empty()) continue;
      known.push_back({candidate.name, candidate.text});
      sources.push_back(&candidate);
      continue;
    }
    for (const std::string& spelling : spellings_in_url(candidate.text)) {
      if (is_commonplace(candidate.text) && !fills_part_of_url(text, spelling)) continue;
      known.push_back({candidate.name, spelling});
      sources.push_back(&candidate);
    }
  }
  if (use != Use::argument) {
    for (const std::string& name : secret_names(secrets_)) known.push_back({name, stand_in(name), true});
  }

  std::vector<ir::Term> pieces = ir::pieces_of(ir::term_of(text, known));
  bool is_bare = pieces.size() == 1 && use != Use::address;
  for (ir::Term& piece : pieces) {
    if (const auto* variable = piece.as<ir::Variable>()) {
      const std::string name = variable->name;
      is_bare &= std::ranges::none_of(
          sources, [&](const Candidate* one) { return one->name == name && !one->is_text; });
      piece = swap_for(name, use);
      continue;
    }
    const std::string& constant = piece.as<Value>()->as_text();
    keep_constant(use == Use::address ? net::percent_decode(constant) : constant);
    const bool is_told = lower_ascii(instruction_).find(lower_ascii(constant)) != std::string::npos;
    if (use != Use::content && use != Use::caption && !is_told) made_up_.push_back(constant);
  }
  return is_bare ? pieces[0] : ir::joined_text(std::move(pieces));
}

// `name` is a candidate's or a secret's.
ir::Term BodyVariables::swap_for(const std::string& name, Use use) {
  swapped_.insert(name);
  in_locator_.insert(name);
  const auto candidate = std::ranges::find(candidates_, name, &Candidate::name);
  ir::Term swapped = candidate != candidates_.end() ? candidate->term : ir::Term{ir::Variable{name}};
  if (use != Use::address) return swapped;
  return {ir::CallTerm{"url_encode", {std::move(swapped)}}};
}

void BodyVariables::keep_constant(const std::string& text) {
  has_stray_secret_ |= holds_secret(secrets_, text);
  const std::string lower = lower_ascii(text);
  for (const Candidate& candidate : candidates_) {
    const std::string sought = lower_ascii(candidate.text);
    const std::vector<size_t> places = places_of(lower, sought);
    // A page may show a value inside a longer word, or as a slug.
    const std::vector<std::string> words = words_of(sought);
    const bool is_disguised =
        !is_commonplace(sought) && !words.empty() && std::ranges::all_of(words, [&](const std::string& word) {
          return lower.find(word) != std::string::npos;
        });
    if (!places.empty() || is_disguised) left_behind_.insert(candidate.name);
    if (!places_of(text, candidate.text).empty()) spelt_out_.insert(candidate.name);
  }
}

ir::Term BodyVariables::term(const Value& value, Use use) {
  if (value.is(Value::Type::text)) return text_term(value.as_text(), use);
  if (value.is(Value::Type::locator)) return {locator(value.as_locator())};
  const auto collection = std::ranges::find(collections_, value, &Value::Object::value_type::second);
  if (collection != collections_.end()) return {ir::Variable{collection->first}};
  if (value.is(Value::Type::list)) {
    ir::ListTerm list;
    for (const Value& item : value.as_list()) list.items.push_back(term(item, use));
    return {std::move(list)};
  }
  if (value.is(Value::Type::object)) {
    ir::ObjectTerm object;
    for (const auto& [name, field] : value.as_object()) object.fields.push_back({name, term(field, use)});
    return {std::move(object)};
  }
  if (!value.is(Value::Type::number)) return {value};
  const std::string text = spelling_of(value);
  for (const Candidate& candidate : candidates_) {
    if (candidate.text != text || !belongs(candidate, text, use)) continue;
    swapped_.insert(candidate.name);
    if (!candidate.is_text) return candidate.term;
    return {ir::CallTerm{"number", {candidate.term}}};
  }
  keep_constant(text);
  if (!has_words(instruction_, text)) made_up_.push_back(text);
  return {value};
}

void BodyVariables::swap_in(ir::LocatorTerm& locator) {
  using Kind = Locator::Kind;
  for (ir::LocatorTerm& part : locator.parts) swap_in(part);
  if (locator.text.empty()) return;
  const Value written = std::get<Value>(locator.text[0].form);
  if (written.is(Value::Type::pattern) || locator.kind == Kind::css || locator.kind == Kind::xpath) {
    static const RE2 escapes(R"(\\b|\\)");
    std::string text = written.is(Value::Type::pattern) ? written.as_pattern().source : written.as_text();
    RE2::GlobalReplace(&text, escapes, "");
    keep_constant(text);
    return;
  }
  const std::string text = conceal(secrets_, written.as_text());
  has_stray_secret_ |= text != written.as_text() && text.find("***") != std::string::npos;
  const bool is_caption = locator.kind == Kind::label || locator.kind == Kind::placeholder ||
                          locator.kind == Kind::testid || locator.role == "button" ||
                          locator.role.ends_with("box");
  locator.text[0] = text_term(text, is_caption ? Use::caption : Use::content);
}

ir::LocatorTerm BodyVariables::locator(const Locator& locator) {
  in_locator_.clear();
  auto term = std::get<ir::LocatorTerm>(ir::term_of(locator).form);
  swap_in(term);
  return term;
}

std::vector<std::pair<std::string, Value>> BodyVariables::in_fingerprint() const {
  std::vector<std::pair<std::string, Value>> variables;
  for (const Candidate& candidate : candidates_) {
    const bool is_telling = !is_commonplace(candidate.text) && !candidate.is_learnt;
    if (is_telling || in_locator_.contains(candidate.name))
      variables.emplace_back(candidate.name, candidate.text);
  }
  return variables;
}

std::set<std::string> BodyVariables::used() const {
  std::set<std::string> names;
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_learnt && swapped_.contains(candidate.name) && !left_behind_.contains(candidate.name))
      names.insert(candidate.name);
  }
  return names;
}

std::set<std::string> BodyVariables::doubted() const {
  std::set<std::string> names;
  for (const Candidate& candidate : candidates_) {
    const bool is_chance = is_commonplace(candidate.text) && swapped_.contains(candidate.name);
    if (!candidate.is_learnt && spelt_out_.contains(candidate.name) && !is_chance)
      names.insert(candidate.name);
  }
  return names;
}

}  // namespace hag::codegen
