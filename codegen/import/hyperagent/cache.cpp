// Reads HyperAgent's action cache: the steps that it writes down while a model does a task.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/importer.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

struct CachedStep {
  int index = 0;
  std::string action;
  std::string instruction;
  std::string method;
  std::optional<std::string> argument;
  std::string path;
  int frame = 0;
  bool succeeded = true;
  Value params;
};

// HyperAgent's own spelling of an action or a method, if it is one of its own.
std::string as_spelt(const std::string& written) {
  static const auto spellings = [] {
    std::map<std::string, std::string> table;
    for (const char* name : {"actElement",
                             "goToUrl",
                             "refreshPage",
                             "pageBack",
                             "pageForward",
                             "scroll",
                             "wait",
                             "extract",
                             "complete",
                             "thinking",
                             "click",
                             "hover",
                             "check",
                             "uncheck",
                             "fill",
                             "type",
                             "press",
                             "selectOptionFromDropdown",
                             "scrollToElement",
                             "nextChunk",
                             "prevChunk",
                             "scrollToPercentage"})
      table[folded(name)] = name;
    return table;
  }();
  const auto found = spellings.find(folded(written));
  return found != spellings.end() ? found->second : written;
}

Result<int> count_field(const Value& step, std::string_view name, int fallback) {
  const double count = HAG_TRY(number_field(step, name, fallback));
  if (count >= 0 && count == std::trunc(count)) return static_cast<int>(count);
  return usage_error(fmt::format("`{}` must be a whole number", name));
}

Result<CachedStep> parse_cached_step(const Value& entry, int fallback_index) {
  const Value& params = entry["actionParams"];
  const auto field = [&](std::string_view name) -> const Value& {
    return entry[name].is_null() ? params[name] : entry[name];
  };
  CachedStep step{.action = as_spelt(entry["actionType"].text_or_empty()),
                  .instruction = field("instruction").text_or_empty(),
                  .method = as_spelt(field("method").text_or_empty()),
                  .path = entry["xpath"].text_or_empty(),
                  .params = params};
  if (step.action.empty()) return usage_error("it has no `actionType`");
  step.index = HAG_TRY(count_field(entry, "stepIndex", fallback_index));
  step.frame = HAG_TRY(count_field(entry, "frameIndex", 0));
  step.succeeded = HAG_TRY(flag_field(entry, "success", true));

  const Value& arguments = field("arguments");
  step.argument = scalar_text(arguments.list_or_empty().empty() ? arguments : arguments.as_list()[0]);
  if (step.action == "goToUrl" && step.argument.value_or("").empty())
    step.argument = scalar_text(params["url"]);
  if (step.action == "wait" && !step.argument) step.argument = scalar_text(field("duration"));
  if (step.instruction.empty()) step.instruction = params["objective"].text_or_empty();

  static const RE2 text_node(R"(/text\(\)(\[\d+\])?$)");
  static const RE2 top(R"(^/html\[1\]/body\[1\])");
  RE2::Replace(&step.path, text_node, "");
  RE2::Replace(&step.path, top, "/html/body");
  return step;
}

Result<std::vector<CachedStep>> parse_cached_steps(const Value& file) {
  std::vector<CachedStep> steps;
  for (const Value& entry : steps_of(file).list_or_empty()) {
    Result<CachedStep> step = parse_cached_step(entry, steps.empty() ? 0 : steps.back().index);
    if (!step) return usage_error(fmt::format("steps[{}]: {}", steps.size(), step.error().message));
    steps.push_back(std::move(*step));
  }
  std::ranges::stable_sort(steps, {}, &CachedStep::index);
  return steps;
}

// Only the sentence can show that a field is a password. The step may be one that is dropped.
bool enters_password(const CachedStep& step) {
  return (step.method == "fill" || step.method == "type") &&
         (mentions_secret(step.instruction) || mentions_secret(step.path));
}

// The path of the form in which this step presses Enter in a field, if it does.
std::optional<std::string> form_entered(const CachedStep& step) {
  static const RE2 field(R"((.*/form(?:\[\d+\])?/)(?:.*/)?input(?:\[\d+\])?)");
  std::string form;
  const bool is_enter = step.method == "press" && lower_ascii(step.argument.value_or("")) == "enter";
  return is_enter && RE2::FullMatch(step.path, field, &form) ? std::optional(form) : std::nullopt;
}

