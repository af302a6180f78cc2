#include "codegen/import/mapper/items.hpp"

#include <re2/re2.h>

#include "runtime/core/json.hpp"

namespace hag::codegen::mapper {

std::vector<Item> items_in(std::string_view snapshot) {
  static const RE2 line(R"((?m)^([ \t]*)- ([\w-]+)(?: ("(?:[^"\\\n]|\\.)*"))?([^\r\n]*))");
  std::vector<Item> items;
  Item item;
  std::string indent;
  for (re2::StringPiece rest(snapshot.data(), snapshot.size());
       RE2::FindAndConsume(&rest, line, &indent, &item.role, &item.name, &item.rest);) {
    item.depth = indent.size();
    if (!item.name.empty()) item.name = parse_value(item.name).value_or(item.name).as_text();
    items.push_back(item);
  }
  return items;
}

}  // namespace hag::codegen::mapper
