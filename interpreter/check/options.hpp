// The options that `using` can give to each step.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <vector>

#include "grammar/syntax.hpp"

namespace hag::interpreter {

std::vector<std::string> option_names(grammar::AiStep::Verb verb);
std::vector<std::string> option_names(const grammar::StepForm& step);
std::vector<std::string> test_option_names();
std::vector<std::string> paging_option_names();
std::vector<std::string> parallel_option_names();

// A usage error unless `name` is among `known`, which are the options of `verb`.
Result<void> check_option(std::string_view verb, const std::string& name,
                          const std::vector<std::string>& known);

}  // namespace hag::interpreter
