// Selenium's locators, of elements and of a select's options.
#pragma once

#include "codegen/import/selenium/variables.hpp"

namespace hag::codegen::selenium {

class Locators {
 public:
  Locators(Importer& importer, Variables& variables, Scope scope)
      : importer_(importer), variables_(variables), scope_(std::move(scope)) {}

  // Every match.
  Result<ir::Term> all(const std::string& written);
  // The first match, as Selenium takes it. `command` may show that there is only one.
  Result<ir::Term> one(const std::string& written, const Command& command);
  struct Read {
    ir::Term element;         // The first match, though it be hidden.
    ir::Term is_present;      // Whether Selenium finds one.
    bool must_exist = false;  // Whether `element` is a failure until then.
  };
  Result<Read> for_reading(const std::string& written, const Command& command);
  // For a step: the best of the command's locators, and the others as fallbacks.
  Result<Target> target(const Command& command);
  // The number of matches, hidden ones included.
  Result<ir::Term> count(const std::string& written);

  struct Choice {
    ir::Term text;
    bool is_value = false;  // Otherwise a label.
  };
  // The label or value of the option of `list` that `written` names, such as "label=Red" or "index=2".
  Choice option(const std::string& written, const ir::Term& list);

  // The element's tag, if one of the command's locators shows it.
  std::string tag(const Command& command);

 private:
  Result<Selector> selector(const std::string& written);
  ir::LocatorTerm link_with(const std::string& text, Importer::Extent extent);
  Result<Selector> single(const std::string& written, const Command& command);

  Importer& importer_;
  Variables& variables_;
  Scope scope_;
};

}  // namespace hag::codegen::selenium
