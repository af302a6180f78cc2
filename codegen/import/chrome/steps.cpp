// Reads a flow from the Recorder panel of Chrome DevTools.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "codegen/import/chrome/checks.hpp"
#include "codegen/import/chrome/keys.hpp"
#include "codegen/import/chrome/pages.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/importer.hpp"
#include "codegen/import/shorthand.hpp"
#include "codegen/import/tidy.hpp"
#include "codegen/import/uploads.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"

namespace hag::codegen {
namespace chrome {
namespace {

using namespace ir;

std::string type_of(const Value& step) {
  return folded(step["type"].text_or_empty());
}

bool asserts_navigation(const Value& step) {
  return std::ranges::any_of(step["assertedEvents"].list_or_empty(),
                             [](const Value& event) { return type_of(event) == "navigation"; });
}

class FlowConverter {
 public:
  FlowConverter(const Value& file, const ReadOptions& options)
      : file_(file), steps_(steps_of(file).as_list()), options_(options), pages_(steps_, importer_) {}

  Result<Imported> convert() && {
    timeout_ = HAG_TRY(number_field(file_, "timeout", 0));
    for (const Value& step : steps_) {
      if (type_of(step) == "change") fields_.insert(dump_value(step["selectors"]));
    }
    for (index_ = 0; index_ < steps_.size(); ++index_) {
      origin_ = fmt::format("step {}", index_ + 1);
      const Result<void> done = convert_step(steps_[index_]);
      if (!done && done.error().kind != ErrorKind::failure)
        return usage_error(origin_ + ": " + done.error().message);
      if (!done) flow_.push_back(importer_.cannot_convert(origin_, done.error().message));
    }
    if (!lone_releases_.empty())
      importer_.note("", listed("dropped releases of keys that were not pressed", lone_releases_));
    if (!merged_scrolls_.empty()) importer_.note("", listed("merged scrolls into the next", merged_scrolls_));
    pages_.add_helper(flow_);
    if (!identity_.empty())
      flow_.push_back(
          {Function{identity_, {}, {{Jump{"return", page_identity()}}}}, "It changes with each navigation."});
    const std::string title = file_["title"].text_or_empty();
    return std::move(importer_).finish(std::move(flow_),
                                       title.empty() ? "Converted from a Chrome DevTools recording." : title);
  }

 private:
  Result<void> convert_step(const Value& step) {
    using Convert = Result<void> (FlowConverter::*)(const Value&);
    static const std::map<std::string, Convert> converters = {
        {"setviewport", &FlowConverter::set_viewport},
        {"emulatenetworkconditions", &FlowConverter::emulate_network},
        {"navigate", &FlowConverter::navigate},
        {"click", &FlowConverter::point},
        {"doubleclick", &FlowConverter::point},
        {"hover", &FlowConverter::point},
        {"change", &FlowConverter::change},
        {"keydown", &FlowConverter::key},
        {"keyup", &FlowConverter::key},
        {"scroll", &FlowConverter::scroll},
        {"waitforelement", &FlowConverter::wait},
        {"waitforexpression", &FlowConverter::wait},
        {"close", &FlowConverter::close}};
    const std::string type = type_of(step);
    if (type.empty()) return usage_error("it has no `type`");
    const auto converter = converters.find(type);
    if (converter == converters.end()) {
      const std::string what = type == "customstep" ? "the custom step “" + step["name"].text_or_empty() + "”"
                                                    : "`" + step["type"].as_text() + "`";
      return failure(what + " has no equivalent");
    }
    if (!is_started_ && type != "setviewport" && type != "emulatenetworkconditions" && type != "navigate") {
      flow_.push_back(importer_.missing_start(options_));
      is_started_ = true;
    }
    // A key comes up wherever the focus has gone since.
    if (type != "keyup") scope_ = HAG_TRY(pages_.enter(step, origin_, flow_));
    const double timeout = HAG_TRY(number_field(step, "timeout", timeout_));
    within_ = long_limit(timeout, type == "navigate" ? 30'000 : 10'000);
    const size_t start = flow_.size();
    HAG_TRY((this->*converter->second)(step));
    if (type != "navigate" && type != "close" && type != "setviewport" && asserts_navigation(step))
      await_navigation(start);
    return {};
  }

  // A page may start one long after the input, as when it first sends a request. The step's own statements
  // begin at `start`; the release of a key has none, since its press did both.
  void await_navigation(size_t start) {
    if (start == flow_.size() && (start == awaited_end_ || start == 0)) return;
    if (identity_.empty()) identity_ = importer_.fresh_name("current_page");
    std::vector<Term> looks = {{CallTerm{identity_}}};
    if (scope_) looks.push_back(scoped_script(page_identity(), scope_));
    std::optional<Term> has_moved;
    for (size_t at = 0; at < looks.size(); ++at) {
      const bool is_new = at == left_.size();
      if (is_new) left_.push_back(importer_.fresh_name(at == 0 ? "page_before" : "frame_before"));
      const auto place = flow_.begin() + static_cast<std::ptrdiff_t>(std::min(start, flow_.size() - 1));
      flow_.insert(place, {Let{left_[at], looks[at], is_new}, "", origin_});
      Term differs = operation(looks[at], "!=", variable(left_[at]));
      has_moved = has_moved ? operation(std::move(*has_moved), "or", std::move(differs)) : std::move(differs);
    }
    add_waiting({"wait until", {std::move(*has_moved)}});
    awaited_end_ = flow_.size();
  }

