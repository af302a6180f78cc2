#include "codegen/import/mapper/route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "codegen/import/fields.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::mapper {
namespace {

// `begin` and `end` span its moves: those before it, and then the edge itself.
struct Edge {
  std::string id;
  const Value* from;
  const Value* to;
  size_t begin;
  size_t end;
};

class Walk {
 public:
  explicit Walk(const Value& map) : map_(map) {}

  Result<void> read() {
    const Value& nodes = map_["nodes"];
    if (nodes.is(Value::Type::object)) {
      for (const auto& [id, node] : nodes.as_object()) nodes_[id] = &node;
    }
    for (const Value& node : nodes.list_or_empty()) nodes_[scalar_text(node["id"]).value_or("")] = &node;
    for (const Value& edge : map_["edges"].as_list()) {
      const std::string id = scalar_text(edge["id"]).value_or(fmt::format("e{}", edges_.size() + 1));
      const std::string origin = "edge " + id;
      for (const char* end : {"from", "to"}) {
        if (node(edge[end]) == nullptr)
          return usage_error(fmt::format("{}: its `{}` is not among the nodes", origin, end));
      }
      const size_t begin = moves_.size();
      add_between(edge["before"], "before " + origin);
      moves_.push_back({&edge, node(edge["from"]), node(edge["to"]), origin});
      edges_.push_back({id, moves_.back().from, moves_.back().to, begin, moves_.size()});
    }
    add_between(map_["after"], "after the last edge");
    return {};
  }

  std::string start_url() const {
    const Value* first = !edges_.empty()      ? edges_[0].from
                         : nodes_.size() == 1 ? nodes_.begin()->second
                                              : nullptr;
    const std::string& given = map_["start_url"].text_or_empty();
    return given.empty() && first != nullptr ? (*first)["url"].text_or_empty() : given;
  }

  Route whole() const { return {start_url(), {}, moves_}; }

  // A task may rest on all that came before it, such as signing in.
  Result<Route> task(const std::string& name) const {
    const Value::List& tasks = map_["tasks"].list_or_empty();
    const auto task =
        std::ranges::find(tasks, name, [](const Value& one) { return one["name"].text_or_empty(); });
    if (task == tasks.end()) {
      std::vector<std::string> names;
      for (const Value& one : tasks) names.push_back(one["name"].text_or_empty());
      return usage_error(
          "the map has no task " + quote(name),
          {names.empty() ? "it has no tasks" : fmt::format("its tasks are: {}", fmt::join(names, ", "))});
    }
    const auto [begin, end] =
        HAG_TRY((*task)["edges"].is(Value::Type::list) ? listed_stretch(*task) : shortest_stretch(*task));
    // What was done in another browser, as by an earlier test, is no part of the way there.
    size_t first = 0;
    std::string url = start_url();
    for (size_t at = 0; at <= begin && at < end; ++at) {
      const Value& action = *moves_[at].action;
      if (!action["fresh"].is_true()) continue;
      const bool opens = action["action_type"] == "navigate" && action["value"].is(Value::Type::text) &&
                         action["secrets"].is_null();
      url = opens ? action["value"].as_text() : start_url();
      first = opens ? at + 1 : at;
    }
    return Route{url, slice(std::min(first, begin), begin), slice(std::max(first, begin), end)};
  }

  Result<Route> path(const std::string& written) const {
    const size_t dots = written.find("..");
    if (dots == std::string::npos) return usage_error("--path takes two states, as in A..B");
    const Value* from = HAG_TRY(state_named(written.substr(0, dots)));
    const Value* to = HAG_TRY(state_named(written.substr(dots + 2)));
    std::optional<std::vector<Move>> moves = shortest_path(from, to);
    if (!moves) return usage_error("no edges lead from the first state to the second");
    std::optional<std::vector<Move>> lead_in =
        edges_.empty() ? std::nullopt : shortest_path(edges_[0].from, from);
    return Route{lead_in ? start_url() : (*from)["url"].text_or_empty(),
                 lead_in.value_or(std::vector<Move>()), std::move(*moves)};
  }

 private:
  using Stretch = std::pair<size_t, size_t>;

  const Value* node(const Value& id) const {
    const auto found = nodes_.find(scalar_text(id).value_or(""));
    return found != nodes_.end() ? found->second : nullptr;
  }

  void add_between(const Value& actions, const std::string& origin) {
    for (const Value& action : actions.list_or_empty()) moves_.push_back({&action, nullptr, nullptr, origin});
  }

