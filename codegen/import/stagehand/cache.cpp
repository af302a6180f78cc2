// Reads Stagehand's cache of an agent's run, or of a single act.
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "codegen/import/agent_steps.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen {
namespace stagehand {
namespace {

using namespace ir;

// A path goes on inside each frame that it passes.
Result<Term> element_at(std::string selector) {
  constexpr int deepest = 20;
  static const RE2 frame(R"((.*?/i?frame(?:\[\d+\])?)(/.+))");
  static const RE2 text_node(R"(/text\(\)(\[\d+\])?$)");
  if (selector.starts_with("xpath=")) selector.erase(0, selector.find('=') + 1);
  if (selector.empty()) return usage_error("an action has no `selector`");
  if (!selector.starts_with('/') && !selector.starts_with('(')) return Term{css_selector(selector).locator};
  RE2::Replace(&selector, text_node, "");
  Scope scope;
  std::string outer;
  std::string inner;
  for (int depth = 0; RE2::FullMatch(selector, frame, &outer, &inner); ++depth) {
    if (depth == deepest) return usage_error(fmt::format("frames are nested more than {} deep", deepest));
    scope = scoped(located(xpath(outer)), scope);
    selector = inner;
  }
  return Term{scoped(located(xpath(selector == "/" ? "/html" : selector)), scope)};
}

class RunConverter {
 public:
  RunConverter(const Value& file, const ReadOptions& options) : file_(file), steps_(options) {}

  Result<Imported> convert() && {
    const bool is_run = file_.find("steps") != nullptr;
    const Value::List all = is_run ? file_["steps"].list_or_empty() : Value::List{file_};
    if (all.empty()) return usage_error("the recording has no steps");
    if (all[0]["type"] != Value("goto")) steps_.start_at(file_[is_run ? "startUrl" : "url"].text_or_empty());
    for (size_t at = 0; at < all.size(); ++at) {
      steps_.set_origin(fmt::format("step {}", at + 1));
      HAG_TRY(steps_.take(convert_step(is_run ? folded(all[at]["type"].text_or_empty()) : "act", all[at])));
    }
    steps_.set_origin("");
    if (file_["result"]["success"] == Value(false)) steps_.note("the recorded task did not succeed");
    // The instruction may have a password that no step shows to be one.
    return std::move(steps_).finish("Converted from a Stagehand cache.");
  }

 private:
  // Stagehand puts %name% for a variable. An escape in an address, such as %E2%80, is none.
  Term text(const std::string& written) {
    return steps_.text(written, {R"(%([A-Za-z_]\w{2,}|[G-Zg-z_]\w?|\w[G-Zg-z_])%)"}, false);
  }

  Result<void> convert_step(const std::string& type, const Value& step) {
    if (type == "act" || type == "fillform") return convert_actions(step);
    if (type == "keys") return convert_keys(step["playwrightArguments"], step["instruction"].text_or_empty());
    if (type == "goto") {
      if (step["url"].text_or_empty().empty()) return usage_error("it has no `url`");
      steps_.open(step["url"].as_text());
    } else if (type == "navback") {
      steps_.add({"back"});
    } else if (type == "wait") {
      const double time = HAG_TRY(number_field(step, "timeMs", 0));
      if (time > 0) steps_.add({"wait", {literal(Duration(std::llround(time)))}});
    } else if (type == "scroll") {
      const double down = HAG_TRY(number_field(step, "deltaY", 0));
      if (HAG_TRY(number_field(step, "deltaX", 0)) != 0)
        return failure("scrolling sideways has no equivalent");
      steps_.note("scrolls the page, and not what was under the pointer");
      if (down != 0)
        steps_.add(with_option({down > 0 ? "scroll down" : "scroll up"}, "pixels", std::abs(down)));
    } else if (type == "close" || type == "done" || type == "think" || type == "extract" ||
               type == "screenshot" || type == "ariatree") {
      steps_.note("dropped, since it does nothing to the page");
    } else if (type.empty()) {
      return usage_error("it has no `type`");
    } else {
      return failure("`" + step["type"].as_text() + "` has no equivalent");
    }
    return {};
  }

