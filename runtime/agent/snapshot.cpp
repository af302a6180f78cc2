#include "runtime/agent/snapshot.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/browser/locate/blanking.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr int max_frame_depth = 10;
constexpr int max_indent = 24;
constexpr size_t longest_quote = 1200;
constexpr Duration frame_time = std::chrono::seconds(2);

std::string in_quotes(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return fmt::format("\"{}\"", text);
  static const RE2 other_line_breaks(R"([\x{85}\x{2028}\x{2029}])");
  std::string json = dump_value(text);
  RE2::GlobalReplace(&json, other_line_breaks, R"(\\n)");
  return json;
}

// Takes from `text` as much as one line may hold, ending after a space if there is one nearby.
std::string_view take_piece(std::string_view& text) {
  size_t end = text.size();
  if (end > longest_quote) {
    const size_t space = text.rfind(' ', longest_quote);
    end = space != std::string_view::npos && space > longest_quote / 2 ? space + 1 : longest_quote;
    while (end > 1 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  }
  const std::string_view piece = text.substr(0, end);
  text.remove_prefix(end);
  return piece;
}

// Joins the documents of a tab into one snapshot.
class Splicer {
 public:
  Splicer(Page& page, const SnapshotOptions& options, const Deadline& deadline)
      : page_(page),
        secrets_(page.options().secrets),
        scope_(options.scope),
        request_(Value::Object{{"tags", options.tags}}),
        deadline_(deadline) {}

  Result<Snapshot> read() {
    const Value top = HAG_TRY(browser::observe(page_, scope_, "snapshot", request_, deadline_));
    snapshot_.url = top["url"].text_or_empty();
    snapshot_.head = fmt::format("URL: {}\nTitle: {}\n", as_data(secrets_, snapshot_.url),
                                 as_data(secrets_, top["title"].text_or_empty()));
    if (const std::string& share = top["scrolled"].text_or_empty(); !share.empty()) {
      snapshot_.head += fmt::format("Scrolled: {}\n", share);
    }
    HAG_TRY(add_document(top, 0, 0));
    return std::move(snapshot_);
  }

 private:
  Result<void> add_document(const Value& document, int depth, int frame_depth) {
    for (const Value& sent : document["lines"].list_or_empty()) {
      const int line_depth = depth + static_cast<int>(sent["depth"].number_or(0));
      add_line(sent, line_depth, document["url"].text_or_empty().starts_with("file:"));
      if (sent["role"] != "frame") continue;
      const std::string& ref = sent["ref"].text_or_empty();
      const Result<Value> inside = frame_depth == max_frame_depth
                                       ? failure("too deep")
                                       : browser::observe_frame(page_, referenced(ref), "snapshot", request_,
                                                                deadline_.at_most(frame_time));
      if (inside) {
        snapshot_.frames.push_back(ref);
        HAG_TRY(add_document(*inside, line_depth + 1, frame_depth + 1));
      } else if (inside.error().kind == ErrorKind::failure) {
        snapshot_.lines.back().rest += " unreadable";
      } else {
        return tl::unexpected(inside.error());
      }
    }
    return {};
  }

  void add_line(const Value& sent, int depth, bool is_in_local_file) {
    Line line{.depth = depth,
              .label = sent["role"].text_or_empty(),
              .ref = sent["ref"].text_or_empty(),
              .is_control = sent["isControl"].is_true(),
              .is_in_local_file = is_in_local_file};
    // Long text goes on in further lines, so that a page can always be cut between lines.
    std::vector<Line> overflow;
    const auto shown = [&](const std::string& key, const std::string& text) {
      const std::string concealed = conceal_page_text(secrets_, text);
      const bool is_secret = concealed != text;
      line.shows_secret |= is_secret && key != "url";
      line.value_has_secret |= is_secret && (key == "value" || line.label == "textbox");
      std::string_view rest = concealed;
      std::string first = in_quotes(take_piece(rest));
      while (!rest.empty()) overflow.push_back({depth + 1, key + "+" + in_quotes(take_piece(rest))});
      return first;
    };
    if (const std::string& name = sent["name"].text_or_empty(); !name.empty()) {
      const std::string quoted = shown("", name);
      line.label += (line.label.empty() ? "" : " ") + quoted;
    }
    for (const Value& state : sent["states"].list_or_empty()) line.rest += " " + state.text_or_empty();
    for (const Value& detail : sent["details"].list_or_empty()) {
      const std::string& key = detail.as_list().front().text_or_empty();
      line.rest += fmt::format(" {}={}", key, shown(key, detail.as_list().back().text_or_empty()));
    }
    snapshot_.lines.push_back(std::move(line));
    std::ranges::move(overflow, std::back_inserter(snapshot_.lines));
  }

  Page& page_;
  const Secrets& secrets_;
  std::optional<Locator> scope_;
  Value request_;
  Deadline deadline_;
  Snapshot snapshot_;
};

}  // namespace

