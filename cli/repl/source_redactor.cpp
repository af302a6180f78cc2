#include "cli/repl/source_redactor.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "grammar/walk.hpp"
#include "runtime/core/fresh_name.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::repl {
namespace {

// The text that a step types, if the step itself puts it together.
const grammar::Expression* assembled_text(const grammar::Statement& statement) {
  const auto* step = statement.as<grammar::StepStatement>();
  const auto at = step != nullptr ? operand_index(step->step->verb, OperandRole::text) : std::nullopt;
  if (!at) return nullptr;
  const grammar::Expression* text = step->operands[*at].get();
  return text->as<grammar::Interpolation>() != nullptr || text->as<grammar::Binary>() != nullptr ? text
                                                                                                 : nullptr;
}

std::string unquoted(const std::string& literal) {
  return literal.substr(1, literal.size() - 2);
}

}  // namespace

SourceRedactor::SourceRedactor(const Secrets& secrets, std::set<std::string> known,
                               const std::map<std::string_view, Value>& variables)
    : secrets_(secrets), known_(std::move(known)), variables_(variables) {
  for (const auto& [name, value] : variables) {
    if (value.is_secret() && conceal(secrets, value.text_or_empty()) == stand_in(name))
      known_.insert(names_.try_emplace(value.as_text(), name).first->first);
  }
  known_.erase("");
}

std::string SourceRedactor::text_of(const grammar::Script& script,
                                    const std::vector<EnteredPassword>& entered) {
  const grammar::Source& source = *script.source;
  std::map<std::uint32_t, std::pair<std::uint32_t, std::string>> edits;  // From where, to where, with what.
  const auto edit = [&](grammar::Span span, const std::string& text) {
    edits.try_emplace(span.begin, span.end, text);
  };
  const auto visit_statement = [&](const grammar::Statement& statement) {
    const grammar::Expression* text = assembled_text(statement);
    const grammar::Position place = source.position(statement.span.begin);
    std::set<std::string> passwords;
    for (const EnteredPassword& password : entered) {
      if (password.line == place.line && password.column == place.column) passwords.insert(password.text);
    }
    // No one name can stand for what a loop types.
    if (text != nullptr && passwords.size() == 1) edit(text->span, name_for(*passwords.begin()));
    return true;
  };
  const auto has_secret = [&](std::string_view text) { return holds_secret(secrets_, text); };
  const auto visit_expression = [&](const grammar::Expression& expression) {
    const std::string written(source.slice(expression.span));
    if (edits.contains(expression.span.begin)) return false;
    if (expression.as<grammar::Selector>() != nullptr) return has_telling_secret(written);
    const auto* joined = expression.as<grammar::Interpolation>();
    if (const auto* text = expression.as<grammar::TextLiteral>();
        text != nullptr && has_secret(text->value)) {
      edit(expression.span, in_place_of(text->value));
      plain_word_uses_ += has_telling_secret(text->value) ? 0 : 1;
    } else if (expression.as<grammar::NumberLiteral>() != nullptr && has_secret(written)) {
      edit(expression.span, in_place_of(written));
    } else if (expression.as<grammar::PatternLiteral>() != nullptr ||
               (joined != nullptr && std::ranges::any_of(joined->texts, has_secret))) {
      edit(expression.span, masked(written));
    }
    return true;
  };
  for (const grammar::Statement& statement : script.statements)
    grammar::walk(statement, {visit_statement, visit_expression});
  for (const grammar::Span comment : script.comments) edit(comment, secrets_.mask(source.slice(comment)));

  std::string redacted;
  std::uint32_t done = 0;
  for (const auto& [begin, change] : edits) {
    if (begin < done) continue;
    redacted.append(source.slice({done, begin})).append(change.second);
    done = change.first;
  }
  return redacted + source.text().substr(done);
}

// The label "Password" gives nothing away, even if the password is "password".
bool SourceRedactor::has_telling_secret(std::string_view text) const {
  std::string rest(text);
  for (const std::string& secret : known_) {
    if (!is_plain_word(secret) && rest.find(secret) != std::string::npos) return true;
  }
  for (const std::string& secret : known_) {
    if (is_plain_word(secret)) RE2::GlobalReplace(&rest, "(?i)" + RE2::QuoteMeta(secret), " ");
  }
  return holds_secret(secrets_, rest);
}

std::string SourceRedactor::masked(std::string_view text) {
  std::string shown = secrets_.mask(text);
  has_masked_ = has_masked_ || shown != text;
  return shown;
}

// A literal with the same value, in which each known secret is its variable.
std::string SourceRedactor::in_place_of(const std::string& text) {
  if (known_.contains(text) || (secrets_.mask(text) == "***" && has_telling_secret(text)))
    return name_for(text);
  const auto plain = [&](std::string_view piece) {
    return unquoted(quote(has_telling_secret(piece) ? masked(piece) : std::string(piece)));
  };
  std::string literal = "\"";
  size_t done = 0;
  for (size_t at = 0; at < text.size();) {
    // Of those that start alike, the longest is the last in order.
    const auto found = std::find_if(known_.rbegin(), known_.rend(), [&](const std::string& secret) {
      return text.compare(at, secret.size(), secret) == 0;
    });
    if (found == known_.rend()) {
      ++at;
      continue;
    }
    literal += plain(std::string_view(text).substr(done, at - done)) + "${" + name_for(*found) + "}";
    done = at += found->size();
  }
  return literal + plain(std::string_view(text).substr(done)) + '"';
}

std::string SourceRedactor::name_for(const std::string& secret) {
  const auto is_taken = [&](const std::string& name) {
    return variables_.contains(name) ||
           std::ranges::any_of(names_, [&](const auto& other) { return other.second == name; });
  };
  if (!names_.contains(secret)) names_.emplace(secret, fresh_name("password", is_taken));
  return names_.at(secret);
}

}  // namespace hag::cli::repl
