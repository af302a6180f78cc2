// Steps that keep a picture of the page.
#include <cmath>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/step_run.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

Result<Value> command_tab(StepRun& run, std::string_view method, Params params) {
  const TabPtr tab = HAG_TRY(run.context.tab());
  HAG_TRY(await_loaded(run.context, top_of(tab), run.deadline));
  HAG_TRY(run.context.state_of(top_of(tab)));
  return HAG_TRY(run.context.connection().call(tab->session, method, std::move(params), run.deadline));
}

// Two opposite corners of the target, in the viewport.
Result<std::array<Point, 2>> corners_of_target(StepRun& run) {
  Search search(run, 1);
  std::array<Point, 2> corners;
  HAG_TRY(search.retry([&]() -> Attempt<void> {
    const Local target = HAG_TRY(search.local());
    const Value local = HAG_TRY(search.call(target, "reveal", {{"block", "nearest"}}));
    for (size_t index = 0; index < corners.size(); ++index) {
      corners.at(index) =
          HAG_TRY(search.to_top(target.frame, point_from(local.as_list()[index]), {{"purpose", "picture"}}));
    }
    return {};
  }));
  return corners;
}

// The parameters that widen or narrow a screenshot from the viewport.
Result<Params> region_to_capture(StepRun& run) {
  const bool has_target = !run.operand(1).is_null();
  if (!has_target && !run.option("full_page").is_true()) return Params();
  std::array<Point, 2> corners;
  if (has_target) corners = HAG_TRY(corners_of_target(run));
  const Value metrics = HAG_TRY(command_tab(run, "Page.getLayoutMetrics", {}));
  const Value& view = metrics["cssLayoutViewport"];
  const Point scrolled{view["pageX"].number_or(0), view["pageY"].number_or(0)};
  if (!has_target) {
    const Value& size = metrics["cssContentSize"];
    corners = {{{-scrolled.x, -scrolled.y},
                {size["width"].number_or(0) - scrolled.x, size["height"].number_or(0) - scrolled.y}}};
  }
  const auto [left, right] = std::minmax(corners[0].x, corners[1].x);
  const auto [top, bottom] = std::minmax(corners[0].y, corners[1].y);
  const bool fits = left >= 0 && top >= 0 && right <= view["clientWidth"].number_or(0) &&
                    bottom <= view["clientHeight"].number_or(0);
  const Params clip = {{"x", left + scrolled.x},
                       {"y", top + scrolled.y},
                       {"width", std::ceil(right - left)},
                       {"height", std::ceil(bottom - top)},
                       {"scale", 1}};
  return Params{{"clip", clip}, {"captureBeyondViewport", !fits}};
}

Result<void> screenshot(StepRun& run) {
  const std::filesystem::path path = run.text(0);
  const std::string ending = lower_ascii(path.extension().string());
  Params params = HAG_TRY(region_to_capture(run));
  params.emplace_back("format", ending == ".jpg" || ending == ".jpeg" ? "jpeg"
                                : ending == ".webp"                   ? "webp"
                                                                      : "png");
  const Value image = HAG_TRY(command_tab(run, "Page.captureScreenshot", std::move(params)));
  return write_file(path, from_base64(image["data"].text_or_empty()));
}

Result<void> pdf(StepRun& run) {
  const Params params = {{"printBackground", true},
                         {"preferCSSPageSize", true},
                         {"landscape", run.option("landscape").is_true()}};
  const Value printed = HAG_TRY(command_tab(run, "Page.printToPDF", params));
  return write_file(run.text(0), from_base64(printed["data"].text_or_empty()));
}

}  // namespace

std::vector<Verb> capture_verbs() {
  using enum Trait;
  return {
      {"screenshot",
       {output_operand, {"target", Accepts::locator, OperandRole::target, "of", true}},
       {{"full_page", Accepts::boolean}},
       screenshot,
       passive | takes_picture | needs_layout},
      {"pdf", {output_operand}, {{"landscape", Accepts::boolean}}, pdf, passive | loads_page | needs_layout},
  };
}

}  // namespace hag::browser
