// The reads of a page that have no word of their own in the language.
#include <sstream>

#include "stdlib/browser/functions.hpp"

namespace hag::stdlib::browsing {
namespace {

Result<Value> read_target(const Call& call, Query query) {
  query.target = call.arguments[0].as_locator();
  return call.read ? call.read(std::move(query)) : call.page->read(query);
}

}  // namespace

Result<Value> appears(const Call& call) {
  return read_target(call, {.kind = Query::Kind::visible, .moment = Query::Moment::once_idle});
}

Result<Value> lines_of(const Call& call) {
  Value whole = HAG_TRY(read_target(call, {.keeps_lines = true}));
  if (whole.is_null()) return whole;
  Value::List lines;
  std::istringstream text(whole.as_text());
  for (std::string line; std::getline(text, line);) {
    lines.emplace_back(line);
    // A secret may span lines.
    if (whole.is_secret()) lines.back().mark_secret();
  }
  return lines;
}

Result<Value> box_of(const Call& call) {
  return read_target(call, {.kind = Query::Kind::box});
}

Result<Value> style_of(const Call& call) {
  return read_target(call, {.kind = Query::Kind::style, .argument = call.arguments[1].as_text()});
}

Result<Value> property_of(const Call& call) {
  return read_target(call, {.kind = Query::Kind::property, .argument = call.arguments[1].as_text()});
}

}  // namespace hag::stdlib::browsing