  std::vector<Move> slice(size_t begin, size_t end) const {
    return {moves_.begin() + static_cast<std::ptrdiff_t>(begin),
            moves_.begin() + static_cast<std::ptrdiff_t>(end)};
  }

  Result<Stretch> listed_stretch(const Value& task) const {
    const Value::List& ids = task["edges"].as_list();
    const Value::List& after = task["after"].list_or_empty();
    if (ids.empty()) {
      const auto found =
          std::search(moves_.begin(), moves_.end(), after.begin(), after.end(),
                      [](const Move& move, const Value& action) { return *move.action == action; });
      const auto begin = static_cast<size_t>(found - moves_.begin());
      return Stretch(begin, std::min(moves_.size(), begin + after.size()));
    }
    const auto first = std::ranges::find(edges_, ids.front().text_or_empty(), &Edge::id);
    const auto last = std::ranges::find(first, edges_.end(), ids.back().text_or_empty(), &Edge::id);
    if (last == edges_.end()) return usage_error("the task's `edges` are not among the map's");
    const auto skipped = static_cast<size_t>(
        std::clamp(task["skip"].number_or(0), 0.0, static_cast<double>(first->end - first->begin - 1)));
    return Stretch(first->begin + skipped, std::min(moves_.size(), last->end + after.size()));
  }

  // The mapper gives only a task's ends. With none, it was still open at the last edge.
  Result<Stretch> shortest_stretch(const Value& task) const {
    const Value* start = node(task["start_node"]);
    const Value* end = node(task["end_node"]);
    std::optional<size_t> begin;
    if (start == nullptr) begin = 0;
    for (const Edge& edge : edges_) {
      if (edge.from == start && (!begin || end != nullptr)) begin = edge.begin;
      if (begin && edge.to == end) return Stretch(*begin, edge.end);
    }
    if (begin && end == nullptr) return Stretch(*begin, moves_.size());
    return usage_error("no edges lead from the task's start to its end");
  }

  // By its id or the start of that, else by its title, else by a part of its title or URL.
  Result<const Value*> state_named(const std::string& name) const {
    if (const Value* exact = node(name)) return exact;
    std::map<int, std::vector<std::string>> fits;
    for (const auto& [id, node] : nodes_) {
      const std::string& title = (*node)["title"].text_or_empty();
      const bool has_it =
          includes(lower_ascii(title + "\n" + (*node)["url"].text_or_empty()), lower_ascii(name));
      if (id.starts_with(name) || has_it)
        fits[id.starts_with(name) ? 0 : title == name ? 1 : 2].push_back(id);
    }
    if (fits.empty())
      return usage_error("the map has no state " + quote(name),
                         {"give a node's id, or a part of its title or URL"});
    const std::vector<std::string>& best = fits.begin()->second;
    if (best.size() == 1) return nodes_.at(best[0]);
    return usage_error(fmt::format("{} states fit {}", best.size(), quote(name)),
                       {fmt::format("give one of: {:.400}", fmt::to_string(fmt::join(best, ", ")))});
  }

  std::optional<std::vector<Move>> shortest_path(const Value* from, const Value* to) const {
    std::multimap<const Value*, const Edge*> leaving;
    for (const Edge& edge : edges_) leaving.emplace(edge.from, &edge);
    std::map<const Value*, const Edge*> arrivals = {{from, nullptr}};
    for (std::deque<const Value*> queue = {from}; !queue.empty(); queue.pop_front()) {
      for (auto [next, end] = leaving.equal_range(queue.front()); next != end; ++next) {
        if (arrivals.emplace(next->second->to, next->second).second) queue.push_back(next->second->to);
      }
    }
    if (!arrivals.contains(to)) return std::nullopt;
    std::vector<Move> moves;
    for (const Edge* edge = arrivals[to]; edge != nullptr; edge = arrivals[edge->from]) {
      for (size_t at = edge->end; at > edge->begin; --at) moves.push_back(moves_[at - 1]);
    }
    std::ranges::reverse(moves);
    return moves;
  }

  const Value& map_;
  std::map<std::string, const Value*> nodes_;
  std::vector<Edge> edges_;
  std::vector<Move> moves_;  // In the order of time.
};

}  // namespace

Result<Route> find_route(const Value& map, const ReadOptions& options) {
  Walk walk(map);
  HAG_TRY(walk.read());
  if (!options.task.empty() && !options.path.empty()) return usage_error("give --task or --path, not both");
  return !options.task.empty()   ? walk.task(options.task)
         : !options.path.empty() ? walk.path(options.path)
                                 : walk.whole();
}

}  // namespace hag::codegen::mapper
