// The projects of a settings file: named sets of settings and params.
#pragma once

#include "cli/settings/choices.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::cli {

Flag project_flag();

// The names that --project gives, in the file's order; with no such flag, all that the file has.
Result<std::vector<std::string>> chosen_projects(const Arguments& arguments, const SettingsFile& file);

// Its name and the tags that select its tests. `name` is empty for none.
Result<interpreter::Project> project_named(const std::string& name, const SettingsFile& file);

// Says which flag or variable takes the place of something that the project sets. Empty if none does.
std::string override_of(const Choices& choices, const interpreter::Inputs& inputs);

}  // namespace hag::cli