  void add(decltype(Statement::form) form) { flow_.push_back({std::move(form), "", origin_}); }

  void add_waiting(Act act) {
    act.within = within_;
    add(std::move(act));
  }

  Result<void> set_viewport(const Value& step) {
    const double width = HAG_TRY(number_field(step, "width", 0));
    const double height = HAG_TRY(number_field(step, "height", 0));
    if (std::min(width, height) < 1) return usage_error("it needs a `width` and a `height`");
    const bool is_mobile = HAG_TRY(flag_field(step, "isMobile", false));
    if (is_mobile != std::exchange(is_mobile_, is_mobile)) {
      add(CallTerm{"emulate",
                   {term_of(Value::Object{{"device", is_mobile ? "Pixel 7" : "Desktop Chrome"}})}});
      if (is_mobile) importer_.note(origin_, "takes the mobile device to be a Pixel 7, at the recorded size");
    }
    if (!is_started_ && !is_mobile && width == 1280 && height == 720) return {};
    add(Act{"viewport", {literal(width), literal(height)}});
    return {};
  }

  Result<void> emulate_network(const Value& step) {
    const double download = HAG_TRY(number_field(step, "download", -1));
    const double upload = HAG_TRY(number_field(step, "upload", -1));
    const double latency = HAG_TRY(number_field(step, "latency", 0));
    const bool is_offline = download == 0 && upload == 0;
    Value::Object network;
    if (is_offline) network.emplace_back("offline", true);
    if (!is_offline && latency > 0) network.emplace_back("latency", Duration(std::llround(latency)));
    if (download > 0) network.emplace_back("download", download);
    if (upload > 0) network.emplace_back("upload", upload);
    add(CallTerm{"throttle", {term_of(network)}});
    return {};
  }

  Result<void> navigate(const Value& step) {
    static const RE2 own_page("(?i)^(chrome|edge|chrome-search|chrome-extension):");
    std::string url = collapsed(step["url"].text_or_empty());
    if (url.empty()) return usage_error("it has no `url`");
    if (!is_started_ && RE2::PartialMatch(url, own_page)) {
      importer_.note(origin_, "dropped, since it opens a page of the browser's own");
      return {};
    }
    if (!std::exchange(is_started_, true) && !options_.start_url.empty()) url = options_.start_url;
    add_waiting({"open", {literal(url)}});
    return {};
  }

  Result<void> point(const Value& step) {
    const std::string type = type_of(step);
    const std::string button = type == "click" ? folded(step["button"].text_or_empty()) : "";
    if (button == "back" || button == "forward") {
      add(Act{button});
      return {};
    }
    Element element =
        HAG_TRY(element_from(step["selectors"], fields_.contains(dump_value(step["selectors"]))));
    Act act = act_on(button == "secondary" ? "rightclick" : type,
                     choose_target(std::move(element.alternatives), scope_));
    const double x = HAG_TRY(number_field(step, "offsetX", -1));
    const double y = HAG_TRY(number_field(step, "offsetY", -1));
    const double held = HAG_TRY(number_field(step, "duration", 0));
    const std::vector<std::string> modifiers = keyboard_.use_modifiers();
    std::vector<Field>& with = act.with.fields;
    if (element.is_surface && std::min(x, y) >= 0)
      with.push_back({"position", term_of(Value::List{std::floor(x), std::floor(y)})});
    if (!modifiers.empty())
      with.push_back({"modifiers", term_of(Value::List(modifiers.begin(), modifiers.end()))});
    if (button == "auxiliary") with.push_back({"button", literal("middle")});
    constexpr double long_press = 500;
    if (has_trait(act.verb, Trait::activates) && held >= long_press)
      with.push_back({"delay", literal(Duration(std::llround(held)))});
    add_waiting(std::move(act));
    return {};
  }

  Result<void> change(const Value& step) {
    const std::optional<std::string> value = scalar_text(step["value"]);
    if (!value) return usage_error("it has no `value`");
    Element element = HAG_TRY(element_from(step["selectors"], true));
    const auto has_tag = [&](std::string_view tag) {
      return std::ranges::count(element.alternatives, tag, &Selector::tag) > 0;
    };
    Target target = choose_target(element.alternatives, scope_);
    keyboard_.use_modifiers();
    if (is_fake_path(*value)) {
      add_waiting(act_on("upload", std::move(target), {file_param(importer_, origin_, *value)}));
    } else if (has_tag("select")) {
      add_waiting(with_option(act_on("select", std::move(target), {literal(*value)}), "by", "value"));
    } else {
      Act act = with_option(act_on("fill", std::move(target), {literal(*value)}), "keys", true);
      act.may_select = !has_tag("input") && !has_tag("textarea");
      add_waiting(act.may_select ? with_option(std::move(act), "by", "value") : std::move(act));
    }
    return {};
  }

