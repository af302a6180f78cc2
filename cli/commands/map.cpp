// hag map diff and hag map show. The verbs that make a map in a live session are in map/session_verbs.cpp.
#include <fmt/format.h>
#include <unistd.h>

#include "cli/map/diff.hpp"
#include "cli/map/drawing.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

Result<void> print_lines(std::string_view lines, const Arguments& arguments) {
  return interpreter::write_output_line(lines.substr(0, lines.size() - 1), arguments.interruption);
}

Result<int> diff_maps(const Arguments& arguments) {
  if (arguments.positional.size() != 3 || !arguments.flags.empty())
    return usage_error("`map diff` takes two maps and no option", {"write: hag map diff OLD.json NEW.json"});
  const map::Graph before = HAG_TRY(map::read_graph(arguments.positional[1]));
  const map::Graph after = HAG_TRY(map::read_graph(arguments.positional[2]));
  const std::string lines = map::differences(before, after);
  if (!lines.empty()) HAG_TRY(print_lines(grammar::printable(lines), arguments));
  return lines.empty() ? 0 : static_cast<int>(ErrorKind::failure);
}

Result<int> show_map(const Arguments& arguments) {
  if (arguments.positional.size() != 2)
    return usage_error("`map show` takes one map", {"write: hag map show MAP.json -o map.html"});
  const std::string& file = arguments.positional[1];
  const std::optional<std::string> output = arguments.last("--output");
  const std::string name = lower_ascii(output.value_or(""));
  const std::string form =
      arguments.last("--to").value_or(includes(name, Pattern{R"(\.(dot|gv)$)"})        ? "dot"
                                      : includes(name, Pattern{R"(\.(mmd|mermaid)$)"}) ? "mermaid"
                                                                                       : "html");
  if (form != "html" && form != "mermaid" && form != "dot")
    return usage_error("--to takes html, mermaid or dot, not " + quote(form));
  if (std::error_code ignored; output && std::filesystem::equivalent(file, *output, ignored))
    return usage_error(fmt::format("{} is the map itself", *output), {"give -o another name"});
  const map::Graph graph = HAG_TRY(map::read_graph(file));
  if (form == "html" && !output && ::isatty(STDOUT_FILENO) != 0)
    return usage_error("a page needs a file", {"add -o map.html; or, for text, --to mermaid or --to dot"});
  const std::string drawing = form == "html"  ? map::draw_page(graph, file)
                              : form == "dot" ? map::draw_dot(graph)
                                              : map::draw_mermaid(graph);
  HAG_TRY(output ? write_file(*output, drawing) : print_lines(drawing, arguments));
  return 0;
}

int work_on_maps(const Arguments& arguments) {
  const std::string& action = arguments.positional[0];
  const Result<int> status =
      action == "diff" ? diff_maps(arguments)
      : action == "show"
          ? show_map(arguments)
          : usage_error("`hag map` goes on with start, task, stop, diff or show, not " + quote(action),
                        did_you_mean(action, {"start", "task", "stop", "diff", "show"}));
  return status ? *status : report(status.error());
}

}  // namespace

Command map_command() {
  return {.name = "map",
          .summary = "Compare or draw maps of a site's states",
          .example = "hag map diff before.json after.json\nhag map show shop.json -o shop.html",
          .positional = {"WORDS",
                         "`diff OLD NEW` or `show MAP`; see also `hag map start --help`",
                         true,
                         true,
                         {"diff", "show"}},
          .flags = {{"--to", "html|mermaid|dot",
                     "What `show` draws; by default, what the output's name ends in, or html"},
                    {"--output,-o", "FILE", "Where to write it, if not to standard output"}},
          .run = work_on_maps};
}

}  // namespace hag::cli
