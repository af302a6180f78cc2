// Steps that keep a picture of the page.
#include "runtime/browser/steps/capture.hpp"

#include <cmath>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/step_run.hpp"
#include "runtime/browser/locate/blanking.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/outputs.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

Result<TabPtr> loaded_tab(StepRun& run) {
  TabPtr tab = HAG_TRY(run.context.tab());
  HAG_TRY(await_loaded(run.context, top_of(tab), run.deadline));
  HAG_TRY(run.context.state_of(top_of(tab)));
  return tab;
}

// Two opposite corners of the target, in the viewport.
Result<std::array<Point, 2>> corners_of_target(StepRun& run) {
  Search search(run, 1);
  std::array<Point, 2> corners;
  HAG_TRY(search.retry([&]() -> Result<void> {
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

Result<void> screenshot(StepRun& run) {
  const std::filesystem::path path = run.text(0);
  const std::string ending = lower_ascii(path.extension().string());
  protocol::ScreenshotOptions options = HAG_TRY(region_to_capture(run));
  options.format = ending == ".jpg" || ending == ".jpeg" ? "jpeg" : ending == ".webp" ? "webp" : "png";
  const TabPtr tab = HAG_TRY(loaded_tab(run));
  const auto capture = [&] { return run.context.driver().screenshot(*tab, options, run.deadline); };
  return write_output(path, HAG_TRY(capture_blanked(run.context, {}, run.deadline, capture)));
}

Result<void> pdf(StepRun& run) {
  const TabPtr tab = HAG_TRY(loaded_tab(run));
  const auto print = [&] {
    return run.context.driver().pdf(*tab, run.option("landscape").is_true(), run.deadline);
  };
  const std::string bytes =
      HAG_TRY(capture_blanked(run.context, {.is_for_print = true}, run.deadline, print));
  return write_output(run.text(0), bytes);
}

}  // namespace

Result<protocol::ScreenshotOptions> region_to_capture(StepRun& run) {
  const bool has_target = !run.operand(1).is_null();
  if (!has_target && !run.option("full_page").is_true()) return protocol::ScreenshotOptions();
  std::array<Point, 2> corners;
  if (has_target) corners = HAG_TRY(corners_of_target(run));
  const TabPtr tab = HAG_TRY(loaded_tab(run));
  const auto [view, content] = HAG_TRY(run.context.driver().layout(*tab, with_grace(run.deadline)));
  if (!has_target) corners = {{{-view.x, -view.y}, {content.width - view.x, content.height - view.y}}};
  const auto [left, right] = std::minmax(corners[0].x, corners[1].x);
  const auto [top, bottom] = std::minmax(corners[0].y, corners[1].y);
  // Whole pixels, so that no edge is cut off. Layout has no parts as small as `slack`.
  constexpr double slack = 1e-3;
  const double x = std::floor(left + view.x + slack);
  const double y = std::floor(top + view.y + slack);
  const protocol::Rectangle clip{x, y, std::ceil(right + view.x - slack) - x,
                                 std::ceil(bottom + view.y - slack) - y};
  return protocol::ScreenshotOptions{
      .clip = clip, .exceeds_viewport = left < 0 || top < 0 || right > view.width || bottom > view.height};
}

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