bool clicks_button_of(const CachedStep& step, const std::string& form) {
  static const RE2 button(R"(/(button|input)(\[\d+\])?(/|$))");
  return step.method == "click" && step.path.starts_with(form) && RE2::PartialMatch(step.path, button);
}

class CacheConverter {
 public:
  CacheConverter(Importer& importer, Flow& flow, const CachedStep& step)
      : importer_(importer), flow_(flow), step_(step), origin_(fmt::format("step {}", step.index)) {}

  // `next` is the next step that did anything, if there is one.
  Result<void> convert(const CachedStep* next) {
    const std::string& action = step_.action;
    const std::string direction = step_.params["direction"].text_or_empty();
    if (action == "complete") {
      if (!step_.succeeded || !HAG_TRY(flag_field(step_.params, "success", true))) {
        note("the recorded task gave up: “" + step_.params["text"].text_or_empty() + "”");
        flow_.push_back({.comment = "The recorded task gave up here."});
      }
    } else if (!step_.succeeded) {
      note(fmt::format("dropped, since it failed when recorded: {}", summary()));
    } else if (action == "actElement") {
      return convert_element_step(next);
    } else if (action == "goToUrl") {
      if (step_.argument.value_or("").empty()) return usage_error("`goToUrl` has no URL");
      act("open", {argument()});
    } else if (action == "refreshPage") {
      act("reload");
    } else if (action == "pageBack") {
      act("back");
    } else if (action == "pageForward") {
      act("forward");
    } else if (action == "scroll" && (direction == "up" || direction == "down")) {
      act("scroll " + direction);
    } else if (action == "wait") {
      const Duration duration(step_.argument ? std::llround(HAG_TRY(amount())) : 1000);
      flow_.push_back({Act{"wait", {term_of(duration)}}, step_.params["reason"].text_or_empty(), origin_});
    } else if (action == "thinking") {
      note("dropped, since `thinking` does nothing to the page");
    } else {
      leave_to_model(action == "extract" ? AiVerb::extract : AiVerb::ai);
    }
    return {};
  }

 private:
  Result<void> convert_element_step(const CachedStep* next) {
    const std::string& method = step_.method;
    const bool takes_argument = method == "fill" || method == "type" || method == "press" ||
                                method == "selectOptionFromDropdown" || method == "scrollToPercentage";
    if (step_.path.empty()) {
      leave_to_model(AiVerb::perform);
      return {};
    }
    if (takes_argument && !step_.argument) return usage_error(fmt::format("`{}` has no argument", method));
    if (method == "click" || method == "hover" || method == "check" || method == "uncheck") {
      act(method, {target()});
    } else if (method == "fill") {
      act("fill", {target(), argument()});
    } else if (method == "type") {
      act("type", {argument(), target()});
    } else if (method == "press") {
      convert_press(next);
    } else if (method == "selectOptionFromDropdown") {
      convert_select();
    } else if (method == "scrollToElement") {
      act("scroll to", {target()});
    } else if (method == "nextChunk" || method == "prevChunk") {
      act(method == "nextChunk" ? "scroll down" : "scroll up", panel());
    } else if (method == "scrollToPercentage") {
      const double percent = std::min(HAG_TRY(amount()), 100.0);
      act("scroll top", panel(), {{{"percent", term_of(percent)}}});
    } else {
      leave_to_model(AiVerb::perform);
    }
    return {};
  }

  // HyperAgent's Enter submits no form, so its model goes on to click the form's button. Ours would submit.
  void convert_press(const CachedStep* next) {
    if (const auto form = form_entered(step_)) {
      if (next != nullptr && next->frame == step_.frame && clicks_button_of(*next, *form)) {
        note(fmt::format("dropped Enter, which would submit the form that step {} submits", next->index));
        return;
      }
      note("Enter will submit this form, which it did not do when recorded");
    }
    act("press", {argument(), target()});
  }

  void convert_select() {
    if (!step_.argument->empty() && step_.argument->find_first_not_of("0123456789") == std::string::npos) {
      note(fmt::format(
          "selects the option whose label or value is {}; HyperAgent may have taken it as a position",
          *step_.argument));
    }
    act("select", {argument(), target()});
  }

