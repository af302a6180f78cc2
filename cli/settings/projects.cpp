#include "cli/settings/projects.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "runtime/core/text.hpp"
#include "runtime/core/value_index.hpp"

namespace hag::cli {
namespace {

// A name becomes a folder's, also where letter case does not count.
Result<std::vector<std::string>> project_names(const SettingsFile& file) {
  static const RE2 form(R"([\pL\pN][\pL\pN_-]*)");
  constexpr size_t longest = 50;
  std::vector<std::string> names;
  std::set<std::string> seen;
  if (!file.content["projects"].is(Value::Type::object)) return names;
  for (const auto& [name, settings] : file.content["projects"].as_object()) {
    if (name == "//") continue;
    const std::string place = file.place_of("/projects/" + name);
    if (!RE2::FullMatch(name, form) || count_characters(name) > longest) {
      return usage_error(fmt::format("{}: a project cannot be named {}", place, quote(name)),
                         {"a name has up to 50 letters, digits, `-` and `_`, as in `small-phone`"});
    }
    if (!seen.insert(lower_ascii(name)).second)
      return usage_error(fmt::format("{}: two projects are named `{}`", place, lower_ascii(name)));
    names.push_back(name);
  }
  return names;
}

tl::unexpected<Error> no_such_project(const std::string& name, const std::vector<std::string>& names,
                                      const SettingsFile& file) {
  if (file.path.empty())
    return usage_error(fmt::format("there is no hag.json to have a project {}", quote(name)));
  std::vector<std::string> hints = did_you_mean(name, names);
  if (hints.empty() && !names.empty()) hints = {fmt::format("its projects are {}", fmt::join(names, ", "))};
  return usage_error(fmt::format("{} has no project {}", file.path.string(), quote(name)), std::move(hints));
}

Result<std::vector<std::string>> project_tags(const SettingsFile& file, const std::string& project,
                                              const std::string& key) {
  static const RE2 form(R"(@?([^,\s]+))");
  const Value& given = file.content["projects"][project][key];
  std::vector<std::string> tags;
  if (given.is_null()) return tags;
  for (const Value& tag : given.is(Value::Type::list) ? given.as_list() : Value::List{given}) {
    if (!RE2::FullMatch(tag.text_or_empty(), form, &tags.emplace_back())) {
      return usage_error(fmt::format("{}: `{}` needs a list of words",
                                     file.place_of(fmt::format("/projects/{}/{}", project, key)), key));
    }
  }
  return tags;
}

// The settings that decide the same thing as `key` does, itself included.
std::vector<std::string> rivals_of(const std::string& key) {
  static const std::vector<std::vector<std::string>> groups = {{"device", "viewport"},
                                                               {"base_url", "serve"},
                                                               {"browser", "cdp_url", "grid", "hyperbrowser"},
                                                               {"model", "agentProvider", "agentModel"}};
  const auto group =
      std::ranges::find_if(groups, [&](const auto& keys) { return std::ranges::count(keys, key); });
  return group != groups.end() ? *group : std::vector{key};
}

// Objects are merged field by field.
bool displaces(const Value& stronger, const Value& own) {
  if (stronger.is_null()) return false;
  if (!stronger.is(Value::Type::object) || !own.is(Value::Type::object)) return stronger != own;
  return std::ranges::any_of(stronger.as_object(), [&](const auto& field) {
    return std::ranges::any_of(own.as_object(), [&](const auto& kept) {
      return lower_ascii(kept.first) == lower_ascii(field.first) && kept.second != field.second;
    });
  });
}

}  // namespace

Flag project_flag() {
  return {"--project", "NAME", "Use this project of the settings file"};
}

Result<std::vector<std::string>> chosen_projects(const Arguments& arguments, const SettingsFile& file) {
  std::vector<std::string> names = HAG_TRY(project_names(file));
  if (!arguments.has("--project")) return names;
  std::set<std::string> wanted;
  for (const std::string& list : arguments.all("--project")) {
    for (size_t start = 0; start <= list.size();) {
      const std::string name = list.substr(start, list.find(',', start) - start);
      if (std::ranges::count(names, name) == 0) return no_such_project(name, names, file);
      wanted.insert(name);
      start += name.size() + 1;
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !wanted.contains(name); });
  return names;
}

Result<interpreter::Project> project_named(const std::string& name, const SettingsFile& file) {
  interpreter::Project project{name};
  project.tags = HAG_TRY(project_tags(file, name, "tags"));
  project.unwanted_tags = HAG_TRY(project_tags(file, name, "skip_tags"));
  return project;
}

std::string override_of(const Choices& choices, const interpreter::Inputs& inputs) {
  // These change how a run goes, and not what it tests.
  static const std::set<std::string> harmless = {"timeout", "load_timeout", "test_timeout", "start_timeout",
                                                 "retries", "headless",     "debug"};
  for (const auto& [key, own] : choices.from(Origin::project).as_object()) {
    if (own.is_null() || harmless.contains(key)) continue;
    for (const std::string& rival : rivals_of(key)) {
      if (choices.origin_of(rival) < Origin::project && displaces(choices[rival], own))
        return fmt::format("{} overrides `{}`", choices.subject_of(rival), key);
    }
  }
  const Value& params = choices.from(Origin::project, "params");
  if (params.is_null()) return "";
  for (const auto& [name, own] : params.as_object()) {
    const std::optional<std::string> given = interpreter::given_param(inputs, name);
    if (given && *given != to_string(own) && *given != own)
      return fmt::format("the command line or the environment overrides the param `{}`", name);
  }
  return "";
}

}  // namespace hag::cli