  Result<void> convert_actions(const Value& step) {
    for (const Value& field : step["fields"].list_or_empty()) {
      const std::string& value = field["value"].text_or_empty();
      if (mentions_secret(field["action"].text_or_empty()) && !value.starts_with('%'))
        steps_.importer().hide_password(value);
    }
    const Value& actions = step["actions"].list_or_empty().empty() ? step["observeResults"] : step["actions"];
    const std::string& instruction = step["instruction"].text_or_empty();
    if (actions.list_or_empty().empty()) {
      if (instruction.empty()) return failure("it has no actions and no instruction");
      steps_.leave_to_model(AiVerb::perform, text(instruction));
    }
    for (const Value& action : actions.list_or_empty()) {
      Act act = HAG_TRY(step_for(action));
      const std::string& description = action["description"].text_or_empty();
      const bool is_alone = actions.as_list().size() == 1 && !instruction.empty();
      steps_.add(std::move(act), is_alone ? fmt::format("{} ({})", instruction, description) : description);
    }
    return {};
  }

  Result<Act> step_for(const Value& action) {
    static const std::map<std::string, std::string> plain = {
        {"click", "click"},           {"doubleclick", "doubleclick"}, {"hover", "hover"},
        {"check", "check"},           {"uncheck", "uncheck"},         {"scrollintoview", "scroll to"},
        {"nextchunk", "scroll down"}, {"prevchunk", "scroll up"}};
    const std::string method = folded(action["method"].text_or_empty());
    const Term target = HAG_TRY(element_at(action["selector"].text_or_empty()));
    const Value::List& arguments = action["arguments"].list_or_empty();
    const std::string argument = arguments.empty() ? "" : scalar_text(arguments[0]).value_or("");
    if (method == "click" && (argument == "right" || argument == "middle"))
      return with_option({"click", {target}}, "button", argument);
    if (plain.contains(method)) return Act{plain.at(method), {target}};
    if (method == "fill") return with_option({"fill", {target, text(argument)}}, "keys", true);
    if (method == "type") return Act{"type", {text(argument), target}};
    // Stagehand presses the key where the focus is.
    if (method == "press" && !argument.empty()) return Act{"press", {literal(argument)}};
    if (method.starts_with("selectoption"))
      return with_option({"select", {text(argument), target}}, "by", "either");
    if (method == "draganddrop") {
      Term destination = HAG_TRY(element_at(argument));
      return Act{"drag", {target, std::move(destination)}};
    }
    const std::optional<double> percent = plain_number(argument.substr(0, argument.find('%')));
    if ((method == "scrollto" || method == "scroll") && percent)
      return with_option({"scroll top", {target}}, "percent", *percent);
    return failure("the method `" + action["method"].text_or_empty() + "` has no equivalent");
  }

  Result<void> convert_keys(const Value& keys, const std::string& sentence) {
    constexpr double most_times = 100;
    const bool types = keys["method"] == Value("type");
    const std::string& written = keys[types ? "text" : "keys"].text_or_empty();
    const double times = HAG_TRY(number_field(keys, "times", 1));
    if (written.empty()) return usage_error("it has no keys");
    if (times > most_times) return usage_error("keys are repeated more than 100 times");
    if (types && mentions_secret(sentence) && !written.starts_with('%'))
      steps_.importer().hide_password(written);
    for (int round = 0; round < std::max(times, 1.0); ++round)
      steps_.add(types ? Act{"type", {text(written)}} : Act{"press", {literal(written)}});
    return {};
  }

  const Value& file_;
  AgentSteps steps_;
};

}  // namespace
}  // namespace stagehand

bool is_stagehand_cache(const Value& file) {
  const bool is_run = file["steps"].is(Value::Type::list) &&
                      (file.find("startUrl") != nullptr || file.find("configSignature") != nullptr);
  const bool is_act =
      file["actions"].is(Value::Type::list) && file.find("url") != nullptr && file.find("steps") == nullptr;
  return file.find("instruction") != nullptr && (is_run || is_act);
}

Result<Imported> read_stagehand_cache(const Value& file, const ReadOptions& options) {
  if (HAG_TRY(number_field(file, "version", 1)) != 1)
    return usage_error("only version 1 of Stagehand's cache is known");
  return stagehand::RunConverter(file, options).convert();
}

}  // namespace hag::codegen
