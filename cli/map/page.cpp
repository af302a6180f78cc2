// Draws a map as a page: the graph, and then each state in full.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "cli/map/drawing.hpp"
#include "embedded/map_style.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/markup.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::map {
namespace {

// In the graph's pixels.
constexpr int card_width = 256;
constexpr int picture_height = 144;
constexpr int card_height = picture_height + 28;
constexpr int column_width = card_width + 40;
constexpr int row_height = card_height + 76;
constexpr int lane_width = 22;

struct Spot {
  int x = 0;
  int y = 0;
};

// A state stands one row below the one from which it was first reached, in the first free column that is not
// left of it.
std::vector<Spot> lay_out(const Graph& graph) {
  std::vector<std::optional<size_t>> parents(graph.states.size());
  for (const Edge& edge : graph.edges) {
    if (edge.from < edge.to && !parents[edge.to]) parents[edge.to] = edge.from;
  }
  std::vector<Spot> spots;
  std::map<int, int> free_from;  // By row.
  for (const std::optional<size_t>& parent : parents) {
    Spot spot = parent ? Spot{spots[*parent].x, spots[*parent].y + row_height} : Spot{};
    spot.x = std::max(spot.x, free_from[spot.y]);
    free_from[spot.y] = spot.x + column_width;
    spots.push_back(spot);
  }
  return spots;
}

class PageDrawing {
 public:
  PageDrawing(const Graph& graph, const std::filesystem::path& map_file)
      : graph_(graph), spots_(lay_out(graph)) {
    for (size_t at = 0; at < spots_.size(); ++at) {
      extent_ = {std::max(extent_.x, spots_[at].x + card_width),
                 std::max(extent_.y, spots_[at].y + card_height)};
      const Result<std::string> png = read_file(screenshot_path(map_file, graph.states[at].id));
      const std::string size =
          fmt::format(R"(id="p{}" width="{}" height="{}")", at, card_width, picture_height);
      pictures_ +=
          png ? fmt::format(
                    R"(<image {} preserveAspectRatio="xMidYMin slice" href="data:image/png;base64,{}"/>)",
                    size, to_base64(*png))
              : fmt::format(R"(<svg {}><text x="50%" y="50%" class="none">no screenshot</text></svg>)", size);
    }
  }

  std::string html() {
    std::string shapes;
    for (size_t at = 0; at < spots_.size(); ++at) shapes += card(at);
    for (const Arrow& arrow : arrows_of(graph_)) shapes += line(arrow);
    std::string tasks;
    for (const Task& task : graph_.tasks)
      tasks += fmt::format("<li>{}: {} → {}\n", escape_markup(task.name), link(task.start), link(task.end));
    std::vector<std::string> exits(spots_.size());
    for (const Edge& edge : graph_.edges) {
      exits[edge.from] +=
          fmt::format("<li><code>{}</code> → {}\n",
                      escape_markup(fmt::format("{}", fmt::join(edge.actions, "\n"))), link(edge.to));
    }
    std::string sections;
    for (size_t at = 0; at < spots_.size(); ++at) sections += section(at, exits[at]);
    return fmt::format(R"html(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Map of {0}</title><style>{1}</style>
<h1>Map of {0}</h1><p>States: {2}. Edges: {3}.</p>{4}
<figure><svg width="{5}" height="{6}" viewBox="-8 -24 {5} {6}"><defs>{7}
<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker></defs>
{8}</svg></figure>
{9})html",
                       escape_markup(graph_.site), embedded::map_style, graph_.states.size(),
                       graph_.edges.size(), tasks.empty() ? "" : "<h2>Tasks</h2><ul>" + tasks + "</ul>",
                       extent_.x + column_width, extent_.y + row_height - card_height, pictures_, shapes,
                       sections);
  }

 private:
  std::string caption(size_t at, size_t characters) const {
    return fmt::format("{}. {}", at + 1, escape_markup(shortened(graph_.states[at].name(), characters)));
  }

  std::string link(size_t at) const { return fmt::format(R"(<a href="#s{}">{}</a>)", at, caption(at, 60)); }

  std::string card(size_t at) const {
    return fmt::format(
        R"svg(<a href="#s{0}"><g transform="translate({1} {2})"><rect width="{3}" height="{4}"/>)svg"
        R"(<use href="#p{0}" y="{5}"/><text x="8" y="19">{6}</text></g></a>)"
        "\n",
        at, spots_[at].x, spots_[at].y, card_width, card_height, card_height - picture_height,
        caption(at, 28));
  }

  // An arrow to the next row goes straight down. Any other leaves by the gap under its row, runs along a lane
  // at the right, and comes in by the gap above the other's, so that it crosses no state. Its label shows on
  // hovering.
  std::string line(const Arrow& arrow) {
    const Spot from = spots_[arrow.from];
    const Spot to = spots_[arrow.to];
    const int bottom = from.y + card_height;
    const std::string label = escape_markup(shortened(arrow.label, 36));
    if (to.y == from.y + row_height) {
      const int start = from.x + card_width / 2;
      const int end = to.x + card_width / 2;
      return fmt::format(
          R"(<g class="arrow{0}"><path d="M{1} {2}C{1} {3} {4} {5} {4} {6}"/><text x="{4}" y="{7}">{8}</text></g>)"
          "\n",
          labelled_.insert(arrow.to).second ? "" : " quiet", start, bottom, bottom + 40, end, bottom + 10,
          to.y, to.y - 18, label);
    }
    constexpr int most_lanes = 6;
    const int rank = detours_++ % most_lanes;
    const int lane = extent_.x + lane_width * (rank + 1);
    const int inset = card_width - 12 - 6 * rank;
    return fmt::format(
        R"(<g class="arrow quiet detour"><path d="M{} {}v{}H{}V{}H{}V{}"/><text x="{}" y="{}">{}</text></g>)"
        "\n",
        from.x + inset, bottom, 8 + 3 * rank, lane, to.y - 12, to.x + inset, to.y, lane, bottom + 40, label);
  }

  std::string section(size_t at, const std::string& exits) const {
    const State& state = graph_.states[at];
    return fmt::format(R"(<section id="s{0}"><h2>{1}</h2><svg viewBox="0 0 {2} {3}"><use href="#p{0}"/></svg>
<div><p><code>{4}</code><br>{5}</p><ul>{6}</ul><details><summary>Headings and controls</summary><pre>{7}</pre></details></div></section>
)",
                       at, caption(at, 200), card_width, picture_height, escape_markup(state.id),
                       escape_markup(state.url), exits, escape_markup(state.outline));
  }

  const Graph& graph_;
  std::vector<Spot> spots_;
  Spot extent_;
  std::string pictures_;
  std::set<size_t> labelled_;  // The states that have a label above them.
  int detours_ = 0;
};

}  // namespace

std::string draw_page(const Graph& graph, const std::filesystem::path& map_file) {
  return PageDrawing(graph, map_file).html();
}

}  // namespace hag::cli::map
