// The converter's expressions: values, members and calls.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codegen/import/fields.hpp"
#include "codegen/import/playwright/converter.hpp"
#include "codegen/import/playwright/locators.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::playwright {
namespace {

using namespace ir;

constexpr size_t most_work = 1'000'000;

bool is_setting(const Node& node) {
  const std::string outline = outline_of(node);
  return outline.starts_with("process.env.") || outline.starts_with("os.environ") ||
         outline.starts_with("os.getenv");
}

}  // namespace

Thing Converter::setting(const std::string& variable) {
  const auto [entry, is_new] = settings_.try_emplace(variable);
  if (is_new) {
    entry->second = importer_.add_input(variable, mentions_secret(variable));
    importer_.note(origin_, fmt::format("the environment's {} is now the script's input `{}`", variable,
                                        entry->second.as<Variable>()->name));
  }
  return data_of(entry->second);
}

Result<Thing> Converter::evaluate(const Node& node) {
  if (++work_ > most_work)
    return usage_error(fmt::format("the file comes to more than {} expressions", most_work));
  Result<Thing> thing = no_equivalent();
  switch (node.kind) {
    case Node::Kind::name:
      if (const Thing* known = find(node.name)) return *known;
      // A few lines may have been pasted with nothing around them.
      return node.name == "page" ? Thing{Thing::Kind::page} : global_named(folded(node.name));
    case Node::Kind::constant:
      if (node.value.is(Value::Type::pattern))
        return data_of(literal(HAG_TRY(own_pattern(node.value.as_pattern()))));
      return Thing{.term = literal(node.value), .size = 1 + node.value.text_or_empty().size() / 1000};
    case Node::Kind::function:
      return Thing{.kind = Thing::Kind::function, .function = &node, .names = names_};
    case Node::Kind::awaited:
      return await(HAG_TRY(evaluate(node.parts[0])));
    case Node::Kind::member:
      thing = member(HAG_TRY(evaluate(node.parts[0])), node.name);
      break;
    case Node::Kind::call:
      thing = call(node);
      break;
    case Node::Kind::list:
    case Node::Kind::object:
      thing = collect(node);
      break;
    case Node::Kind::joined:
    case Node::Kind::fallback:
      thing = combine(node);
      break;
    default:
      break;
  }
  if (thing && thing->size > largest_thing)
    return failure(fmt::format("a value has more than {} parts", largest_thing));
  return thing;
}

Result<Thing> Converter::collect(const Node& node) {
  Thing whole{.kind = node.kind == Node::Kind::list ? Thing::Kind::list : Thing::Kind::object,
              .keys = node.names};
  for (const Node& part : node.parts) {
    whole.items.push_back(HAG_TRY(evaluate(part)));
    whole.size += whole.items.back().size;
    if (whole.size > largest_thing) break;
  }
  return whole;
}

Result<Thing> Converter::combine(const Node& node) {
  if (node.parts.empty()) return no_equivalent();
  if (node.kind == Node::Kind::fallback) {
    // The input has to be given, since its default may be a password.
    return is_setting(node.parts[0]) ? evaluate(node.parts[0]) : no_equivalent();
  }
  const Thing all = HAG_TRY(collect(node));
  const Term pieces = HAG_TRY(term_in({.kind = Thing::Kind::list, .items = all.items}));
  std::vector<Term> texts = pieces.as<ListTerm>()->items;
  const bool starts_with_text =
      node.name.empty() || !text_in(texts[0]).empty() || (texts.size() > 1 && !text_in(texts[1]).empty());
  if (!starts_with_text) return no_equivalent();
  for (Term& text : texts) {
    if (text.as<Value>() != nullptr && !scalar_text(*text.as<Value>())) return no_equivalent();
    if (text.as<Value>() != nullptr) text = literal(*scalar_text(*text.as<Value>()));
  }
  return Thing{.term = joined_text(std::move(texts)), .size = all.size};
}

Result<Thing> Converter::member(const Thing& owner, const std::string& name) {
  const std::string word = folded(name);
  Thing extended = owner;
  extended.path += (owner.path.empty() ? "" : ".") + word;
  switch (owner.kind) {
    case Thing::Kind::object: {
      const auto key = std::ranges::find(owner.keys, name);
      if (key == owner.keys.end()) return no_equivalent();
      return owner.items[static_cast<size_t>(key - owner.keys.begin())];
    }
    case Thing::Kind::global:
      if (owner.path == "process.env" || owner.path == "os.environ") return setting(name);
      if (extended.path.size() > largest_thing) return no_equivalent();
      return extended;
    case Thing::Kind::subject:
      return word == "not" ? Result<Thing>(extended) : no_equivalent();
    case Thing::Kind::page:
      if (word == "url") return go_to(owner.page).map([] { return data_of({Read{Query::Kind::url}}); });
      return word == "keyboard" || word == "mouse" || word == "clock" ? Result<Thing>(extended)
                                                                      : no_equivalent();
    case Thing::Kind::locator: {
      // In Python, these are properties.
      Arguments none({});
      const bool is_property = word == "first" || word == "last" || word == "contentframe";
      return is_property ? Result<Thing>(*HAG_TRY(located_by(owner, word, none, importer_)))
                         : no_equivalent();
    }
    default:
      return no_equivalent();
  }
}

Result<Thing> Converter::call(const Node& node) {
  const Node& callee = node.parts[0];
  const bool is_method = callee.kind == Node::Kind::member;
  // As after the recorder's `dialog.dismiss()`.
  if (is_method && callee.name == "catch" && outline_of(callee).find(".dismiss().") != std::string::npos)
    return evaluate(callee.parts[0]);
  if (const std::string outline = outline_of(callee); outline == "console.log" || outline == "print") {
    if (call_depth_ == 0 || find("dialog") == nullptr)
      importer_.note(origin_, "dropped, since it only writes to the log");
    return Thing();
  }
  const Thing owner = HAG_TRY(evaluate(is_method ? callee.parts[0] : callee));
  const std::string method = is_method ? folded(callee.name) : "";
  std::vector<Thing> given;
  for (size_t at = 1; at < node.parts.size(); ++at) {
    given.push_back(HAG_TRY(evaluate(node.parts[at])));
    if (owner.kind != Thing::Kind::global) read_now(given.back(), "found");
  }
  if (owner.kind == Thing::Kind::function && !is_method) return call_function(owner, given);
  Arguments arguments(std::move(given));
  const size_t steps_before = flow_->size();
  Result<Thing> result = no_equivalent();
  if (owner.kind == Thing::Kind::global)
    result = call_global(is_method ? owner.path + "." + method : owner.path, arguments);
  if (owner.kind == Thing::Kind::page) result = call_on_page(owner, method, arguments);
  if (owner.kind == Thing::Kind::locator) result = call_on_locator(owner, method, arguments);
  if (owner.kind == Thing::Kind::subject) result = check(owner, method, arguments);
  if (!result) return result;
  const Result<void> is_whole = arguments.require_no_other_options();
  // A step must not be done without an option that it had.
  if (!is_whole) flow_->resize(std::min(steps_before, flow_->size()));
  return is_whole.map([&] { return std::move(*result); });
}

}  // namespace hag::codegen::playwright