  void leave_to_model(AiVerb verb) {
    if (step_.instruction.empty()) {
      flow_.push_back(importer_.cannot_convert(origin_, summary() + " has no equivalent and no instruction"));
      return;
    }
    // The sentence need not repeat the value.
    const std::string value = step_.argument ? fmt::format(" (value: {})", *step_.argument) : "";
    note(fmt::format("needs a model: {} {}", name_of(verb), summary()));
    flow_.push_back({AiStep{verb, literal(step_.instruction + value), verb == AiVerb::extract}, "", origin_});
  }

  // Milliseconds, or a percentage.
  Result<double> amount() const {
    static const RE2 number(R"(\s*(\d{1,9}(?:\.\d+)?)\s*%?\s*)");
    double value = 0;
    if (RE2::FullMatch(*step_.argument, number, &value)) return value;
    return usage_error("its argument must be a number");
  }

  Term argument() const { return literal(*step_.argument); }

  Term target() {
    if (step_.frame == 0) return term_of(xpath(step_.path));
    // Frames are numbered across the whole page, which the top document's own count matches unless they nest.
    if (step_.frame > 1)
      note(fmt::format("takes frame {} to be in the top document, not nested", step_.frame));
    return {inside(located(xpath(step_.path)), frame_at(step_.frame - 1))};
  }

  // Scrolling the top document itself takes no operand.
  std::vector<Term> panel() {
    static const RE2 root(R"(/html(\[1\])?(/body)?)");
    if (step_.frame == 0 && RE2::FullMatch(step_.path, root)) return {};
    return {target()};
  }

  void act(std::string verb, std::vector<Term> operands = {}, ObjectTerm with = {}) {
    flow_.push_back({Act{.verb = std::move(verb),
                         .operands = std::move(operands),
                         .with = std::move(with),
                         .sentence = step_.instruction},
                     "", origin_});
  }

  // Not escaped, so that a password in it can still be found and hidden.
  std::string summary() const {
    return step_.instruction.empty() ? "`" + step_.action + "`" : "“" + step_.instruction + "”";
  }

  void note(const std::string& text) { importer_.note(origin_, text); }

  Importer& importer_;
  Flow& flow_;
  const CachedStep& step_;
  std::string origin_;
};

bool did_something(const CachedStep& step) {
  return step.succeeded && step.action != "wait" && step.action != "thinking" && step.action != "extract";
}

// A page that was opened before the task began is not in the cache.
Flow settle_start(std::vector<CachedStep>& steps, const ReadOptions& options, Importer& importer) {
  const auto first = std::ranges::find_if(steps, [](const CachedStep& step) {
    return did_something(step) || (step.succeeded && step.action == "extract");
  });
  const bool has_start = first != steps.end() && first->action == "goToUrl";
  if (!has_start) return {importer.missing_start(options)};
  if (!options.start_url.empty()) first->argument = options.start_url;
  return {};
}

}  // namespace

bool is_hyperagent_cache(const Value& file) {
  const auto has_action = [](const Value& step) { return step.find("actionType") != nullptr; };
  return steps_of(file).is(Value::Type::list) &&
         (file.find("taskId") != nullptr || std::ranges::any_of(steps_of(file).as_list(), has_action));
}

Result<Imported> read_hyperagent_cache(const Value& file, const ReadOptions& options) {
  std::vector<CachedStep> steps = HAG_TRY(parse_cached_steps(file));
  if (steps.empty()) return usage_error("the recording has no steps");
  Importer importer;
  importer.allow_placeholders();
  for (const CachedStep& step : steps) {
    if (enters_password(step)) importer.hide_password(step.argument.value_or(""));
  }
  Flow flow = settle_start(steps, options, importer);

  auto next = steps.begin();
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    if (next <= step) next = std::find_if(step + 1, steps.end(), did_something);
    const Result<void> done =
        CacheConverter(importer, flow, *step).convert(next != steps.end() ? &*next : nullptr);
    if (!done) return usage_error(fmt::format("step {}: {}", step->index, done.error().message));
  }
  if (const std::string status = lower_ascii(file["status"].text_or_empty());
      !status.empty() && status != "completed") {
    importer.note("", fmt::format("the recorded task did not finish: its status is {}", quote(status)));
  }
  return std::move(importer).finish(std::move(flow), "Converted from a HyperAgent action cache.");
}

}  // namespace hag::codegen
