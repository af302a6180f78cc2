// The actions of a map that hag wrote, which keep all that a step needs.
#pragma once

#include "codegen/import/importer.hpp"

namespace hag::codegen::mapper {

class OwnActions {
 public:
  explicit OwnActions(Importer& importer) : importer_(importer) {}

  Result<ir::Statement> convert(const Value& action);

 private:
  const std::string& secret(const std::string& written);
  Result<ir::Term> locator(const Value& selector);

  Importer& importer_;
  std::map<std::string, std::string> names_;
  std::vector<ir::Known> known_;  // How the action at hand spells its secrets.
};

}  // namespace hag::codegen::mapper