  // Whether the mouse is used before this key comes up.
  bool stays_down(const Value& key) const {
    constexpr size_t farthest = 50;
    bool uses_mouse = false;
    for (size_t at = index_ + 1; at < std::min(steps_.size(), index_ + farthest); ++at) {
      const std::string type = type_of(steps_[at]);
      if (steps_[at]["key"] == key) return uses_mouse && type == "keyup";
      uses_mouse =
          uses_mouse || type == "click" || type == "hover" || type == "scroll" || type.starts_with("waitfor");
    }
    return false;
  }

  Result<void> key(const Value& step) {
    const std::string written = scalar_text(step["key"]).value_or("");
    if (written.empty()) return usage_error("it has no `key`");
    const bool goes_down = type_of(step) == "keydown";
    const std::optional<std::string> name = key_name(written);
    std::optional<Act> act;
    if (!goes_down && (!name || !keyboard_.is_down(*name))) {
      lone_releases_.push_back(origin_);
    } else if (!name) {
      importer_.note(origin_, fmt::format("dropped, since the key `{}` cannot be pressed", written));
    } else {
      // An Enter that loads a page comes up late.
      act = goes_down ? keyboard_.down(*name, *name != "Enter" && stays_down(step["key"]))
                      : keyboard_.up(*name);
    }
    if (act) add(std::move(*act));
    return {};
  }

  Result<void> scroll(const Value& step) {
    const double x = HAG_TRY(number_field(step, "x", 0));
    const double y = HAG_TRY(number_field(step, "y", 0));
    const std::string call = fmt::format("scrollTo({}, {})", std::llround(x), std::llround(y));
    // Only the last of a run of positions matters.
    if (const Value& next = steps_[std::min(index_ + 1, steps_.size() - 1)];
        &next != &step && type_of(next) == "scroll" && next["selectors"] == step["selectors"] &&
        next["frame"] == step["frame"] && next["y"].number_or(0) >= y) {
      merged_scrolls_.push_back(origin_);
      return {};
    }
    if (step["selectors"].is_null() || step["selectors"] == Value(Value::List())) {
      add(Let{"", scoped_script(javascript("window." + call), scope_)});
      return {};
    }
    Element element = HAG_TRY(element_from(step["selectors"], false));
    Target panel = choose_target(std::move(element.alternatives), scope_);
    add(Let{"", javascript("panel." + call, {{"panel", std::move(panel.locator)}})});
    return {};
  }

  Result<void> wait(const Value& step) {
    const bool is_element = type_of(step) == "waitforelement";
    Term condition =
        HAG_TRY(is_element ? element_condition(step, scope_) : expression_condition(step, scope_));
    add_waiting({is_element ? "expect" : "wait until", {std::move(condition)}});
    return {};
  }

  Result<void> close(const Value& /*step*/) {
    if (pages_.leave() || index_ + 1 < steps_.size()) {
      add(Act{"close tab"});
    } else {
      importer_.note(origin_, "dropped, since the last tab closes when the script ends");
    }
    return {};
  }

  const Value& file_;
  const Value::List& steps_;
  const ReadOptions& options_;
  Importer importer_;
  Pages pages_;
  Keyboard keyboard_;
  Flow flow_;
  std::set<std::string> fields_;  // The selectors of what is typed into.
  std::vector<std::string> lone_releases_;
  std::vector<std::string> merged_scrolls_;
  std::string identity_;           // The function that tells one page from the next.
  std::vector<std::string> left_;  // The variables for the page and the frame that a step leaves.
  size_t awaited_end_ = 0;         // The size of the flow after the last wait for a navigation.
  double timeout_ = 0;
  bool is_started_ = false;
  bool is_mobile_ = false;

  // Of the step at hand.
  size_t index_ = 0;
  std::string origin_;
  Scope scope_;
  std::optional<Duration> within_;
};

}  // namespace
}  // namespace chrome

bool is_recorder_flow(const Value& file) {
  static const RE2 own(
      "setviewport|navigate|(double)?click|hover|change|key(down|up)|scroll|waitfor(element|expression)|"
      "close|customstep|emulatenetworkconditions");
  // Other tools' steps are called "click" too, but describe their elements otherwise.
  const auto is_own = [](const Value& step) { return RE2::FullMatch(chrome::type_of(step), own); };
  const auto is_foreign = [](const Value& step) {
    return step.find("selector") != nullptr && step.find("selectors") == nullptr;
  };
  const Value::List& steps = steps_of(file).list_or_empty();
  if (!steps_of(file).is(Value::Type::list) || std::ranges::any_of(steps, is_foreign)) return false;
  return steps.empty() ? file.find("title") != nullptr : std::ranges::any_of(steps, is_own);
}

Result<Imported> read_recorder_flow(const Value& file, const ReadOptions& options) {
  if (steps_of(file).as_list().empty()) return usage_error("the recording has no steps");
  return chrome::FlowConverter(file, options).convert();
}

}  // namespace hag::codegen
