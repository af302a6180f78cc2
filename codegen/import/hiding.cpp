#include "codegen/import/hiding.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/importer.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

constexpr size_t max_hidden = 1000;

const RE2& placeholder_pattern() {
  static const RE2 pattern(R"((<<\s*([\pL\pN_][\pL\pN_ .-]*)>>))");
  return pattern;
}

void each_statement(Flow& flow, const std::function<void(Statement&)>& visit) {
  for (Statement& statement : flow) {
    visit(statement);
    for_each_flow(statement, [&](Flow& inner) { each_statement(inner, visit); });
  }
}

// Of the locator itself, not of the frame that it is in.
bool names_secret(const Term& target) {
  const auto* locator = target.as<LocatorTerm>();
  if (locator != nullptr && locator->kind == Locator::Kind::playwright) locator = locator->parts.data();
  const bool is_scoped = locator != nullptr && locator->kind == Locator::Kind::inside;
  return mentions_secret(hag_expression(is_scoped ? Term{locator->parts[0]} : target));
}

class Hider {
 public:
  Hider(Imported& imported, const NameSource& fresh_name, const KnownValues& known)
      : imported_(imported), fresh_name_(fresh_name), known_(known) {}

  Result<void> hide() {
    Recording& whole = imported_.recording;
    each_statement(whole.flow, [&](Statement& statement) { find_entered(statement); });
    each_statement(whole.flow, [&](Statement& statement) { find_stored(statement); });
    each_statement(whole.flow, [&](Statement& statement) {
      for_each_term(statement, [&](Term& term) { find_compared(term); });
    });
    for (const std::string& password : known_.passwords) add_password(password);
    if (hidden_.size() > max_hidden)
      return usage_error(fmt::format("a recording may have at most {} variables and passwords", max_hidden));
    for (Input& input : whole.inputs) {
      if (secret_variables_.contains(input.name)) input = {input.name, true};
    }
    if (hidden_.empty()) return {};
    rewrite(whole.flow);
    mask(whole.description);
    for (std::string& note : imported_.notes) mask(note);
    return {};
  }

 private:
  // The name of its secret.
  std::string add_password(const std::string& password) {
    if (password.empty() || hidden_.size() > max_hidden) return "";
    if (known_.has_placeholders && RE2::PartialMatch(password, placeholder_pattern())) return "";
    // Two boxes of a PIN have the same digit only by chance, and so does any other text.
    const bool is_one_key = count_code_points(password) == 1;
    const auto [entry, is_new] =
        hidden_.try_emplace(is_one_key ? fmt::format("<<{}>> key", hidden_.size()) : password);
    if (!is_new) return entry->second;
    const std::string& name = entry->second = fresh_name_("password");
    imported_.recording.inputs.push_back({name, true});
    imported_.secrets[name] = password;
    if (is_one_key) return name;
    for (const std::string& spelling : std::set{password, net::percent_encode(password)}) {
      const Known known{name, spelling, true};
      passwords_.push_back(known);
      all_.push_back(known);
      if (password.size() >= shortest_secret) telling_.push_back(known);
      if (!is_plain_word(password)) unmistakable_.push_back(known);
    }
    return name;
  }

  void find_placeholders(const Term& term, bool is_password) {
    if (!known_.has_placeholders || text_in(term).find("<<") == std::string::npos) return;
    re2::StringPiece rest(text_in(term));
    for (std::string spelling, wanted;
         hidden_.size() <= max_hidden &&
         RE2::FindAndConsume(&rest, placeholder_pattern(), &spelling, &wanted);) {
      const auto [entry, is_new] = hidden_.try_emplace(spelling);
      if (is_new) {
        entry->second = fresh_name_(wanted);
        imported_.recording.inputs.push_back({entry->second});
        all_.push_back({entry->second, spelling});
        telling_.push_back(all_.back());
      }
      if (is_password || mentions_secret(wanted)) secret_variables_.insert(entry->second);
    }
  }

