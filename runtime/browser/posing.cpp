#include "runtime/browser/posing.hpp"

#include <fmt/format.h>

#include <tuple>

#include "runtime/browser/locate/blanking.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/capture.hpp"

namespace hag::browser {
namespace {

// The frames of the current tab while they hold still.
class Pose {
 public:
  Pose(Context& context, const Deadline& deadline) : context_(context), deadline_(deadline) {}
  Pose(const Pose&) = delete;
  Pose& operator=(const Pose&) = delete;

  // A frame that has gone has nothing to undo.
  ~Pose() {
    for (const auto& [id, frame] : frames_)
      std::ignore = call_script(context_, frame, "endPose", {}, at_once());
  }

  Result<void> mask(const Locator& locator) {
    Search search(context_, locator, "a mask", deadline_);
    return search.retry([&]() -> Result<void> {
      for (const Local& local : HAG_TRY(search.locals())) {
        frames_.emplace(local.frame.id, local.frame);
        HAG_TRY(search.call(local, "pose"));
      }
      return {};
    });
  }

  // Names something that is still loading, or gives "". An inner frame may be an advertisement that never
  // ends, so it counts only in the first half of the time.
  Result<std::string> hold(bool is_whole) {
    const Params arguments = {{"isWhole", is_whole}};
    const Found top = HAG_TRY(call_top(context_, "pose", arguments, deadline_));
    frames_.emplace(top.frame.id, top.frame);
    std::string loading = top.value.text_or_empty();
    const bool is_patient = deadline_.remaining() > deadline_.limit() / 2;
    for (const auto& [id, state] : context_.driver().locked([&] { return top.frame.tab->frames; })) {
      if (id == top.frame.id || !state.is_ready()) continue;
      const FrameRef& frame = frames_.emplace(id, FrameRef{top.frame.tab, id}).first->second;
      const Value inner = call_script(context_, frame, "pose", arguments, at_once()).value_or(Value());
      if (loading.empty() && is_patient) loading = inner.text_or_empty();
    }
    return loading;
  }

 private:
  Deadline at_once() const { return deadline_.at_most(Duration(0)); }

  Context& context_;
  const Deadline& deadline_;
  std::map<std::string, FrameRef> frames_;
};

Result<protocol::ScreenshotOptions> region_of(Context& context, const LookOptions& options,
                                              const Deadline& deadline) {
  const Step step{"screenshot",
                  {"", options.target ? Value(*options.target) : Value()},
                  {.with = {{"full_page", options.full_page}}, .within = deadline.remaining()}};
  HealRequests heals;
  StepRun run(context, step, heals, false);
  return region_to_capture(run);
}

Result<std::string> try_picture(Context& context, const LookOptions& options, const Deadline& deadline) {
  Pose pose(context, deadline);
  // First, since a target that moves has no region.
  HAG_TRY(pose.hold(false));
  const protocol::ScreenshotOptions region = HAG_TRY(region_of(context, options, deadline));
  for (const Locator& mask : options.mask) HAG_TRY(pose.mask(mask));
  const std::string loading = HAG_TRY(pose.hold(region.exceeds_viewport));
  if (!loading.empty()) return failure(ErrorCode::not_ready, fmt::format("{} is still loading", loading));
  const TabPtr tab = HAG_TRY(context.tab());
  const Deadline enough = with_grace(deadline);
  return capture_blanked(context, {}, enough,
                         [&] { return context.driver().screenshot(*tab, region, enough); });
}

}  // namespace

Result<std::string> posed_picture(Context& context, const LookOptions& options, const Deadline& deadline) {
  std::string png;
  HAG_TRY(keep_trying(deadline, [&] {
    return try_picture(context, options, deadline).map([&](std::string taken) { png = std::move(taken); });
  }));
  return png;
}

}  // namespace hag::browser
