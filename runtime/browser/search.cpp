#include "runtime/browser/search.hpp"

#include <fmt/format.h>

#include "runtime/browser/loading.hpp"
#include "runtime/browser/script.hpp"
#include "runtime/core/locators.hpp"

namespace hag::browser {
namespace {

bool has_fallback(const Locator& locator) {
  return locator.node().kind == Locator::Kind::either ||
         std::ranges::any_of(locator.node().parts, has_fallback);
}

}  // namespace

Result<void> keep_trying(const Deadline& deadline, const std::function<Attempt<void>()>& attempt) {
  for (Duration pause(0);; pause = std::min(pause + Duration(2), Duration(20))) {
    const bool is_last = deadline.is_over();
    Attempt<void> result = attempt();
    if (result) return {};
    cdp::Fault& fault = result.error();
    if (fault.cause == Cause::final || fault.cause == Cause::refused || fault.cause == Cause::late) {
      return tl::unexpected<Error>(std::move(fault));
    }
    if (is_last) {
      fault.hints.push_back("gave up after " + to_string(Value(deadline.limit())));
      return tl::unexpected<Error>(std::move(fault));
    }
    HAG_TRY(deadline.at_most(pause).sleep());
  }
}

Result<Found> call_top(Context& context, std::string_view operation, const Params& arguments,
                       const Deadline& deadline) {
  Found found;
  HAG_TRY(keep_trying(deadline, [&]() -> Attempt<void> {
    found.frame = top_of(HAG_TRY(context.tab()));
    HAG_TRY(await_loaded(context, found.frame, deadline));
    found.value = HAG_TRY(call_script(context, found.frame, operation, arguments, deadline));
    return {};
  }));
  return found;
}

Search::Search(Context& context, Locator locator, std::string verb, Deadline deadline)
    : context_(context),
      locator_(std::move(locator)),
      subject_(to_string(locator_)),
      verb_(std::move(verb)),
      deadline_(std::move(deadline)) {}

Result<Found> Search::run(std::string_view operation, const Params& arguments) {
  Found found;
  HAG_TRY(retry([&]() -> Attempt<void> {
    const Local where = HAG_TRY(local());
    found = {where.frame, HAG_TRY(call(where, operation, arguments))};
    return {};
  }));
  return found;
}

Result<void> Search::retry(const std::function<Attempt<void>()>& attempt) {
  return keep_trying(deadline_, [&] {
    Attempt<void> result = attempt();
    if (!result && result.error().cause == Cause::enters_frame && !std::exchange(crosses_frames_, true)) {
      result = attempt();
    }
    return result;
  });
}

Attempt<Local> Search::local() {
  const std::vector<Local> all = HAG_TRY(locals());
  if (all.size() == 1) return all.front();
  std::vector<Local> visible;
  std::vector<Local> hidden;
  for (const Local& one : all) {
    const Value counts = HAG_TRY(survey(one));
    if (counts["all"] != 0) (counts["visible"] != 0 ? visible : hidden).push_back(one);
  }
  const std::vector<Local>& having = visible.empty() ? hidden : visible;
  if (having.empty()) return cdp::not_yet("nothing matches " + subject_);
  if (having.size() == 1) return having.front();
  std::vector<std::string> hints;
  hints.reserve(having.size());
  for (const Local& one : having) {
    hints.push_back("try: " + to_string(*one.locator) + context_.worlds[one.frame.id].place);
  }
  return cdp::not_yet(fmt::format("{} frames have a match, and {} needs one", having.size(), verb_), hints);
}

Attempt<Value> Search::call(const Local& local, std::string_view operation, Params arguments) {
  // The page cannot see the network, nor that a frame has stopped being the one that was meant.
  const Duration longest = has_fallback(locator_) ? Duration(100)
                           : crosses_frames_      ? Duration(500)
                                                  : deadline_.remaining();
  if (local.locator) arguments.emplace_back("locator", to_wire(*local.locator));
  arguments.insert(arguments.end(), {{"verb", verb_},
                                     {"subject", subject_},
                                     {"place", context_.worlds[local.frame.id].place},
                                     {"ms", std::min(longest, deadline_.remaining())},
                                     {"isLast", deadline_.is_over()},
                                     {"settled", settledness(*local.frame.tab)}});
  return call_script(context_, local.frame, operation, std::move(arguments), deadline_);
}

// A page with a clock never goes quiet, and one that polls is never done fetching. Neither may hold a
// fallback back for good.
std::string_view Search::settledness(const cdp::Tab& tab) {
  const Duration waited = deadline_.limit() - deadline_.remaining();
  const bool is_nearly_over = waited >= deadline_.limit() * 4 / 5;
  if (is_fetching(context_, tab)) return is_nearly_over ? "if quiet" : "no";
  return is_nearly_over || waited >= std::chrono::seconds(3) ? "yes" : "if quiet";
}

Attempt<Point> Search::to_top(FrameRef frame, Point point, const Params& arguments) {
  while (!frame.is_top()) {
    const Locator owner = referenced(context_.worlds[frame.id].owner_ref);
    frame.id = HAG_TRY(context_.state_of(frame)).parent;
    Params with_point = arguments;
    with_point.emplace_back("point", to_wire(point));
    point = point_from(HAG_TRY(call({frame, owner}, "passThrough", std::move(with_point))));
  }
  return point;
}

Point point_from(const Value& value) {
  return {value["x"].number_or(0), value["y"].number_or(0)};
}

Value to_wire(Point point) {
  return Params{{"x", point.x}, {"y", point.y}};
}

}  // namespace hag::browser
