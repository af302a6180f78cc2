// The verbs that show the page: snapshots, reads, pictures and the list of tabs.
#include <fmt/format.h>

#include "cli/session/live_session.hpp"
#include "cli/session/references.hpp"
#include "cli/shell/export.hpp"
#include "runtime/agent/snapshot.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

const Flag selector_flag = {"--selector,-s", "SELECTOR", "Only this element"};

Result<std::optional<Locator>> chosen_element(const Invocation& call) {
  const std::optional<std::string> selector = call.arguments.last("--selector");
  if (!selector) return std::nullopt;
  return HAG_TRY(call.session.locate(*selector));
}

// A line's label is a role, then perhaps a name as a JSON string.
Value described(const agent::Line& line) {
  const size_t name = std::min(line.label.find('"'), line.label.size());
  return Value::Object{{"role", line.label.substr(0, std::min(name, line.label.find(' ')))},
                       {"name", parse_value(line.label.substr(name)).value_or("")}};
}

Result<Answer> list_elements(LiveSession& session, const std::optional<Locator>& scope, bool only_controls) {
  constexpr int deepest_indent = 24;
  const agent::Snapshot snapshot = HAG_TRY(snapshot_with_references(session, scope));
  std::vector<std::string> lines;
  Value::Object references;
  for (const agent::Line& line : snapshot.lines) {
    if (only_controls && !line.is_control) continue;
    const int indent = only_controls ? 0 : 2 * std::min(line.depth, deepest_indent);
    const std::string mark = line.ref.empty() ? "" : fmt::format(" [ref={}]", line.ref);
    lines.push_back(fmt::format("{:{}}- {}{}{}", "", indent, line.label, mark, line.rest));
    if (!line.ref.empty()) references.emplace_back(line.ref, described(line));
  }
  const std::string text = fmt::format("{}", fmt::join(lines, "\n"));
  return Answer{text, {{"url", snapshot.url}, {"snapshot", text}, {"refs", std::move(references)}}};
}

Result<Answer> show_snapshot(const Invocation& call) {
  return list_elements(call.session, HAG_TRY(chosen_element(call)), call.arguments.has("--interactive"));
}

template <Query::Kind Kind>
Result<Answer> get(const Invocation& call) {
  const std::vector<std::string>& operands = call.operands();
  Query query{.kind = Kind, .argument = operands.size() > 1 ? operands[1] : ""};
  if (!operands.empty()) {
    query.target = HAG_TRY(call.session.locate(operands[0]));
  } else if (Kind == Query::Kind::text || Kind == Query::Kind::html) {
    query.target = css(Kind == Query::Kind::text ? "body" : ":root");
  }
  Value value = HAG_TRY(call.session.page().read(query));
  if (call.arguments.has("--keep")) {
    const ir::Term read = HAG_TRY(lasting_read(call.session, query, value.text_or_empty()));
    call.session.journal().add({ir::Act{"print", {read}}});
  }
  if (value.is_secret()) value = "***";
  const std::string field = operands.size() > 1 ? "value" : call.verb.name.substr(sizeof "get");
  return Answer{value.is(Value::Type::text) ? value.as_text() : dump_value(value), {{field, value}}};
}

template <Query::Kind Kind>
Verb read_verb(const std::string& name, std::string operands, std::string summary) {
  return {"get " + name, std::move(operands), std::move(summary), get<Kind>, Needs::page, {keep_flag()}};
}

Result<Answer> annotate(const Invocation& call, const std::filesystem::path& file) {
  if (call.arguments.has("--selector") || call.arguments.has("--full"))
    return usage_error("--annotate shows the viewport, so it takes neither --selector nor --full");
  if (includes(file.extension().string(), Pattern{R"(^\.(jpe?g|webp)$)", "i"}))
    return usage_error("--annotate writes a PNG file", {"end its name in .png"});
  Answer legend = HAG_TRY(list_elements(call.session, std::nullopt, true));
  const std::string picture = HAG_TRY(
      agent::take_screenshot(call.session.page(), agent::Marks::on_controls, {}, call.session.deadline()));
  HAG_TRY(write_file(file, picture));
  legend.data.emplace_back("path", file.string());
  return legend;
}

Result<Answer> take_picture(const Invocation& call) {
  const std::string& file = call.operands().front();
  if (call.arguments.has("--annotate")) return annotate(call, file);
  Step step{"screenshot", {file}};
  if (const std::optional<Locator> element = HAG_TRY(chosen_element(call)))
    step.operands.emplace_back(*element);
  if (call.arguments.has("--full")) step.options.with = {{"full_page", true}};
  HAG_TRY(call.session.perform(std::move(step)));
  return Answer{.data = {{"path", file}}};
}

Result<Answer> show_tabs(const Invocation& call) {
  std::vector<std::string> lines;
  Value::List tabs;
  for (const browser::TabSummary& tab :
       HAG_TRY(browser::list_tabs(call.session.page(), call.session.deadline()))) {
    const size_t number = tabs.size() + 1;
    lines.push_back(
        fmt::format("{} {} {} {}", tab.is_current ? '*' : ' ', number, dump_value(tab.title), tab.url));
    tabs.emplace_back(Value::Object{
        {"number", number}, {"title", tab.title}, {"url", tab.url}, {"active", tab.is_current}});
  }
  return Answer{fmt::format("{}", fmt::join(lines, "\n")), {{"tabs", std::move(tabs)}}};
}

Result<Answer> show_or_switch_tab(const Invocation& call) {
  if (call.operands().empty()) return show_tabs(call);
  const Verb& switcher = *std::ranges::find(verbs(), "tab switch", &Verb::name);
  return switcher.run({call.session, switcher, call.arguments});
}

}  // namespace

std::vector<Verb> look_verbs() {
  using enum Query::Kind;
  return {
      {"snapshot",
       "",
       "List what the page shows, with references such as [ref=e2]",
       show_snapshot,
       Needs::page,
       {{"--interactive,-i", "", "Only the controls"}, selector_flag}},
      read_verb<url>("url", "", "Print the page's address"),
      read_verb<title>("title", "", "Print its title"),
      read_verb<Query::Kind::text>("text", "[SELECTOR]", "Print the text of an element, or of the page"),
      read_verb<html>("html", "[SELECTOR]", "Print its inner HTML"),
      read_verb<value>("value", "SELECTOR", "Print the value of a field"),
      read_verb<attribute>("attr", "SELECTOR NAME", "Print an attribute"),
      {"get box", "SELECTOR", "Print an element's place and size", get<box>, Needs::page},
      {"get style", "SELECTOR NAME", "Print a computed style", get<style>, Needs::page},
      {"get property", "SELECTOR NAME", "Print a DOM property", get<property>, Needs::page},
      read_verb<count>("count", "SELECTOR", "Print the number of visible matches"),
      {"screenshot",
       "FILE",
       "Keep a picture of the page",
       take_picture,
       Needs::page,
       {selector_flag,
        {"--full", "", "The whole page"},
        {"--annotate", "", "Mark each control with its reference, and list them"}}},
      {"tab list", "", "List the tabs", show_tabs, Needs::page},
      {"tab", "[TAB]", "Short for `tab list` and `tab switch`", show_or_switch_tab, Needs::page},
  };
}

}  // namespace hag::cli::shell
