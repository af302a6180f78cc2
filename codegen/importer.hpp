// What all readers share: building a Recording whose origin is a param and whose passwords are secrets.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/readers.hpp"

namespace hag::codegen {

// Whether a sentence, a selector or a name speaks of a password or the like.
bool mentions_secret(std::string_view text);

class Importer {
 public:
  // These two say what in the recording's texts stands for a variable. Call them before all else.
  Result<void> hide_password(const std::string& password);
  Result<void> add_placeholder(const std::string& spelling, std::string_view name, bool is_secret);

  // Hides the password in `url`, if it has one.
  Result<void> hide_credentials(std::string_view url);

  recording::Term text(const std::string& text) const;
  // The first origin becomes `param base`.
  recording::Term url(const std::string& url);
  // A param for something that the recording lacks.
  recording::Term required_param(std::string_view name);

  void add(recording::Statement statement);
  void note(const std::string& text);

  Imported finish(std::string description) &&;

 private:
  std::string declare(std::string_view wanted, bool is_secret);
  std::string masked(const std::string& text) const;

  Imported imported_;
  std::vector<recording::Known> known_;
  std::vector<recording::Known> passwords_;
  std::map<std::string, size_t> placeholders_;  // Each spelling's place among the inputs.
  std::set<std::string> names_ = {"base", "page", "it"};
  std::string origin_;
};

}  // namespace hag::codegen