  // The operand that the step enters into a field for passwords, if it does.
  Term* password_operand(Statement& statement, Act& act) {
    const size_t target = operand_index(act.verb, OperandRole::target).value_or(0);
    if (target < act.operands.size() && act.operands[target].as<LocatorTerm>() != nullptr) {
      is_in_password_ =
          has_trait(act.verb, Trait::takes_focus) &&
          (names_secret(act.operands[target]) || mentions_secret(act.sentence) ||
           mentions_secret(statement.comment) ||
           (target < act.clues.size() && std::ranges::any_of(act.clues[target].fallbacks, names_secret)));
    }
    const Term* key = operand_of(act, OperandRole::key);
    if (operand_index(act.verb, OperandRole::address) ||
        (key != nullptr && (text_in(*key) == "Tab" || text_in(*key) == "Enter")))
      is_in_password_ = false;
    if (known_.entering_passwords.contains(&statement)) return entered_by(act);
    return is_in_password_ ? operand_of(act, OperandRole::text) : nullptr;
  }

  void find_entered(Statement& statement) {
    static const RE2 credentials(R"(^\s*\w+://[^/?#:]*:([^/?#]*)@)");
    if (const auto* step = statement.as<AiStep>()) find_placeholders(step->instruction, false);
    if (const auto* let = statement.as<Let>()) ++assignments_[let->name];
    auto* act = std::get_if<Act>(&statement.form);
    if (act == nullptr) return;
    Term* entered = password_operand(statement, *act);
    for (const Term& operand : act->operands) {
      for (const Term& piece :
           operand.as<LocatorTerm>() != nullptr ? std::vector<Term>() : pieces_of(operand)) {
        find_placeholders(piece, &operand == entered);
        if (&operand == entered && piece.as<Variable>() != nullptr)
          secret_variables_.insert(piece.as<Variable>()->name);
        if (std::string password; RE2::PartialMatch(text_in(piece), credentials, &password))
          add_password(password);
      }
    }
    if (const std::string name = entered != nullptr ? add_password(text_in(*entered)) : ""; !name.empty())
      *entered = variable(name);
  }

  // As in `value of label "Password" == "…"`.
  void find_compared(Term& term) {
    auto* test = std::get_if<Operation>(&term.form);
    const Read* read = test != nullptr && test->operands.size() == 2 ? test->operands[0].as<Read>() : nullptr;
    if (read != nullptr && read->kind == Query::Kind::value && names_secret(read->target.at(0))) {
      if (const std::string name = add_password(text_in(test->operands[1])); !name.empty())
        test->operands[1] = variable(name);
    }
    for_each_child(term, [&](Term& child) { find_compared(child); });
  }

  void find_in_fields(Term& term) {
    if (auto* object = std::get_if<ObjectTerm>(&term.form)) {
      for (Field& field : object->fields) {
        const std::string name = mentions_secret(field.name) ? add_password(text_in(field.value)) : "";
        if (!name.empty()) field.value = variable(name);
      }
    }
    for_each_child(term, [&](Term& child) { find_in_fields(child); });
  }

  void find_stored(Statement& statement) {
    auto* let = std::get_if<Let>(&statement.form);
    if (let == nullptr) return;
    find_placeholders(let->value, secret_variables_.contains(let->name));
    find_in_fields(let->value);
    if (!secret_variables_.contains(let->name) && !mentions_secret(let->name)) return;
    const std::string name = add_password(text_in(let->value));
    if (name.empty()) return;
    let->value = variable(name);
    if (assignments_[let->name] == 1) aliases_[let->name] = name;
  }

  bool rewrite(LocatorTerm& locator) {
    const bool is_code = locator.kind == Locator::Kind::css || locator.kind == Locator::Kind::xpath;
    bool is_changed = !locator.text.empty() && rewrite(locator.text[0], is_code ? unmistakable_ : telling_);
    for (LocatorTerm& part : locator.parts) is_changed = rewrite(part) || is_changed;
    return is_changed;
  }

  // A reader makes a pattern of a text that matches in part, and no pattern can hold a secret.
  bool spells_password(const Pattern& pattern) const {
    return std::ranges::any_of(unmistakable_, [&](const Known& known) {
      return pattern.source.find(pattern_for(known.value.as_text()).source) != std::string::npos;
    });
  }

