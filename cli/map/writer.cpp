#include "cli/map/writer.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/map/actions.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::map {
namespace {

namespace fs = std::filesystem;

// Joins walks into one run of actions, in which those that changed the state are edges.
class Chronicle {
 public:
  explicit Chronicle(const std::vector<std::shared_ptr<Walk>>& walks) {
    for (const auto& walk : walks) writer_.learn_secrets(walk->track());
    for (const auto& walk : walks) add(*walk);
  }

  const std::vector<std::string>& states() const { return states_; }
  size_t edge_count() const { return moves_.size(); }

  Value map_of(const std::string& site, const Atlas& atlas) const {
    Value::Object nodes;
    for (const std::string& id : states_) nodes.emplace_back(id, node_of(atlas.at(id).state));
    Value::List edges;
    for (size_t at = 0; at < moves_.size(); ++at) edges.push_back(edge_of(at));
    Value::List tasks;
    for (const Span& span : spans_) tasks.push_back(task_of(span));
    const std::string host = net::parse_url(start_url_).value_or(net::Url()).host;
    return Value::Object{{"version", map_version},
                         {"site", !site.empty()   ? site
                                  : !host.empty() ? host
                                                  : "unknown"},
                         {"generated_at", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                         {"start_url", writer_.hidden(start_url_)},
                         {"nodes", std::move(nodes)},
                         {"edges", std::move(edges)},
                         {"after", slice(lead_of(moves_.size()), actions_.size())},
                         {"tasks", std::move(tasks)}};
  }

 private:
  // Both count in actions_.
  struct Move {
    size_t action;
    std::string from;
    std::string to;
  };
  struct Span {
    std::string name;
    size_t begin;
    size_t end;
    std::string from;
    std::string to;
  };

  void add(const Walk& walk) {
    const std::vector<Walk::Stop>& stops = walk.stops();
    if (stops.empty()) return;
    const size_t base = actions_.size();
    for (const recorder::Action& action : walk.track().actions())
      actions_.push_back(writer_.action_of(action));
    if (walk.is_fresh && base > 0 && base < actions_.size()) actions_[base].emplace_back("fresh", true);
    if (start_url_.empty()) {
      start_url_ = stops[0].url;
      const Value first = stops[0].actions > 0 ? Value(actions_[0]) : Value();
      if (first["action_type"] == "navigate" && first["value"].is(Value::Type::text) &&
          first["secrets"].is_null()) {
        start_url_ = first["value"].as_text();
        first_listed_ = 1;
      }
    }
    for (size_t at = 0; at < stops.size(); ++at) {
      if (known_.insert(stops[at].state).second) states_.push_back(stops[at].state);
      if (at > 0 && stops[at].state != stops[at - 1].state)
        moves_.push_back({base + stops[at].actions - 1, stops[at - 1].state, stops[at].state});
    }
    const auto state_after = [&](size_t actions) {
      const auto next = std::ranges::upper_bound(stops, actions, {}, &Walk::Stop::actions);
      return (next == stops.begin() ? next : std::prev(next))->state;
    };
    for (const Walk::Stretch& task : walk.tasks()) {
      const size_t end = task.end.value_or(actions_.size() - base);
      spans_.push_back({task.name, base + task.begin, base + end, state_after(task.begin), state_after(end)});
    }
  }

  // Where the actions that lead up to that move begin.
  size_t lead_of(size_t move) const { return move == 0 ? first_listed_ : moves_[move - 1].action + 1; }

  Value::List slice(size_t begin, size_t end) const {
    Value::List list;
    for (size_t at = begin; at < end; ++at) list.emplace_back(actions_[at]);
    return list;
  }

  Value node_of(const State& state) const {
    return Value::Object{{"id", state.id},
                         {"url", writer_.hidden(state.url)},
                         {"title", writer_.hidden(state.title)},
                         {"snapshot", writer_.hidden(state.outline)},
                         {"url_pattern", writer_.hidden(state.pattern)},
                         {"controls", writer_.hidden(controls_to_value(state.controls))}};
  }

  Value edge_of(size_t index) const {
    const Move& move = moves_[index];
    const Value action = actions_[move.action];
    Value::Object element;
    if (const Value* id = action["selector"]["fingerprint"]["marks"].find("id"))
      element.emplace_back("id", *id);
    Value::Object edge = {{"id", fmt::format("e{}", index + 1)}, {"from", move.from}, {"to", move.to}};
    edge.insert(edge.end(), action.as_object().begin(), action.as_object().end());
    if (action["input_key"].is_null()) edge.emplace_back("input_key", nullptr);
    edge.insert(edge.end(), {{"element", element},
                             {"description", action["action_type"]},
                             {"before", slice(lead_of(index), move.action)}});
    return edge;
  }

  Value task_of(const Span& span) const {
    const auto first_move_from = [&](size_t action) {
      return static_cast<size_t>(std::ranges::lower_bound(moves_, action, {}, &Move::action) -
                                 moves_.begin());
    };
    const size_t first = first_move_from(span.begin);
    const size_t end = first_move_from(span.end);
    Value::List edges;
    for (size_t at = first; at < end; ++at) edges.emplace_back(fmt::format("e{}", at + 1));
    return Value::Object{{"name", writer_.hidden(span.name)},
                         {"start_node", span.from},
                         {"end_node", span.to},
                         {"edges", edges},
                         {"skip", edges.empty() ? 0 : span.begin - std::min(span.begin, lead_of(first))},
                         {"after", slice(std::max(span.begin, lead_of(end)), span.end)}};
  }

  ActionWriter writer_;
  std::vector<Value::Object> actions_;
  size_t first_listed_ = 0;  // 1 if the first action is the opening of start_url_.
  std::string start_url_;
  std::vector<std::string> states_;
  std::set<std::string> known_;
  std::vector<Move> moves_;
  std::vector<Span> spans_;
};

Result<void> write_screenshots(const fs::path& file, const Atlas& atlas,
                               const std::vector<std::string>& states) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) return {};
  std::set<fs::path> written;
  for (const std::string& id : states) {
    const std::string& png = atlas.at(id).screenshot;
    if (!png.empty()) HAG_TRY(write_file(*written.insert(screenshot_path(file, id)).first, png));
  }
  for (const fs::path& old : fs::directory_iterator(screenshot_path(file, "").parent_path(), ignored)) {
    if (!written.contains(old) && includes(old.filename().native(), Pattern{R"(^[0-9a-f]{16}\.png$)"}))
      fs::remove(old, ignored);
  }
  return {};
}

}  // namespace

