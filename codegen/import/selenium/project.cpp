#include "codegen/import/selenium/project.hpp"

#include <fmt/format.h>

#include "codegen/import/fields.hpp"

namespace hag::codegen::selenium {
namespace {

std::string current_name(const std::string& written) {
  static const std::map<std::string, std::string> renamed = {
      {"storexpathcount", "storeelementcount"},
      {"webdriverchooseokonvisibleconfirmation", "acceptconfirmation"},
      {"webdriverchoosecancelonvisibleconfirmation", "dismissconfirmation"},
      {"webdriverchoosecancelonvisibleprompt", "dismissprompt"},
      {"webdriveransweronvisibleprompt", "answerprompt"},
      {"storeeval", "executescript"},
      {"clickandwait", "click"}};
  const std::string name = folded(written);
  const auto found = renamed.find(name);
  return name.starts_with("//") ? "" : found != renamed.end() ? found->second : name;
}

Result<Command> parse_command(const Value& entry) {
  if (!entry.is(Value::Type::object)) return usage_error("it is not a command");
  for (const char* field : {"command", "target", "value"}) {
    if (!entry[field].is_null() && !scalar_text(entry[field]))
      return usage_error(fmt::format("`{}` must be text", field));
  }
  Command command{.written = scalar_text(entry["command"]).value_or(""),
                  .target = scalar_text(entry["target"]).value_or(""),
                  .value = scalar_text(entry["value"]).value_or(""),
                  .comment = entry["comment"].text_or_empty()};
  command.name = HAG_TRY(flag_field(entry, "skip", false)) ? "" : current_name(command.written);
  if (folded(command.written) == "storeeval") command.target.insert(0, "return ");
  // The IDE has put these two's only argument in either column.
  if (command.name == "storetitle" && command.value.empty()) command.value = command.target;
  if (command.name == "pause" && command.target.empty()) command.target = command.value;
  for (const char* field : {"targets", "fallbackTargets"}) {
    for (const Value& other : entry[field].list_or_empty()) {
      const Value::List& pair = other.list_or_empty();
      command.targets.emplace_back((pair.empty() ? other : pair[0]).text_or_empty(),
                                   pair.size() > 1 ? pair[1].text_or_empty() : "");
    }
  }
  if (HAG_TRY(flag_field(entry, "opensWindow", false)))
    command.opened_window = entry["windowHandleName"].text_or_empty();
  return command;
}

Result<Test> parse_test(const Value& entry, size_t number, bool is_alone) {
  Test test{scalar_text(entry["name"]).value_or("")};
  if (test.name.empty()) test.name = fmt::format("test {}", number);
  const Value& commands = steps_of(entry, "commands");
  if (!commands.is(Value::Type::list))
    return usage_error(fmt::format("“{}” has no list of `commands`", test.name));
  for (const Value& item : commands.as_list()) {
    const std::string origin = fmt::format("step {}{}", test.commands.size() + 1,
                                           is_alone ? "" : fmt::format(" of “{:.80}”", test.name));
    Result<Command> command = parse_command(item);
    if (!command) return usage_error(origin + ": " + command.error().message);
    command->origin = origin;
    test.commands.push_back(std::move(*command));
  }
  return test;
}

}  // namespace

Result<Project> parse_project(const Value& file) {
  Project project{.name = file["name"].text_or_empty(), .url = collapsed(file["url"].text_or_empty())};
  // People also pass around a list of tests, one test, or its commands.
  const Value::List& listed = steps_of(file, "tests").list_or_empty();
  const bool is_one_test = file.find("commands") != nullptr ||
                           (file.is(Value::Type::list) && listed[0].find("commands") == nullptr);
  const Value::List entries = is_one_test ? Value::List{file} : listed;
  for (const Value& entry : entries)
    project.tests.push_back(HAG_TRY(parse_test(entry, project.tests.size() + 1, entries.size() == 1)));

  std::map<std::string, const Test*> by_id;
  for (size_t at = 0; at < entries.size(); ++at) {
    project.by_name.emplace(project.tests[at].name, &project.tests[at]);
    if (const auto id = scalar_text(entries[at]["id"])) by_id.emplace(*id, &project.tests[at]);
  }
  project.by_name.merge(by_id);
  for (const Value& entry : file["suites"].list_or_empty()) {
    Suite suite{entry["name"].text_or_empty()};
    const Result<bool> persists = flag_field(entry, "persistSession", false);
    if (!persists)
      return usage_error(fmt::format("the suite “{}”: {}", suite.name, persists.error().message));
    suite.shares_session = *persists;
    for (const Value& id : entry["tests"].list_or_empty()) {
      const auto test = project.by_name.find(scalar_text(id).value_or(id["id"].text_or_empty()));
      if (test != project.by_name.end()) suite.tests.push_back(test->second);
    }
    project.suites.push_back(std::move(suite));
  }
  return project;
}

}  // namespace hag::codegen::selenium