std::string Line::text() const {
  return fmt::format("{:{}}{}{}{}\n", "", std::min(depth, max_indent), label,
                     ref.empty() ? "" : " [" + ref + "]", rest);
}

const Line* Snapshot::find(std::string_view ref) const {
  const auto found = std::ranges::find(lines, ref, &Line::ref);
  return found != lines.end() && !ref.empty() ? &*found : nullptr;
}

std::string Snapshot::text() const {
  return parts(std::string::npos).front();
}

std::vector<std::string> Snapshot::parts(size_t bytes) const {
  std::vector<std::string> pieces(1);
  for (const Line& line : lines) {
    const std::string added = line.text();
    if (!pieces.back().empty() && pieces.back().size() + added.size() > bytes) pieces.emplace_back();
    pieces.back() += added;
  }
  return pieces;
}

void Snapshot::reword(std::string_view text) {
  static const RE2 piece(R"(( *)([^\n]*?)(?: ?\[(e\d+)\]([^\n]*))?(?:\n|$))");
  std::map<std::string, Line> known;
  for (const Line& line : std::exchange(lines, {})) known.emplace(line.ref, line);
  re2::StringPiece left(text.data(), text.size());
  for (std::string indent, label, ref, rest;
       !left.empty() && RE2::FindAndConsume(&left, piece, &indent, &label, &ref, &rest);) {
    Line line = ref.empty() ? Line() : known[ref];
    line.depth = static_cast<int>(indent.size());
    line.label = label;
    line.rest = rest;
    lines.push_back(std::move(line));
  }
}

Snapshot Snapshot::search(std::string_view wanted) const {
  constexpr size_t reach = 3;
  const std::string spelled = in_quotes(wanted);
  const RE2 pattern("(?i)" + RE2::QuoteMeta(spelled.substr(1, spelled.size() - 2)), RE2::Quiet);
  std::vector<bool> is_kept(lines.size());
  std::vector<size_t> ancestors;
  for (size_t at = 0; at < lines.size(); ++at) {
    while (!ancestors.empty() && lines[ancestors.back()].depth >= lines[at].depth) ancestors.pop_back();
    ancestors.push_back(at);
    if (!RE2::PartialMatch(lines[at].label + lines[at].rest, pattern)) continue;
    for (const size_t ancestor : ancestors) is_kept[ancestor] = true;
    for (size_t near = at - std::min(at, reach); near <= at + reach && near < lines.size(); ++near) {
      is_kept[near] = true;
    }
  }
  Snapshot found{url, head};
  for (size_t at = 0; at < lines.size(); ++at) {
    if (!is_kept[at]) continue;
    if (at > 0 && !is_kept[at - 1]) found.lines.push_back({lines[at].depth, "…"});
    found.lines.push_back(lines[at]);
  }
  return found;
}

std::string as_data(const Secrets& secrets, std::string_view text) {
  return in_quotes(conceal_page_text(secrets, text));
}

Result<Snapshot> take_snapshot(Page& page, const SnapshotOptions& options, const Deadline& deadline) {
  return Splicer(page, options, deadline).read();
}

Result<std::string> tab_lines(Page& page, const Deadline& deadline) {
  const Secrets& secrets = page.options().secrets;
  const std::vector<browser::TabSummary> tabs = HAG_TRY(browser::list_tabs(page, deadline));
  std::string lines;
  for (size_t at = 0; at < tabs.size() && tabs.size() > 1; ++at) {
    lines += fmt::format("Tab {}{}: {} {}\n", at + 1, tabs[at].is_current ? " (current)" : "",
                         as_data(secrets, tabs[at].title), as_data(secrets, tabs[at].url));
  }
  return lines;
}

Result<std::string> take_screenshot(Page& page, Marks marks, const std::set<std::string>& also_blank,
                                    const Deadline& deadline) {
  return browser::capture_blanked(page.context(), {also_blank, marks == Marks::on_controls}, deadline,
                                  [&] { return browser::capture_viewport(page, deadline); });
}

}  // namespace hag::agent