std::string Written::text(const fs::path& file) const {
  return fmt::format("wrote {}: {}, {}{}", file.string(), counted(states, "state"), counted(edges, "edge"),
                     states < max_states ? "" : "; a map has no room for more states");
}

Result<void> check_map_target(const fs::path& file) {
  std::error_code ignored;
  if (file.empty() || is_directory(file, ignored)) return usage_error("a map needs the name of a file");
  if (!is_regular_file(file, ignored) || is_empty(file, ignored)) return {};
  const Result<Graph> graph = read_graph(file);
  if (graph) return {};
  return usage_error(graph.error().message,
                     {"only a map is replaced by a map: remove it, or give another name"});
}

Result<Written> write_map(const fs::path& file, const std::string& site, const Atlas& atlas,
                          const std::vector<std::shared_ptr<Walk>>& walks) {
  const Chronicle chronicle(walks);
  if (chronicle.states().empty())
    return failure(fmt::format("no page was visited, so {} is not written", file.string()));
  HAG_TRY(write_file(file, dump_value(chronicle.map_of(site, atlas), 2) + "\n"));
  HAG_TRY(write_screenshots(file, atlas, chronicle.states()));
  return Written{chronicle.states().size(), chronicle.edge_count()};
}

}  // namespace hag::cli::map
