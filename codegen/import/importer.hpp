// What all readers share: names, inputs, notes, and the last pass, which tidies and hides passwords.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/import/imported.hpp"

namespace hag::codegen {

// Whether a sentence, a selector or a name speaks of a password or the like.
bool mentions_secret(std::string_view text);

class Importer {
 public:
  // A name like `wanted` that a script can use, and that nothing else in it has.
  std::string fresh_name(std::string_view wanted);

  // A param or a secret for something that the recording lacks.
  ir::Term add_input(std::string_view wanted, bool is_secret = false, std::optional<ir::Term> fallback = {});
  // The same, under a name from fresh_name().
  void declare_input(ir::Input input);
  bool has_input(const std::string& name) const { return inputs_.contains(name); }

  // The step that opens --url, or else a param.
  ir::Statement missing_start(const ReadOptions& options);

  // For a password that finish() would not find, since no step of the flow types it.
  void hide_password(const std::string& password);

  enum class Extent { part, whole, whole_in_markup };  // Markup has any white space around its words.
  // A pattern that matches `text` in its own letter case.
  ir::Term pattern_of(const ir::Term& text, Extent extent);

  // From now on, `<<name>>` in a text is a param.
  void allow_placeholders() { has_placeholders_ = true; }

  // `origin` is as in a Statement, and may be empty.
  void note(const std::string& origin, const std::string& text);
  // Notes the problem, and gives a line that fails when it is reached.
  ir::Statement cannot_convert(const std::string& origin, const std::string& problem);

  // Passwords become secrets, and the first origin becomes `param base`.
  Result<Imported> finish(ir::Flow flow, const std::string& description) &&;

 private:
  Imported imported_;
  std::vector<std::string> passwords_;
  bool has_placeholders_ = false;
  std::set<std::string> inputs_;
  std::optional<ir::Term> start_;
  std::string escaping_function_;     // Its name, if the script needs it.
  std::map<std::string, int> ranks_;  // The last one tried for each stem.
  std::set<std::string> names_ = {
      "base",       "page",    "it",       "append",        "emulate",     "len",     "number",
      "range",      "split",   "throttle", "forget_dialog", "resolve_url", "lower",   "all_matches",
      "playwright", "pattern", "replace",  "trim",          "string",      "reverse", "dialog_messages"};
};

}  // namespace hag::codegen
