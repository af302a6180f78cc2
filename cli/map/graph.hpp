// A map file, as far as comparing and drawing it need.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <map>
#include <string>
#include <vector>

namespace hag::cli::map {

inline constexpr int map_version = 1;
inline constexpr size_t max_states = 2000;

// What the pages of one state have of the controls with one role and name.
struct Presence {
  int count = 0;               // The most on one page.
  bool is_disabled = true;     // On every page.
  bool is_occasional = false;  // Some pages lack it.
};

struct Control {
  std::string role;
  std::string name;

  auto operator<=>(const Control&) const = default;
  std::string text() const;
};

using Controls = std::map<Control, Presence>;

Controls controls_in(std::string_view outline);
// Takes in the controls of one more page.
void add_visit(Controls& known, const Controls& seen);
Value controls_to_value(const Controls& controls);

struct State {
  std::string id;
  std::string url;
  std::string title;
  std::string outline;
  std::string pattern;
  Controls controls;

  std::string name() const { return title.empty() ? pattern : title; }
};

struct Edge {
  size_t from = 0;  // Both are indexes of states.
  size_t to = 0;
  std::vector<std::string> actions;  // In words. The last is the one that changed the state.
};

struct Task {
  std::string name;
  size_t start = 0;
  size_t end = 0;
};

struct Graph {
  std::string site;
  std::vector<State> states;  // In the order of their first visits.
  std::vector<Edge> edges;
  std::vector<Task> tasks;
};

// Takes hag's maps and the mapper's. Errors are usage errors that name the file.
Result<Graph> read_graph(const std::filesystem::path& file);

// shop.screenshots/ID.png for shop.json.
std::filesystem::path screenshot_path(const std::filesystem::path& map_file, const std::string& id);

}  // namespace hag::cli::map
