#include "codegen/import/form_shapes.hpp"

#include <re2/re2.h>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/importer.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

struct Entered {
  const Statement* statement;
  std::string field;  // All that the recording says of it.
  std::string text;
};

std::string description_of(const Act& act) {
  const Term* target = operand_of(act, OperandRole::target);
  std::string words = act.sentence + (target != nullptr ? " " + hag_expression(*target) : "");
  for (const Clues& clues : act.clues) {
    for (const Term& fallback : clues.fallbacks) words += " " + hag_expression(fallback);
  }
  return words;
}

bool speaks_of_signing_in(const std::string& words) {
  static const RE2 signing_in(
      R"((?i)(log|sign)[ _-]?(in|on)([^a-z]|$)|/auth|anmelden|einloggen|inloggen|connexion|connecter|entrar|ingresar|acceder)"
      "|iniciar ses|accedi|zaloguj|logga in|logg inn|log ind|kirjaudu|přihlá|giriş|masuk|đăng "
      "nhập|войти|вход|увійти"
      "|登录|登入|ログイン|로그인|تسجيل الدخول");
  return RE2::PartialMatch(words, signing_in);
}

bool is_address(const std::string& text) {
  static const RE2 address(R"([^@\s]+@[^@\s]+\.\pL{2,}|\w+://.*)");
  return RE2::FullMatch(text, address);
}

bool names_user(const Entered& entered) {
  static const RE2 user(
      "(?i)user|login|e-?mail|account|usuario|usuário|benutzer|utilisateur|identifiant|gebruiker|логин");
  return RE2::PartialMatch(entered.field, user) || is_address(entered.text);
}

// One word, of letters and something else.
bool looks_made_up(const Entered& entered) {
  static const RE2 word(R"(\S{6,})");
  static const RE2 mixed(R"(\p{Ll}.*[^\pL.'-]|[^\pL.'-].*\p{Ll})");
  return RE2::FullMatch(entered.text, word) && RE2::PartialMatch(entered.text, mixed) &&
         !is_address(entered.text);
}

bool names_something_else(const Entered& entered) {
  static const RE2 other(
      "(?i)name|mail|phone|search|query|coupon|voucher|promo|order|zip|post|address|city|company|subject|"
      "title|message"
      "|comment|note|date|amount|domain|tenant|site|captcha");
  static const RE2 syntax(R"(\[@?name\b|textbox)");
  std::string words = entered.field;
  RE2::GlobalReplace(&words, syntax, "");
  return RE2::PartialMatch(words, other);
}

class ShapeFinder {
 public:
  void walk(const Flow& flow) {
    for (const Statement& statement : flow) {
      for_each_flow(statement, [&](const Flow& inner) { walk(inner); });
      if (const auto* act = statement.as<Act>()) take(statement, *act);
    }
  }

  std::set<const Statement*> finish() && {
    end_form("");
    return std::move(found_);
  }

 private:
  void take(const Statement& statement, const Act& act) {
    const Term* key = operand_of(act, OperandRole::key);
    const Term* target = operand_of(act, OperandRole::target);
    if (target != nullptr && !target->is_null()) field_ = description_of(act);
    follow_prompt(statement, act);
    if (const Term* text = operand_of(act, OperandRole::text)) {
      clicked_.clear();
      form_.push_back({&statement, field_, text_in(*text)});
    } else if (const Term* address = operand_of(act, OperandRole::address)) {
      end_form("");
      address_ = hag_expression(*address);
    } else if (key != nullptr && text_in(*key) == "Enter") {
      end_form("");
    } else if (has_trait(act.verb, Trait::activates)) {
      // One click may only lead to the next field.
      const std::string words = description_of(act);
      if (!clicked_.empty() || speaks_of_signing_in(words)) return end_form(words);
      clicked_ = words;
    }
  }

  // An answer stands before the step that opens its prompt, and before any check of the question.
  void follow_prompt(const Statement& statement, const Act& act) {
    if (operand_of(act, OperandRole::answer) != nullptr) {
      answer_ = &statement;
      has_opened_prompt_ = false;
      return;
    }
    if (!has_trait(act.verb, Trait::script_only) && std::exchange(has_opened_prompt_, true))
      answer_ = nullptr;
    if (answer_ == nullptr) return;
    std::string words = description_of(act);
    for (const Term& operand : act.operands) words += " " + hag_expression(operand);
    if (mentions_secret(words)) found_.insert(answer_);
  }

  void end_form(const std::string& button) {
    const bool signs_in = speaks_of_signing_in(clicked_ + " " + button + " " + address_);
    for (size_t at = 1; at < form_.size(); ++at) {
      const Entered& before = form_[at - 1];
      const Entered& one = form_[at];
      if (one.field == before.field || names_something_else(one)) continue;
      const bool is_repeat = one.text == before.text && looks_made_up(one) && !names_something_else(before);
      const bool is_pair = form_.size() == 2 && (signs_in || (names_user(before) && looks_made_up(one)));
      if (is_repeat) found_.insert(before.statement);
      if (is_repeat || is_pair || (signs_in && names_user(before) && looks_made_up(one)))
        found_.insert(one.statement);
    }
    if (!form_.empty()) address_.clear();
    form_.clear();
    clicked_.clear();
  }

  std::vector<Entered> form_;
  std::string address_;  // Of the page, if no form has been sent since it was opened.
  std::string clicked_;  // Since the last field.
  std::string field_;    // What the last step that had a target said of it.
  const Statement* answer_ = nullptr;
  bool has_opened_prompt_ = false;
  std::set<const Statement*> found_;
};

}  // namespace

std::set<const Statement*> passwords_by_shape(const Flow& flow) {
  ShapeFinder finder;
  finder.walk(flow);
  return std::move(finder).finish();
}

}  // namespace hag::codegen
