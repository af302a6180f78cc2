#include "codegen/import/playwright/things.hpp"

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "runtime/core/patterns.hpp"

namespace hag::codegen::playwright {

const Value& Thing::value() const {
  static const Value none;
  return kind == Kind::data && term.as<Value>() != nullptr ? *term.as<Value>() : none;
}

Arguments::Arguments(std::vector<Thing> things) : things_(std::move(things)) {
  for (; !things_.empty() && things_.back().kind == Thing::Kind::object; things_.pop_back()) {
    const Thing& object = things_.back();
    for (size_t at = 0; at < object.keys.size(); ++at) {
      options_[folded(object.keys[at])] = object.items[at];
      spellings_[folded(object.keys[at])] = object.keys[at];
    }
  }
}

const Thing& Arguments::operator[](size_t at) const {
  static const Thing none;
  return at < things_.size() ? things_[at] : none;
}

Result<ir::Term> Arguments::data(size_t at) const {
  ir::Term term = HAG_TRY(term_in((*this)[at]));
  if (term.is_null()) return failure("it lacks an argument");
  return term;
}

Thing Arguments::option(const std::string& name) {
  auto found = options_.extract(name);
  return found ? std::move(found.mapped()) : Thing();
}

Result<void> Arguments::require_no_other_options() const {
  if (options_.empty()) return {};
  return failure("its option `" + spellings_.at(options_.begin()->first) + "` has no equivalent");
}

Thing data_of(ir::Term term) {
  return {.term = std::move(term)};
}

Thing global_named(std::string path) {
  return {.kind = Thing::Kind::global, .path = std::move(path)};
}

bool reads_page(const ir::Term& term) {
  return has_part(term, [](const ir::Term& part) { return part.as<ir::Read>() != nullptr; });
}

Result<ir::Term> term_in(const Thing& thing) {
  if (thing.kind == Thing::Kind::data) return thing.term;
  if (thing.kind != Thing::Kind::list) return failure("a value in it is not known until it runs");
  ir::ListTerm list;
  for (const Thing& item : thing.items) list.items.push_back(HAG_TRY(term_in(item)));
  return ir::Term{std::move(list)};
}

Result<Pattern> own_pattern(const Pattern& pattern) {
  Pattern own{pattern.source.empty() ? "(?:)" : pattern.source};
  for (const char flag : {'i', 'm', 's'}) {
    if (pattern.flags.find(flag) != std::string::npos) own.flags += flag;
  }
  const bool is_one_line = own.source.find_first_of("\r\n") == std::string::npos;
  if (!is_one_line || !compile(own)) return failure("its pattern is not one that hag takes");
  return own;
}

}  // namespace hag::codegen::playwright
