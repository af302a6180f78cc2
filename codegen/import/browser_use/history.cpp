// Reads the history that browser-use saves of an agent's run.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "codegen/import/agent_steps.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen {
namespace browser_use {
namespace {

using namespace ir;

// An action's present name, for a former one.
std::string present_name(const std::string& name) {
  static const std::map<std::string, std::string> former = {{"go_to_url", "navigate"},
                                                            {"click_element", "click"},
                                                            {"click_element_by_index", "click"},
                                                            {"input_text", "input"},
                                                            {"select_dropdown_option", "select_dropdown"},
                                                            {"switch_tab", "switch"},
                                                            {"close_tab", "close"},
                                                            {"extract_content", "extract"},
                                                            {"extract_structured_data", "extract"},
                                                            {"search_google", "search"},
                                                            {"scroll_to_text", "find_text"}};
  return former.contains(name) ? former.at(name) : name;
}

// Its id, or else its path. The history does not say whether other elements had the same name.
Result<Target> target_for(const Value& element) {
  const std::string& path = element[element.find("x_path") != nullptr ? "x_path" : "xpath"].text_or_empty();
  if (path.empty()) return failure("its element was not recorded");
  const Selector by_id = attribute_selector("id", element["attributes"]["id"].text_or_empty());
  if (!element["attributes"]["id"].text_or_empty().empty() && by_id.grade == Grade::marked)
    return Target{{by_id.locator}};
  return Target{term_of(xpath(path.starts_with('/') ? path : "/" + path))};
}

std::string sentence_for(const Value& element) {
  const Value& attributes = element["attributes"];
  std::string name = collapsed(element["ax_name"].text_or_empty());
  for (const char* other : {"aria-label", "placeholder", "name"}) {
    if (name.empty()) name = attributes[other].text_or_empty();
  }
  const std::string tag =
      lower_ascii(element[element.find("node_name") != nullptr ? "node_name" : "tag_name"].text_or_empty());
  const bool is_password = attributes["type"] == Value("password");
  // A step is checked against its sentence, and a bare tag would fit no control that has a name.
  if (name.empty() && !is_password) return "";
  return fmt::format("{}{}{}", is_password ? "password " : "", tag, name.empty() ? "" : " “" + name + "”");
}

class HistoryConverter {
 public:
  explicit HistoryConverter(const ReadOptions& options) : steps_(options) {}

  Result<Imported> convert(const Value::List& history) && {
    for (size_t at = 0; at < history.size(); ++at) {
      steps_.set_origin(fmt::format("step {}", at + 1));
      HAG_TRY(convert_item(history[at]));
    }
    return std::move(steps_).finish("Converted from a browser-use history.");
  }

 private:
  Term text(const Value& written) {
    return steps_.text(scalar_text(written).value_or(""), {"<secret>([^<]*)</secret>"}, true);
  }

  // browser-use stops a step's actions once the page has changed, so those past the last result were not
  // done.
  Result<void> convert_item(const Value& item) {
    const Value::List& actions = item["model_output"]["action"].list_or_empty();
    const Value::List& results = item["result"].list_or_empty();
    const Value::List& elements = item["state"]["interacted_element"].list_or_empty();
    state_ = item["state"];
    is_tab_known_ = false;
    for (size_t at = 0; at < actions.size(); ++at) {
      if (!actions[at].is(Value::Type::object)) return steps_.take(usage_error("an action is not an object"));
      const Value::Object& fields = actions[at].as_object();
      const auto action =
          std::ranges::find_if(fields, [](const auto& field) { return !field.second.is_null(); });
      if (action == fields.end()) continue;
      const Value element = at < elements.size() ? elements[at] : Value();
      if (const Value& typed = action->second["text"];
          element["attributes"]["type"] == Value("password") && !includes(typed.text_or_empty(), "<secret>"))
        steps_.importer().hide_password(typed.text_or_empty());
      if (at >= results.size() || was_cut_short(results[at])) {
        steps_.note("dropped `" + action->first + "`, which was not reached when recorded");
      } else if (!results[at]["error"].text_or_empty().empty()) {
        steps_.note("dropped `" + action->first + "`, which failed when recorded");
      } else {
        HAG_TRY(steps_.take(convert_action(present_name(action->first), action->second, element)));
      }
    }
    return {};
  }

  // Older versions put a message in the place of the first action that they left out.
  static bool was_cut_short(const Value& result) {
    return includes(result["extracted_content"].text_or_empty(),
                    Pattern{"^(Something new appeared after action|Element index changed after action|Page "
                            "changed after action)"});
  }

  // A click may have opened a tab, which browser-use goes to without an action.
  void follow_tabs() {
    if (std::exchange(is_tab_known_, true)) return;
    const Value::List& tabs = state_["tabs"].list_or_empty();
    const auto is_current = [&](const Value& tab) { return tab["url"] == state_["url"]; };
    if (tabs.size() > tab_count_ && is_current(tabs.back()))
      steps_.add({"switch tab", {literal(tabs.size() - unused_tabs_)}});
    tab_count_ = std::max<size_t>(tabs.size(), 1);
  }

