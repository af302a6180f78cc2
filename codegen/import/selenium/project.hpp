// A Selenium IDE project, as its .side file has it.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hag::codegen::selenium {

struct Command {
  std::string written;  // Its name as the file has it.
  std::string name;     // Folded, and as the IDE calls it today. Empty for a blank or disabled command.
  std::string target;
  std::string value;
  std::string comment;
  std::vector<std::pair<std::string, std::string>> targets;  // Other locators, each with its strategy.
  std::optional<std::string> opened_window;                  // The variable for its handle.
  std::string origin;
};

struct Test {
  std::string name;
  std::vector<Command> commands;
};

struct Suite {
  std::string name;
  std::vector<const Test*> tests;
  bool shares_session = false;
};

// Not to be copied, since it points into itself.
struct Project {
  std::string name;
  std::string url;
  std::vector<Test> tests;
  std::vector<Suite> suites;
  std::map<std::string, const Test*> by_name;  // And by id.
};

Result<Project> parse_project(const Value& file);

}  // namespace hag::codegen::selenium
