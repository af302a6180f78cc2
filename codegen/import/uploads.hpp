// File inputs, of which a recording has only the name that the browser shows: C:\fakepath\NAME.
#pragma once

#include "codegen/import/importer.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen {

inline bool is_fake_path(const std::string& value) {
  return value.starts_with("C:\\fakepath\\");
}

inline ir::Term file_param(Importer& importer, const std::string& origin, const std::string& fake_path) {
  const std::string name = fake_path.substr(fake_path.rfind('\\') + 1);
  ir::Term param = importer.add_input("file", false, literal(name));
  importer.note(origin, "the recording has only the file's name: put “" + name +
                            "” beside the script, or give the param `" + param.as<ir::Variable>()->name +
                            "`");
  return param;
}

}  // namespace hag::codegen