  // Whether a value was taken out of it.
  bool rewrite(Term& term, const std::vector<Known>& known) {
    bool is_changed = false;
    if (auto* locator = std::get_if<LocatorTerm>(&term.form)) return rewrite(*locator);
    if (auto* name = std::get_if<Variable>(&term.form); name != nullptr && aliases_.contains(name->name)) {
      name->name = aliases_.at(name->name);
    } else if (term.as<Value>() != nullptr && term.as<Value>()->is(Value::Type::pattern)) {
      is_changed = spells_password(term.as<Value>()->as_pattern());
      has_telling_pattern_ = has_telling_pattern_ || is_changed;
    } else if (!text_in(term).empty()) {
      term = term_of(text_in(term), known);
      is_changed = term.as<Value>() == nullptr;
    } else if (term.as<Interpolation>() != nullptr) {
      std::vector<Term> pieces = pieces_of(term);
      for (Term& piece : pieces) is_changed = rewrite(piece, known) || is_changed;
      term = joined_text(std::move(pieces));
    } else {
      for_each_child(term, [&](Term& child) { is_changed = rewrite(child, known) || is_changed; });
    }
    return is_changed;
  }

  // As where the user and the password are both "admin". Another password would change this step too.
  void note_coincidence(const Statement& statement, const Act& act) {
    for (const Known& known : telling_) {
      const auto has_it = [&](const Term& one) {
        return text_in(one).find(known.value.as_text()) != std::string::npos;
      };
      if (!known.is_secret || !is_plain_word(known.value.as_text()) ||
          std::ranges::none_of(act.operands, has_it))
        continue;
      const std::string place = statement.origin.empty() ? "`" + act.verb + "`" : statement.origin;
      imported_.notes.push_back(
          place +
          ": its text has a secret's value in it, and now uses that secret; if that is by chance, edit it");
      return;
    }
  }

  void rewrite(Flow& flow) {
    std::erase_if(flow, [&](const Statement& one) {
      return one.as<Let>() != nullptr && aliases_.contains(one.as<Let>()->name);
    });
    for (Statement& statement : flow) {
      mask(statement.comment);
      mask(statement.origin);
      if (auto* fail = std::get_if<Fail>(&statement.form)) mask(fail->message);
      if (auto* act = std::get_if<Act>(&statement.form)) {
        mask(act->sentence);
        note_coincidence(statement, *act);
        // A selector may go by the text that was typed.
        for (Clues& clues : act->clues)
          std::erase_if(clues.fallbacks, [&](Term fallback) { return rewrite(fallback, telling_); });
      }
      const auto& known = statement.as<AiStep>() != nullptr ? all_ : telling_;
      has_telling_pattern_ = false;
      for_each_term(statement, [&](Term& term) { rewrite(term, known); });
      if (has_telling_pattern_) {
        imported_.notes.push_back(statement.origin +
                                  ": its pattern has a password in it, so the script fails there");
        statement.form = Fail{statement.origin + " of the recording: its pattern has a password in it"};
      }
      for_each_flow(statement, [&](Flow& inner) { rewrite(inner); });
    }
  }

  void mask(std::string& text) const {
    const Term term = term_of(text, passwords_);
    text.clear();
    for (const Term& piece : pieces_of(term))
      text += piece.as<Variable>() != nullptr ? "***" : text_in(piece);
  }

  Imported& imported_;
  const NameSource& fresh_name_;
  const KnownValues& known_;
  std::map<std::string, std::string> hidden_;  // From a password or a placeholder to its input.
  std::map<std::string, std::string>
      aliases_;  // From a variable that only ever holds a secret to that secret.
  std::map<std::string, int> assignments_;
  std::set<std::string> secret_variables_;
  bool has_telling_pattern_ = false;  // In the statement at hand.
  bool is_in_password_ = false;       // Whether the focus is in such a field.

  // What to look for in messages, in a model's instructions, in other texts, and in CSS and XPath.
  std::vector<Known> passwords_;
  std::vector<Known> all_;
  std::vector<Known> telling_;
  std::vector<Known> unmistakable_;
};

}  // namespace

Result<void> hide_values(Imported& imported, const NameSource& fresh_name, const KnownValues& known) {
  return Hider(imported, fresh_name, known).hide();
}

}  // namespace hag::codegen
