#include "cli/map/drawing.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/core/text.hpp"

namespace hag::cli::map {
namespace {

constexpr size_t longest_caption = 60;

// Mermaid finds markup, directives and its own syntax in labels, unless they are written as entities.
std::string mermaid_label(const std::string& text) {
  std::string label;
  for (const char c : shortened(text, longest_caption)) {
    const bool is_special = std::string_view("\"#&<>|`%\\$*_[]{};:").find(c) != std::string_view::npos;
    label += is_special ? fmt::format("#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return "\"" + (label.empty() ? " " : label) + "\"";
}

std::string dot_label(const std::string& text) {
  std::string label;
  for (const char c : shortened(text, longest_caption))
    label += c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
  return "\"" + label + "\"";
}

}  // namespace

std::string shortened(const std::string& text, size_t characters) {
  const std::vector<std::string_view> all = code_points(text);
  std::string line;
  for (size_t at = 0; at < all.size() && at < characters; ++at) {
    const auto first = static_cast<unsigned char>(all[at][0]);
    const bool is_control = first < ' ' || first == 0x7f || (first == 0xc2 && all[at] < "\xc2\xa0");
    line += at + 1 == characters && all.size() > characters ? "…" : is_control ? " " : all[at];
  }
  return line;
}

std::vector<Arrow> arrows_of(const Graph& graph) {
  std::vector<Arrow> arrows;
  std::map<std::pair<size_t, size_t>, std::set<std::string>> actions;
  for (const Edge& edge : graph.edges) {
    std::set<std::string>& known = actions[{edge.from, edge.to}];
    if (known.empty()) arrows.push_back({edge.from, edge.to, edge.actions.back()});
    known.insert(edge.actions.back());
  }
  for (Arrow& arrow : arrows) {
    const size_t others = actions[{arrow.from, arrow.to}].size() - 1;
    if (others > 0) arrow.label = fmt::format("{} (+{})", shortened(arrow.label, 28), others);
  }
  return arrows;
}

std::string draw_mermaid(const Graph& graph) {
  std::string text = "flowchart TD\n";
  for (size_t at = 0; at < graph.states.size(); ++at)
    text += fmt::format("  s{}[{}]\n", at + 1, mermaid_label(graph.states[at].name()));
  for (const Arrow& arrow : arrows_of(graph))
    text += fmt::format("  s{} -->|{}| s{}\n", arrow.from + 1, mermaid_label(arrow.label), arrow.to + 1);
  return text;
}

std::string draw_dot(const Graph& graph) {
  std::string text = fmt::format("digraph {} {{\n  node [shape=box];\n", dot_label(graph.site));
  for (size_t at = 0; at < graph.states.size(); ++at)
    text += fmt::format("  s{} [label={}];\n", at + 1, dot_label(graph.states[at].name()));
  for (const Arrow& arrow : arrows_of(graph))
    text += fmt::format("  s{} -> s{} [label={}];\n", arrow.from + 1, arrow.to + 1, dot_label(arrow.label));
  return text + "}\n";
}

}  // namespace hag::cli::map
