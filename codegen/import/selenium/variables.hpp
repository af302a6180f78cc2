// A project's `${name}` variables, in its texts and in its JavaScript.
#pragma once

#include <map>
#include <set>

#include "codegen/import/importer.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/selenium/expressions.hpp"
#include "codegen/import/selenium/project.hpp"

namespace hag::codegen::selenium {

class Variables {
 public:
  Variables(const Project& project, Importer& importer);

  // Works out the variables' types in these tests, which share them.
  void study(const std::vector<const Test*>& tests);

  // The script's name for the variable.
  const std::string& name_for(const std::string& written);
  // What `${written}` stands for: a variable, or a path into one, as in `user.roles[0]`.
  Typed reference(const std::string& written);
  // The text that `store` gave the variable, if nothing else sets it.
  std::string constant(const std::string& written) const;

  // Always gives text.
  ir::Term text(const std::string& written);
  ir::Term json(const std::string& written);
  ir::Term condition(const std::string& code, const Scope& scope);
  // `code` is a function's body. Unless `gives_value`, the result is always `js`.
  ir::Term script(const std::string& code, bool gives_value, const Scope& scope);

 private:
  std::optional<Typed> translated(const std::string& expression);
  Type type_stored_by(const Command& command);
  ir::Term bound(const std::string& code, const Scope& scope);

  Importer& importer_;
  std::set<std::string> stored_;
  std::map<std::string, std::string> names_;
  std::map<std::string, Type> types_;
  std::map<std::string, Value::List> values_;  // All that a variable can be, where that is known.
};

}  // namespace hag::codegen::selenium
