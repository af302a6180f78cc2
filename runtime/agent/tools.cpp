#include "runtime/agent/tools.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/schema.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {
namespace {

constexpr double longest_wait_seconds = 30;

Value one_of(Value::List choices) {
  return Value::Object{{"type", "string"}, {"enum", std::move(choices)}};
}

std::vector<llm::ToolSpec> built_in_tools(const Task& task) {
  const Value text = schema::field_schema("string");
  const Value flag = schema::field_schema("boolean");
  const Value number = schema::field_schema("number");
  std::vector<llm::ToolSpec> tools;
  const auto add = [&](const char* name, const char* description, const Value::Object& fields) {
    tools.push_back({name, description, schema::object_schema(fields)});
  };
  add("click", "Click an element.", {{"ref", text}, {"kind?", one_of({"single", "double", "right"})}});
  add("hover", "Move the mouse over an element.", {{"ref", text}});
  add("fill", "Replace the text of a field. Also sets a slider, a date (YYYY-MM-DD) or a time (HH:MM).",
      {{"ref", text}, {"text", text}});
  add("type", "Add text to a field key by key, for one that reacts to each key.",
      {{"ref", text}, {"text", text}});
  add("press", "Press a key, such as Enter, ArrowDown or Control+A.", {{"key", text}, {"ref?", text}});
  add("select", "Choose among the options that have no ref. The ref is that of their combobox or listbox.",
      {{"ref", text}, {"options", Value::Object{{"type", "array"}, {"items", text}}}});
  add("check", "Set a checkbox, radio button or switch.", {{"ref", text}, {"checked", flag}});
  add("drag", "Drag an element onto another, given by its ref.", {{"ref", text}, {"to", text}});
  add("scroll", "Scroll the page, or the element with this ref, to make it load or show more.",
      {{"direction", one_of({"down", "up", "top", "bottom"})}, {"ref?", text}});
  add("navigate", "Go to a URL, or `back`, `forward` or `reload`.", {{"to", text}});
  add("tab", "Open a new tab at a URL, switch to a tab by number, or close the current one.",
      {{"action", one_of({"new", "switch", "close"})},
       {"url?", text},
       {"number?", schema::field_schema("integer")}});
  add("dialog",
      "Set the answer to the next confirm or prompt dialog, before causing it. Otherwise it is dismissed.",
      {{"accept", flag}, {"text?", text}});
  add("wait", "Wait for the page to change.", {{"seconds", number}});
  add("look",
      "See more. `text`: the text of the element whose ref is the query. `tags`: the page with the elements "
      "of these "
      "tags (\"svg circle\") and their attributes. `search`: the lines that have the query. `part`: that "
      "part of a "
      "long page. `screenshot`: a picture.",
      {{"at", one_of({"text", "tags", "search", "part", "screenshot"})}, {"query?", text}});
  add("note", "Log something, and remember it. Can also save a screenshot for the user.",
      {{"text", text}, {"screenshot?", flag}});
  if (task.visual) {
    add("click_at",
        "Click a point of the screenshot, in pixels from its top left. Prefer `click`: marks show refs.",
        {{"x", number}, {"y", number}});
  }
  if (task.author != nullptr) {
    add("run",
        "Run statements on the page. Gives the value of the last, if that is an expression. Variables stay.",
        {{"code", text}});
    add("markup", "See the tags, ids and classes of the page, or inside the element with this ref.",
        {{"ref?", text}});
  }
  add("done", "End the task, which is complete, with its answer.",
      with_offer_fields(task, {{"answer", task.type.value_or(text)}}));
  add("fail", "End the task, which cannot be done.", {{"reason", text}});
  return tools;
}

std::string portable_name(std::string name, const std::vector<llm::ToolSpec>& taken) {
  constexpr size_t longest_stem = 56;
  static const RE2 foreign("[^A-Za-z0-9_-]");
  static const RE2 good_start("^[A-Za-z_]");
  RE2::GlobalReplace(&name, foreign, "_");
  const std::string stem = ((RE2::PartialMatch(name, good_start) ? "" : "_") + name).substr(0, longest_stem);
  name = stem;
  for (int rank = 2; std::ranges::find(taken, name, &llm::ToolSpec::name) != taken.end(); ++rank) {
    name = fmt::format("{}_{}", stem, rank);
  }
  return name;
}

// Only a web address: a script's `open` also takes files, which a model must not reach.
Result<Value> web_address(const std::string& written, const Snapshot& snapshot) {
  const auto base = net::parse_url(snapshot.url);
  const bool is_relative = written.find_first_of("/?#.") == 0;
  const auto url = is_relative && base ? net::resolve_url(*base, written) : net::parse_typed_url(written);
  if (!url || (url->scheme != "http" && url->scheme != "https")) {
    return failure("a model may open only http and https addresses");
  }
  // Parsing encodes the braces of stand-ins.
  static const RE2 encoded_stand_in("%7B%7B([^%]*)%7D%7D");
  std::string address = url->text();
  RE2::GlobalReplace(&address, encoded_stand_in, R"({{\1}})");
  return address;
}

Result<Step> tab_step(const Value& arguments, const Snapshot& snapshot) {
  if (arguments["action"] == "close") return Step{"close tab"};
  if (arguments["action"] == "switch") return Step{"switch tab", {arguments["number"]}};
  const std::string& url = arguments["url"].text_or_empty();
  if (url.empty()) return Step{"new tab"};
  const auto address = HAG_TRY(web_address(url, snapshot));
  return Step{"new tab", {address}};
}

}  // namespace

