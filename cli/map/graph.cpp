#include "cli/map/graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/map/identity.hpp"
#include "codegen/import/mapper/items.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/functions/encoding.hpp"

namespace hag::cli::map {
namespace {

Controls controls_of(const Value& node) {
  if (!node["controls"].is(Value::Type::list)) return controls_in(node["snapshot"].text_or_empty());
  Controls controls;
  for (const Value& one : node["controls"].as_list()) {
    controls[{one["role"].text_or_empty(), one["name"].text_or_empty()}] = {
        static_cast<int>(std::clamp(one["count"].number_or(1), 1.0, 1e6)), one["disabled"].is_true(),
        one["occasional"].is_true()};
  }
  return controls;
}

std::string action_in_words(const Value& action) {
  const Value& selector = action["selector"];
  std::string words = action["action_type"].text_or_empty();
  if (!selector["name"].text_or_empty().empty()) {
    words += " " + Control{selector["role"].text_or_empty(), selector["name"].as_text()}.text();
  } else if (const std::string& raw = selector["raw"].text_or_empty(); !raw.empty() && raw != "navigation") {
    words += " " + raw;
  }
  if (action["secret"].is_true()) return words + " ***";
  const std::optional<net::Url> url =
      words == "navigate" ? net::parse_url(action["value"].text_or_empty()) : std::nullopt;
  if (url) return words + " " + url->path + url->query;
  return action["value"].is_null() ? words : words + " " + to_string(action["value"]);
}

class GraphReader {
 public:
  explicit GraphReader(const Value& file) {
    for (const auto& [id, node] : file["nodes"].as_object()) nodes_[id] = &node;
    graph_.site = file["site"].text_or_empty();
  }

  Result<Graph> read(const Value& file) {
    for (const Value& edge : file["edges"].as_list()) {
      const std::string subject = fmt::format("edge {}", graph_.edges.size() + 1);
      const size_t from = HAG_TRY(index_of(edge["from"].text_or_empty(), subject));
      const size_t to = HAG_TRY(index_of(edge["to"].text_or_empty(), subject));
      std::vector<std::string>& actions = graph_.edges.emplace_back(Edge{from, to}).actions;
      std::ranges::transform(edge["before"].list_or_empty(), std::back_inserter(actions), action_in_words);
      actions.push_back(action_in_words(edge));
    }
    for (const auto& [id, node] : file["nodes"].as_object()) HAG_TRY(index_of(id, ""));
    // The mapper leaves a task open, or starts it on no page.
    for (const Value& task : file["tasks"].list_or_empty()) {
      const auto start = indexes_.find(task["start_node"].text_or_empty());
      const auto end = indexes_.find(task["end_node"].text_or_empty());
      if (start != indexes_.end() && end != indexes_.end())
        graph_.tasks.push_back({task["name"].text_or_empty(), start->second, end->second});
    }
    return std::move(graph_);
  }

 private:
  Result<size_t> index_of(const std::string& id, const std::string& subject) {
    if (indexes_.contains(id)) return indexes_.at(id);
    if (!nodes_.contains(id))
      return failure(fmt::format("{} names {}, which is not among the nodes", subject, quote(id)));
    const Value& node = *nodes_.at(id);
    if (!node["url"].is(Value::Type::text))
      return failure(fmt::format("the node {} has no `url`", quote(id)));
    const std::string& pattern = node["url_pattern"].text_or_empty();
    graph_.states.push_back(
        {id, node["url"].as_text(), node["title"].text_or_empty(), node["snapshot"].text_or_empty(),
         pattern.empty() ? patterns_.pattern_of(node["url"].as_text()) : pattern, controls_of(node)});
    return indexes_[id] = graph_.states.size() - 1;
  }

  UrlPatterns patterns_;
  std::map<std::string, const Value*> nodes_;
  std::map<std::string, size_t> indexes_;
  Graph graph_;
};

Result<Graph> parse_graph(const std::string& text) {
  const Result<Value> file = parse_value(text);
  if (!file) return failure("it is not JSON: " + file.error().message);
  if (!(*file)["nodes"].is(Value::Type::object) || !(*file)["edges"].is(Value::Type::list))
    return failure("it is not a state map, which has `nodes` and `edges`");
  if ((*file)["version"].number_or(map_version) > map_version)
    return failure("it was written by a newer hag");
  if ((*file)["nodes"].as_object().size() > max_states)
    return failure(fmt::format("it has over {} states", max_states));
  return GraphReader(*file).read(*file);
}

}  // namespace

std::string Control::text() const {
  return name.empty() ? role : role + " " + quote(name);
}

Controls controls_in(std::string_view outline) {
  Controls controls;
  for (const auto& item : codegen::mapper::items_in(outline)) {
    if (item.role == "heading") continue;
    Presence& presence = controls[{item.role, item.name}];
    ++presence.count;
    presence.is_disabled &= item.rest.substr(0, item.rest.find(':')).find("disabled") != std::string::npos;
  }
  return controls;
}

void add_visit(Controls& known, const Controls& seen) {
  // The links of a thousand articles would swamp the file, and say nothing about the state.
  constexpr size_t most_controls = 2000;
  for (auto& [control, presence] : known) presence.is_occasional |= !seen.contains(control);
  for (const auto& [control, presence] : seen) {
    if (!known.contains(control) && control.role == "link" && known.size() >= most_controls) continue;
    Presence& kept = known.try_emplace(control, Presence{.is_occasional = true}).first->second;
    kept.count = std::max(kept.count, presence.count);
    kept.is_disabled &= presence.is_disabled;
  }
}

Value controls_to_value(const Controls& controls) {
  Value::List list;
  for (const auto& [control, presence] : controls) {
    Value::Object fields = {{"role", control.role}, {"name", control.name}};
    if (presence.count > 1) fields.emplace_back("count", presence.count);
    if (presence.is_disabled) fields.emplace_back("disabled", true);
    if (presence.is_occasional) fields.emplace_back("occasional", true);
    list.emplace_back(std::move(fields));
  }
  return list;
}

Result<Graph> read_graph(const std::filesystem::path& file) {
  const Result<std::string> text = stdlib::read_text_file(file);
  if (!text) return usage_error(text.error().message, text.error().hints);
  Result<Graph> graph = parse_graph(*text);
  if (!graph) return usage_error(fmt::format("{}: {}", file.string(), graph.error().message));
  return graph;
}

std::filesystem::path screenshot_path(const std::filesystem::path& map_file, const std::string& id) {
  return std::filesystem::path(map_file).replace_extension(".screenshots") /
         (net::percent_encode(id) + ".png");
}

}  // namespace hag::cli::map
