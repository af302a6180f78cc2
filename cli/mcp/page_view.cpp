#include "cli/mcp/page_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>

namespace hag::cli::mcp_server {
namespace {

constexpr size_t part_bytes = 12'000;
constexpr size_t most_removals_listed = 8;

struct Survivors {
  std::vector<bool> before;
  std::vector<bool> after;
};

// The most lines that both have in the same order, so that a list which was only sorted has changed too.
Survivors survivors_of(const std::vector<agent::Line>& before, const std::vector<agent::Line>& after) {
  std::map<std::string, std::deque<size_t>> places;
  for (size_t at = 0; at < before.size(); ++at) places[before[at].text()].push_back(at);

  constexpr size_t none = std::string::npos;
  std::vector<size_t> origin(after.size(), none);
  std::vector<size_t> previous(after.size(), none);
  std::vector<size_t> ends;  // Of the best rising run of each length.
  for (size_t at = 0; at < after.size(); ++at) {
    std::deque<size_t>& unused = places[after[at].text()];
    if (unused.empty()) continue;
    origin[at] = unused.front();
    unused.pop_front();
    const auto end =
        std::ranges::lower_bound(ends, origin[at], {}, [&](size_t line) { return origin[line]; });
    if (end != ends.begin()) previous[at] = *(end - 1);
    (end == ends.end() ? ends.emplace_back() : *end) = at;
  }
  Survivors kept{std::vector<bool>(before.size()), std::vector<bool>(after.size())};
  for (size_t at = ends.empty() ? none : ends.back(); at != none; at = previous[at])
    kept.after[at] = kept.before[origin[at]] = true;
  return kept;
}

std::string changed_lines(const agent::Snapshot& before, const agent::Snapshot& after) {
  const Survivors kept = survivors_of(before.lines, after.lines);
  std::string added;
  std::set<std::string> present;
  for (size_t at = 0; at < after.lines.size(); ++at) {
    if (kept.after[at]) continue;
    added += "+" + after.lines[at].text();
    if (!after.lines[at].ref.empty()) present.insert(after.lines[at].ref);
  }
  std::string removed;
  size_t count = 0;
  for (size_t at = 0; at < before.lines.size(); ++at) {
    if (kept.before[at] || present.contains(before.lines[at].ref)) continue;
    if (++count <= most_removals_listed) removed += "-" + before.lines[at].text();
  }
  if (count > most_removals_listed)
    removed += fmt::format("- and {} more lines\n", count - most_removals_listed);
  return removed + added;
}

// The lines from `start` to the end of what it holds, without their references.
std::vector<std::string> region_at(const std::vector<agent::Line>& lines, size_t start) {
  std::vector<std::string> region;
  for (size_t at = start; at < lines.size() && (at == start || lines[at].depth > lines[start].depth); ++at)
    region.push_back(lines[at].label + lines[at].rest);
  return region;
}

bool frames_each_page(const agent::Line& line) {
  constexpr std::array roles = {"banner", "navigation", "complementary", "contentinfo"};
  return std::ranges::any_of(roles, [&](const char* role) { return line.label.starts_with(role); });
}

// A site's next page has the same header, menus and footer, which need not be read again.
agent::Snapshot with_repeats_folded(const agent::Snapshot& before, const agent::Snapshot& after) {
  std::set<std::vector<std::string>> known;
  for (size_t at = 0, bytes = 0; at < before.lines.size() && bytes < part_bytes;
       bytes += before.lines[at++].text().size()) {
    if (frames_each_page(before.lines[at])) known.insert(region_at(before.lines, at));
  }
  agent::Snapshot folded{after.url, after.head};
  for (size_t at = 0; at < after.lines.size(); ++at) {
    agent::Line& line = folded.lines.emplace_back(after.lines[at]);
    if (!frames_each_page(line)) continue;
    if (const std::vector<std::string> region = region_at(after.lines, at);
        region.size() > 2 && known.contains(region)) {
      line.rest += " (as before, but for its refs)";
      at += region.size() - 1;
    }
  }
  return folded;
}

}  // namespace

Result<std::string> page_text(const agent::Snapshot& page, size_t part) {
  const std::vector<std::string> parts = page.parts(part_bytes);
  if (part < 1 || part > parts.size())
    return usage_error(fmt::format("`part` must be from 1 to {}", parts.size()));
  if (parts.size() == 1) return page.head + parts[0];
  return fmt::format("{}{}That was part {} of {}. For more, `look` with `part`, `find` or `in`.\n", page.head,
                     parts[part - 1], part, parts.size());
}

std::string changes_text(const agent::Snapshot& before, const agent::Snapshot& after) {
  const std::string head = before.head == after.head ? "" : after.head;
  const std::string lines = changed_lines(before, after);
  if (lines.empty()) return head.empty() ? "The page is unchanged.\n" : head;
  std::string changes = head + "Changes:\n" + lines;
  std::string whole = *page_text(with_repeats_folded(before, after));
  if (changes.size() < whole.size()) return changes;
  return whole;
}

}  // namespace hag::cli::mcp_server
