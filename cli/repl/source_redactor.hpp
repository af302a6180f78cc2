// Takes the secrets out of an entry's literals and comments. A name stays, even if it happens to spell one.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <map>
#include <set>

#include "grammar/syntax.hpp"

namespace hag::cli::repl {

// What the step at this place of an entry put into a password field.
struct EnteredPassword {
  int line = 0;
  int column = 0;
  std::string text;
};

class SourceRedactor {
 public:
  // `known` are the values of those of `secrets` that no variable holds.
  SourceRedactor(const Secrets& secrets, std::set<std::string> known,
                 const std::map<std::string_view, Value>& variables);

  std::string text_of(const grammar::Script& script, const std::vector<EnteredPassword>& entered);

  // By the secret. A name that is no variable yet must be declared.
  const std::map<std::string, std::string>& names() const { return names_; }
  // Whether a secret had to become ***, which changes what the script does.
  bool has_masked() const { return has_masked_; }
  // Whether a secret such as "admin" stood in several texts, so that it may be in some by chance.
  bool may_have_coincided() const { return plain_word_uses_ > 1; }

 private:
  bool has_telling_secret(std::string_view text) const;
  std::string masked(std::string_view text);
  std::string in_place_of(const std::string& text);
  std::string name_for(const std::string& secret);

  const Secrets& secrets_;
  std::set<std::string> known_;
  const std::map<std::string_view, Value>& variables_;
  std::map<std::string, std::string> names_;
  int plain_word_uses_ = 0;
  bool has_masked_ = false;
};

}  // namespace hag::cli::repl