  Result<void> convert_action(const std::string& name, const Value& given, const Value& element) {
    static const RE2 idle(
        "screenshot|dropdown_options|get_dropdown_options|search_page|find_elements|(read|write|replace)_"
        "file(_str)?");
    if (name == "navigate" || name == "open_tab" || name == "search") return go(name, given);
    if (name == "done") {
      if (given["success"] == Value(false)) steps_.note("the recorded task gave up");
      return {};
    }
    if (RE2::FullMatch(name, idle)) {
      steps_.note("dropped `" + name + "`, which does nothing to the page");
      return {};
    }
    steps_.start_at(state_["url"].text_or_empty());
    has_page_ = true;
    follow_tabs();
    if (name == "switch" || name == "close") return change_tab(name, given);
    if (name == "extract") {
      steps_.leave_to_model(AiVerb::extract, text(given[given.find("query") != nullptr ? "query" : "goal"]));
      return {};
    }
    steps_.add(HAG_TRY(step_for(name, given, element)), element.is_null() ? "" : sentence_for(element));
    return {};
  }

  Result<void> go(const std::string& name, const Value& given) {
    static const std::map<std::string, std::string> engines = {
        {"duckduckgo", "https://duckduckgo.com/?q="},
        {"google", "https://www.google.com/search?udm=14&q="},
        {"bing", "https://www.bing.com/search?q="}};
    const std::string engine = given.find("engine") != nullptr ? given["engine"].text_or_empty() : "google";
    if (name == "search" && !engines.contains(engine)) return failure("its search engine is not known");
    const std::string url = name == "search"
                                ? engines.at(engine) + net::percent_encode(given["query"].text_or_empty())
                                : given["url"].text_or_empty();
    if (url.empty()) return usage_error("it has no `url`");
    const bool in_new_tab = name == "open_tab" || given["new_tab"].is_true();
    if (has_page_) follow_tabs();
    // The script opens its first page in the tab that the run left blank.
    if (in_new_tab && !has_page_) unused_tabs_ = 1;
    tab_count_ += in_new_tab ? 1 : 0;
    has_page_ = true;
    steps_.open(url, in_new_tab);
    return {};
  }

  Result<void> change_tab(const std::string& name, const Value& given) {
    const Value::List& tabs = state_["tabs"].list_or_empty();
    const std::string key = given.find("tab_id") != nullptr ? "tab_id" : "page_id";
    const std::string wanted = scalar_text(given[key]).value_or("?");
    const auto tab = std::ranges::find_if(tabs, [&](const Value& one) {
      return scalar_text(one[key]) == wanted || one["target_id"].text_or_empty().ends_with(wanted);
    });
    const auto number = static_cast<size_t>(tab - tabs.begin()) + 1;
    if (tab == tabs.end() || number <= unused_tabs_) return failure("its tab is not among those recorded");
    steps_.add({"switch tab", {literal(number - unused_tabs_)}});
    if (name == "close") {
      steps_.add({"close tab"});
      --tab_count_;
    }
    return {};
  }

  Result<Act> step_for(const std::string& name, const Value& given, const Value& element) {
    if (name == "go_back") return Act{"back"};
    if (name == "wait") {
      const double seconds = std::max(HAG_TRY(number_field(given, "seconds", 3)), 0.0);
      return Act{"wait", {literal(Duration(std::llround(seconds * 1000)))}};
    }
    if (name == "find_text" && !given["text"].text_or_empty().empty())
      return Act{"scroll to", {{first_of(located(hag::text(pattern_for(given["text"].as_text()))))}}};
    if (name == "send_keys") return keys_for(given["keys"]);
    if (name == "scroll" || name == "scroll_down" || name == "scroll_up") {
      constexpr double screen = 720;
      Act act{name == "scroll_up" || given["down"] == Value(false) ? "scroll up" : "scroll down"};
      if (!element.is_null()) act = act_on(act.verb, HAG_TRY(target_for(element)));
      const double pixels =
          given["amount"].number_or(given["pages"].number_or(given["num_pages"].number_or(1)) * screen);
      return pixels == screen ? act : with_option(act, "pixels", std::clamp(pixels, 0.0, 1e6));
    }
    if (name == "click" && element.is_null() && given["coordinate_x"].is(Value::Type::number))
      return Act{"click at", {literal(given["coordinate_x"]), literal(given["coordinate_y"].number_or(0))}};
    if (name != "click" && name != "input" && name != "select_dropdown" && name != "upload_file")
      return failure("`" + name + "` has no equivalent");
    Target target = HAG_TRY(target_for(element));
    if (name == "click") return act_on("click", std::move(target));
    if (name == "upload_file") return act_on("upload", std::move(target), {text(given["path"])});
    if (name == "select_dropdown") return act_on("select", std::move(target), {text(given["text"])});
    if (given["clear"] == Value(false) || given["clear_existing"] == Value(false))
      return act_on("type", std::move(target), {text(given["text"])});
    return with_option(act_on("fill", std::move(target), {text(given["text"])}), "keys", true);
  }

  // What is no key's name is typed.
  Result<Act> keys_for(const Value& keys) {
    if (keys.text_or_empty().empty()) return usage_error("it has no `keys`");
    return browser::chord_named(keys.as_text()) ? Act{"press", {literal(keys)}} : Act{"type", {text(keys)}};
  }

  AgentSteps steps_;
  Value state_;  // Before the step at hand.
  bool has_page_ = false;
  bool is_tab_known_ = false;
  size_t tab_count_ = 1;
  size_t unused_tabs_ = 0;
};

}  // namespace
}  // namespace browser_use

bool is_browser_use_history(const Value& file) {
  return std::ranges::any_of(file["history"].list_or_empty(),
                             [](const Value& item) { return item.find("model_output") != nullptr; });
}

Result<Imported> read_browser_use_history(const Value& file, const ReadOptions& options) {
  Imported imported = HAG_TRY(browser_use::HistoryConverter(options).convert(file["history"].as_list()));
  if (imported.recording.flow.empty()) return usage_error("the recording has no steps");
  return imported;
}

}  // namespace hag::codegen
