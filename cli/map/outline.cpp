#include "cli/map/outline.hpp"

#include <fmt/format.h>

#include <vector>

namespace hag::cli::map {

std::string outline_of(const agent::Snapshot& snapshot) {
  std::string outline;
  std::vector<int> depths;  // Of the lines that are kept and that this one is inside.
  for (const agent::Line& line : snapshot.lines) {
    while (!depths.empty() && depths.back() >= line.depth) depths.pop_back();
    const std::string role = line.label.substr(0, line.label.find(' '));
    if (!line.is_control && role != "heading" && role != "option" && role != "frame") continue;
    // States come before the first detail, whose text is the page's.
    const std::string states = line.rest.substr(0, line.rest.find('=')) + " ";
    std::vector<std::string> marks;
    for (const std::string state : {"checked", "selected", "expanded", "disabled"}) {
      if (states.find(" " + state + " ") != std::string::npos) marks.push_back(state);
    }
    if (!line.ref.empty()) marks.push_back("ref=" + line.ref);
    const std::string word = role == "frame"                         ? "Iframe"
                             : role == "clickable" || role == "icon" ? "generic"
                                                                     : role;
    outline += fmt::format("{}{:{}}- {}{}", outline.empty() ? "" : "\n", "", 2 * depths.size(), word,
                           line.label.substr(role.size()));
    if (!marks.empty()) outline += fmt::format(" [{}]", fmt::join(marks, ", "));
    depths.push_back(line.depth);
  }
  return outline;
}

}  // namespace hag::cli::map
