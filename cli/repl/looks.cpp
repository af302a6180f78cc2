#include "cli/repl/looks.hpp"

#include <fmt/format.h>

#include "runtime/agent/snapshot.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/values.hpp"

namespace hag::cli::repl {
namespace {

constexpr size_t most_matches_shown = 5;
constexpr int deepest_page_indent = 20;

Result<std::string> matches_of(const Locator& locator, Page& page) {
  const std::vector<Locator> matches = HAG_TRY(page.all(locator));
  std::string text = counted(matches.size(), "visible match", "visible matches");
  for (size_t at = 0; at < std::min(matches.size(), most_matches_shown); ++at) {
    const std::string content = page.options().secrets.mask(page.text_of(matches[at]).value_or(""));
    if (!content.empty()) text += fmt::format("\n  {}: {}", at + 1, hag::describe(content));
  }
  return text;
}

std::string written_form(const Value& value, const interpreter::Redactor& redactor) {
  const bool is_bare = value.is(Value::Type::locator) || value.is(Value::Type::pattern);
  return is_bare ? redactor.shown(value) : to_string(redactor.masked(value));
}

}  // namespace

std::string value_listing(const Value& value, interpreter::Console& console) {
  const interpreter::Redactor& redactor = console.host().redactor;
  if (!value.is(Value::Type::locator) || console.page() == nullptr) return written_form(value, redactor);
  const Result<std::string> matches = matches_of(value.as_locator(), *console.page());
  return matches ? *matches : redactor.secrets().mask(matches.error().message);
}

std::string name_listing(interpreter::Console& console) {
  const interpreter::Redactor& redactor = console.host().redactor;
  std::vector<std::string> lines;
  for (const auto& [name, value] : console.variables()) {
    const bool may_be_long =
        value.is(Value::Type::text) || value.is(Value::Type::list) || value.is(Value::Type::object);
    lines.push_back(
        fmt::format("{} = {}", name,
                    may_be_long ? hag::describe(redactor.masked(value)) : written_form(value, redactor)));
  }
  for (const auto& [name, function] : console.latest().functions) {
    std::vector<std::string_view> parameters;
    parameters.reserve(function.declaration->parameters.size());
    for (const grammar::TypeField& parameter : function.declaration->parameters)
      parameters.push_back(parameter.name.text);
    lines.push_back(fmt::format("fn {}({})", name, fmt::join(parameters, ", ")));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Result<std::string> page_listing(interpreter::Console& console) {
  Page* page = console.page();
  if (page == nullptr) return usage_error("no page is open", {R"(open one, as in: open "example.com")"});
  const PageOptions& options = page->options();
  const agent::Snapshot snapshot =
      HAG_TRY(agent::take_snapshot(*page, {}, {options.timeout, options.cancellation}));
  std::string text = snapshot.head;
  for (const agent::Line& line : snapshot.lines)
    text +=
        fmt::format("{:{}}{}{}\n", "", 2 * std::min(line.depth, deepest_page_indent), line.label, line.rest);
  text.pop_back();
  return text;
}

}  // namespace hag::cli::repl
