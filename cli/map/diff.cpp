#include "cli/map/diff.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>

#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::map {
namespace {

// Without its host, so that a staging site can be compared with the real one.
std::string place_of(const State& state) {
  const std::string host = net::parse_url(state.url).value_or(net::Url()).host + ":";
  return state.pattern.substr(state.pattern.starts_with(host) ? host.size() : 0);
}

double likeness(const State& one, const State& other) {
  const auto shared = static_cast<double>(std::ranges::count_if(
      one.controls, [&](const auto& entry) { return other.controls.contains(entry.first); }));
  const auto all = static_cast<double>(one.controls.size() + other.controls.size()) - shared;
  return (all > 0 ? shared / all : 1) + (one.title == other.title ? 0.25 : 0);
}

// For each old state, the new one that stands for it. A lost control can change a state's id, so states at
// one place are also paired by their controls, the most alike first.
std::vector<std::optional<size_t>> pair_states(const Graph& before, const Graph& after) {
  constexpr double least_likeness = 0.5;
  constexpr double same_id = 2;
  std::map<std::string, std::array<std::vector<size_t>, 2>> places;
  std::map<std::string, size_t> new_ids;
  for (size_t at = 0; at < after.states.size(); ++at) new_ids[after.states[at].id] = at;
  std::vector<std::tuple<double, size_t, size_t>> pairs;
  for (size_t at = 0; at < before.states.size(); ++at) {
    if (const auto same = new_ids.extract(before.states[at].id)) {
      pairs.emplace_back(-same_id, at, same.mapped());
    } else {
      places[place_of(before.states[at])][0].push_back(at);
    }
  }
  for (const auto& [id, at] : new_ids) places[place_of(after.states[at])][1].push_back(at);
  for (const auto& [place, sides] : places) {
    const bool is_alone = sides[0].size() == 1 && sides[1].size() == 1;
    for (const size_t old_one : sides[0]) {
      for (const size_t new_one : sides[1]) {
        const double score = likeness(before.states[old_one], after.states[new_one]);
        if (score >= least_likeness || is_alone) pairs.emplace_back(-score, old_one, new_one);
      }
    }
  }
  std::ranges::sort(pairs);
  std::vector<std::optional<size_t>> partners(before.states.size());
  std::vector<bool> is_taken(after.states.size());
  for (const auto& [score, old_one, new_one] : pairs) {
    if (partners[old_one] || is_taken[new_one]) continue;
    partners[old_one] = new_one;
    is_taken[new_one] = true;
  }
  return partners;
}

// A link that only some pages of a state have belongs to their content.
bool is_content(const Control& control, const Presence& presence) {
  return control.role == "link" && presence.is_occasional;
}

std::vector<Control> only_in(const Controls& these, const Controls& others) {
  std::vector<Control> controls;
  for (const auto& [control, presence] : these) {
    if (!others.contains(control) && !is_content(control, presence)) controls.push_back(control);
  }
  return controls;
}

// Takes out the controls whose names differ only in their numbers, as "Cart (2)" and "Cart (3)" do.
void drop_recounted(std::vector<Control>& went, std::vector<Control>& came) {
  static const RE2 number(R"(\d[\d.,]*k?\+?)");
  const auto shape_of = [](Control control) {
    RE2::GlobalReplace(&control.name, number, "0");
    return control;
  };
  std::map<Control, int> unmatched;
  std::map<Control, int> matched;
  for (const Control& control : came) ++unmatched[shape_of(control)];
  std::erase_if(went, [&](const Control& control) {
    const Control shape = shape_of(control);
    return unmatched[shape]-- > 0 && ++matched[shape] > 0;
  });
  std::erase_if(came, [&](const Control& control) { return matched[shape_of(control)]-- > 0; });
}

std::string control_differences(const Controls& before, const Controls& after) {
  std::vector<Control> went = only_in(before, after);
  std::vector<Control> came = only_in(after, before);
  drop_recounted(went, came);
  std::string lines;
  if (went.size() == 1 && came.size() == 1 &&
      (went[0].role == came[0].role || went[0].name == came[0].name)) {
    lines = fmt::format("    ~ {} is now {}\n", went[0].text(), came[0].text());
  } else {
    for (const Control& control : went) lines += fmt::format("    - {}\n", control.text());
    for (const Control& control : came) lines += fmt::format("    + {}\n", control.text());
  }
  for (const auto& [control, was] : before) {
    if (!after.contains(control)) continue;
    const Presence& is = after.at(control);
    if (is_content(control, was) || is_content(control, is)) continue;
    if (is.is_disabled != was.is_disabled)
      lines += fmt::format("    ~ {} is now {}\n", control.text(), is.is_disabled ? "disabled" : "enabled");
    if (is.count != was.count)
      lines += fmt::format("    ~ {}: {}, from {}\n", control.text(), is.count, was.count);
    if (is.is_occasional != was.is_occasional)
      lines += fmt::format("    ~ {} is now on {} pages\n", control.text(),
                           is.is_occasional ? "only some" : "all");
  }
  return lines;
}

std::string state_line(char sign, const State& state) {
  return fmt::format("{} {} {} {}\n", sign, state.id, quote(state.title), state.url);
}

}  // namespace

std::string differences(const Graph& before, const Graph& after) {
  const std::vector<std::optional<size_t>> partners = pair_states(before, after);
  std::vector<bool> is_known(after.states.size());
  std::string lines;
  for (size_t at = 0; at < partners.size(); ++at) {
    if (!partners[at]) {
      lines += state_line('-', before.states[at]);
      continue;
    }
    is_known[*partners[at]] = true;
    const std::string changes =
        control_differences(before.states[at].controls, after.states[*partners[at]].controls);
    if (!changes.empty()) lines += state_line('~', after.states[*partners[at]]) + changes;
  }
  for (size_t at = 0; at < after.states.size(); ++at) {
    if (!is_known[at]) lines += state_line('+', after.states[at]);
  }
  return lines;
}

}  // namespace hag::cli::map