Value::Object with_offer_fields(const Task& task, Value::Object fields) {
  if (task.author == nullptr) return fields;
  const Value text = schema::field_schema("string");
  const Value texts = Value::Object{{"type", "array"}, {"items", text}};
  fields.insert(fields.end(), {{"body?", text},
                               {"made_up?", texts},
                               {"fixed?", texts},
                               {"sought?", texts},
                               {"position?", text},
                               {"one_page?", text},
                               {"needs_model?", text}});
  return fields;
}

std::vector<llm::ToolSpec> tools_for(const Task& task, const Secrets& secrets) {
  std::vector<llm::ToolSpec> tools = built_in_tools(task);
  for (const Tool& tool : task.tools) {
    tools.push_back({portable_name(tool.name, tools), conceal(secrets, tool.description), tool.parameters});
  }
  return tools;
}

Result<const Line*> line_for(const Value& ref, const Snapshot& snapshot) {
  // Models also write "[e12]", "ref=e12" and "12".
  static const RE2 spelling(R"(\W*(?:ref\W*)?e?(\d+)\W*)");
  std::string number;
  const Line* line =
      RE2::FullMatch(ref.text_or_empty(), spelling, &number) ? snapshot.find("e" + number) : nullptr;
  if (line == nullptr) return failure(fmt::format("the snapshot has no ref {}", dump_value(ref)));
  return line;
}

Result<Step> step_for(const std::string& tool, const Value& arguments, const Snapshot& snapshot) {
  const auto element = [&](const Value& ref) -> Result<Value> {
    return referenced(HAG_TRY(line_for(ref, snapshot))->ref);
  };
  const bool may_lack_target = tool == "press" || tool == "scroll" || arguments.find("ref") == nullptr;
  const Value target = may_lack_target && arguments["ref"].text_or_empty().empty()
                           ? Value()
                           : HAG_TRY(element(arguments["ref"]));

  if (tool == "click") {
    const Value& kind = arguments["kind"];
    return Step{kind == "double" ? "doubleclick" : kind == "right" ? "rightclick" : "click", {target}};
  }
  if (tool == "hover") return Step{"hover", {target}};
  if (tool == "fill") return Step{"fill", {target, arguments["text"]}};
  if (tool == "type") return Step{"type", {arguments["text"], target}};
  if (tool == "press") return Step{"press", {arguments["key"], target}};
  if (tool == "select") {
    const Value::List& options = arguments["options"].list_or_empty();
    return Step{"select", {options.size() == 1 ? options.front() : arguments["options"], target}};
  }
  if (tool == "check") return Step{arguments["checked"].is_true() ? "check" : "uncheck", {target}};
  if (tool == "drag") {
    const Value destination = HAG_TRY(element(arguments["to"]));
    return Step{"drag", {target, destination}};
  }
  if (tool == "scroll") return Step{"scroll " + arguments["direction"].text_or_empty(), {target}};
  if (tool == "click_at") return Step{"click at", {arguments["x"], arguments["y"]}};
  if (tool == "tab") return tab_step(arguments, snapshot);
  if (tool == "navigate") {
    const std::string& to = arguments["to"].text_or_empty();
    if (to == "back" || to == "forward" || to == "reload") return Step{to};
    const auto address = HAG_TRY(web_address(to, snapshot));
    return Step{"open", {address}};
  }
  if (tool == "dialog") {
    return arguments["accept"].is_true() ? Step{"dialog accept", {arguments["text"]}}
                                         : Step{"dialog dismiss"};
  }
  if (tool == "wait") {
    const double seconds = std::clamp(arguments["seconds"].number_or(1), 0.0, longest_wait_seconds);
    return Step{"wait", {Duration(std::lround(seconds * 1000))}};
  }
  return failure(fmt::format("there is no tool {}", dump_value(tool)));
}

}  // namespace hag::agent
