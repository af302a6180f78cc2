#include "interpreter/check/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {

std::vector<std::string> option_names(grammar::AiStep::Verb verb) {
  switch (verb) {
    case grammar::AiStep::Verb::ai:
      return {"max_steps", "visual", "allow_empty"};
    case grammar::AiStep::Verb::extract:
      return {"visual", "allow_empty"};
    default:
      return {"visual"};
  }
}

std::vector<std::string> option_names(const grammar::StepForm& step) {
  if (has_trait(step.verb, Trait::asserts)) return {"soft", "message", "once"};
  if (has_trait(step.verb, Trait::checks)) return {"message"};
  std::vector<std::string> names;
  if (const browser::Verb* verb = browser::find_verb(step.verb)) {
    for (const browser::Option& option : verb->options) names.emplace_back(option.name);
  }
  return names;
}

std::vector<std::string> test_option_names() {
  return {"tags", "retries"};
}

std::vector<std::string> paging_option_names() {
  return {"max_pages"};
}

std::vector<std::string> parallel_option_names() {
  return {"workers", "rate", "max_failures", "checkpoint", "allow_changes"};
}

Result<void> check_option(std::string_view verb, const std::string& name,
                          const std::vector<std::string>& known) {
  if (std::ranges::find(known, name) != known.end()) return {};
  std::vector<std::string> hints = did_you_mean(name, known);
  if (name == "timeout") hints = {"a time limit is written `within 30s`"};
  if (hints.empty() && !known.empty()) hints = {fmt::format("its options are: {}", fmt::join(known, ", "))};
  return usage_error(fmt::format("`{}` has no option `{}`", verb, name), std::move(hints));
}

}  // namespace hag::interpreter
