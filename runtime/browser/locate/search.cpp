#include "runtime/browser/locate/search.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::browser {
namespace {

// `inner in scope`, grouped to the right so that it prints without parentheses.
Locator nest(const Locator& inner, const Locator& scope) {
  const Locator::Node& node = inner.node();
  return node.kind == Locator::Kind::inside ? node.parts[0].in(nest(node.parts[1], scope)) : inner.in(scope);
}

// What the lock knows of the operand's element, and what the step's options say of its recording.
HealRequest* heal_request_of(StepRun& run, size_t operand) {
  if (const Value& said = run.option("said"); !said.is_null()) run.heals[operand].sentence = said.as_text();
  if (run.option("recorded").is_true()) run.heals[operand].has_fallbacks = true;
  return run.heals.contains(operand) ? &run.heals[operand] : nullptr;
}

}  // namespace

bool may_pass(const Error& error) {
  using enum ErrorCode;
  return error.code == gone || error.code == not_ready || error.code == no_element ||
         error.code == enters_frame;
}

Result<void> keep_trying(const Deadline& deadline, const std::function<Result<void>()>& attempt) {
  for (Duration pause(0);; pause = std::min(pause + Duration(2), Duration(20))) {
    const bool is_last = deadline.is_over();
    Result<void> result = attempt();
    if (result) return {};
    if (!may_pass(result.error())) return result;
    if (is_last) {
      result.error().hints.push_back("gave up after " + to_string(Value(deadline.limit())));
      return result;
    }
    HAG_TRY(deadline.at_most(pause).sleep());
  }
}

Result<Found> call_top(Context& context, std::string_view operation, const Params& arguments,
                       const Deadline& deadline) {
  Found found;
  HAG_TRY(keep_trying(deadline, [&]() -> Result<void> {
    found.frame = top_of(HAG_TRY(context.tab()));
    HAG_TRY(await_loaded(context, found.frame, deadline));
    found.value = HAG_TRY(call_script(context, found.frame, operation, arguments, deadline));
    return {};
  }));
  return found;
}

Search::Search(Context& context, Locator locator, std::string verb, Deadline deadline, HealRequest* heal)
    : context_(context),
      locator_(std::move(locator)),
      subject_(to_string(locator_)),
      verb_(std::move(verb)),
      deadline_(std::move(deadline)),
      heal_(heal) {}

Search::Search(StepRun& run, size_t operand)
    : Search(run.context, run.locator(operand), run.step.verb, run.deadline, heal_request_of(run, operand)) {
  step_ = &run;
  caution_ = {Query::Moment::after_effects, has_part(locator_, Locator::Kind::nth), Purpose::act};
}

Result<Found> Search::run(std::string_view operation, const Params& arguments) {
  Found found;
  HAG_TRY(retry([&]() -> Result<void> {
    const Local where = HAG_TRY(local());
    Value answer = HAG_TRY(call(where, operation, arguments));
    found = {where.frame, std::move(answer)};
    return {};
  }));
  return found;
}

Result<void> Search::retry(const std::function<Result<void>()>& attempt) {
  Result<void> done = keep_trying(deadline_, [&] {
    Result<void> result = attempt();
    if (!result && result.error().code == ErrorCode::enters_frame && !std::exchange(crosses_frames_, true)) {
      result = attempt();
    }
    if (!result) ++context_.disturbances;
    return result;
  });
  if (heal_ != nullptr) heal_->is_lost = !done && done.error().code == ErrorCode::no_element;
  return done;
}

Result<Local> Search::local() {
  const std::vector<Local> all = HAG_TRY(locals());
  if (all.size() == 1) return all.front();
  std::vector<Local> visible;
  std::vector<Local> hidden;
  for (const Local& one : all) {
    const Value counts = HAG_TRY(survey(one));
    if (counts["all"] != 0) (counts["visible"] != 0 ? visible : hidden).push_back(one);
  }
  const std::vector<Local>& having = visible.empty() ? hidden : visible;
  if (having.empty()) return failure(ErrorCode::no_element, "nothing matches " + subject_);
  if (having.size() == 1) return having.front();
  std::vector<std::string> hints;
  hints.reserve(having.size());
  for (const Local& one : having) {
    hints.push_back("try: " + to_string(*one.locator) + place_of(one.frame));
  }
  return failure(ErrorCode::not_ready,
                 fmt::format("{} frames have a match, and {} needs one", having.size(), verb_), hints);
}

Result<Value> Search::call(const Local& local, std::string_view operation, Params arguments) {
  if (heal_ != nullptr) {
    const Value::List variables(heal_->variables.begin(), heal_->variables.end());
    arguments.emplace_back("heal", Params{{"fingerprint", heal_->fingerprint},
                                          {"variables", variables},
                                          {"sentence", heal_->sentence},
                                          {"hasFallbacks", heal_->has_fallbacks}});
  }
  last_frame_ = local.frame;
  const bool is_input = step_ != nullptr && !has_trait(verb_, Trait::passive);
  if (is_input) arguments.insert(arguments.end(), {{"isInput", true}, {"hasActed", step_->has_acted}});
  const ScriptCall started = HAG_TRY(start_with_caution(local, operation, std::move(arguments)));
  const Value reply = HAG_TRY(finish_whole_call(context_, started, deadline_));
  if (is_input) note_input(context_, *local.frame.tab);
  // Later calls of a step see what the step has done to its element.
  if (reply.find("descriptor") != nullptr && !heal_->descriptor)
    HAG_TRY(note_descriptor(local.frame, reply["descriptor"]));
  return reply["value"];
}

Result<void> Search::note_descriptor(FrameRef frame, const Value& descriptor) {
  std::vector<Locator> chain = {locator_from_wire(descriptor["locator"])};
  while (!frame.is_top()) {
    const Locator owner = referenced(context_.worlds[frame.id].owner_ref);
    frame.id = HAG_TRY(context_.state_of(frame)).parent;
    const ScriptCall started = HAG_TRY(start({frame, owner}, "ownLocator", {}));
    chain.push_back(locator_from_wire(HAG_TRY(finish_call(context_, started, deadline_))));
  }
  Locator whole = chain.back();
  for (auto inner = chain.rbegin() + 1; inner != chain.rend(); ++inner) whole = nest(*inner, whole);
  heal_->descriptor = {whole, descriptor["fingerprint"]};
  heal_->is_healed = descriptor["isHealed"].is_true();
  return {};
}

std::string Search::place_of(FrameRef frame) {
  std::string place;
  while (const std::optional<Locator>& owner = context_.worlds[frame.id].owner) {
    place += " in " + to_string(*owner);
    frame.id = context_.state_of(frame).value_or(protocol::Frame()).parent;
  }
  return place;
}

Result<ScriptCall> Search::start_with_caution(const Local& local, std::string_view operation,
                                              Params arguments) {
  if (step_ == nullptr || !step_->has_acted)
    add_caution(context_, *local.frame.tab, caution_, deadline_, arguments);
  return start(local, operation, std::move(arguments));
}

Result<ScriptCall> Search::start(const Local& local, std::string_view operation, Params arguments) {
  // Even the last attempt gets the time to tell motion from what else is in the way.
  constexpr Duration two_frames(100);
  // The page cannot see the network, nor that a frame has stopped being the one that was meant.
  const Duration longest = has_part(locator_, Locator::Kind::either) || heal_ != nullptr ? Duration(100)
                           : crosses_frames_                                             ? Duration(500)
                                             : deadline_.remaining();
  if (local.locator) arguments.emplace_back("locator", to_wire(*local.locator));
  if (!local.frame.is_top()) arguments.emplace_back("frame", context_.worlds[local.frame.id].owner_state);
  arguments.insert(arguments.end(), {{"verb", verb_},
                                     {"subject", subject_},
                                     {"place", place_of(local.frame)},
                                     {"ms", std::min(longest, deadline_.remaining())},
                                     {"limitMs", std::max(deadline_.remaining(), two_frames)},
                                     {"isLast", deadline_.is_over()},
                                     {"settled", settledness(*local.frame.tab)}});
  return start_call(context_, local.frame, operation, std::move(arguments), deadline_);
}

// A page with a clock never goes quiet, and one that polls is never done fetching. Neither may hold a
// fallback back for good.
std::string_view Search::settledness(const protocol::Tab& tab) {
  const Duration waited = deadline_.limit() - deadline_.remaining();
  const bool is_nearly_over = waited >= deadline_.limit() * 4 / 5;
  if (is_fetching(context_, tab)) return is_nearly_over ? "if quiet" : "no";
  return is_nearly_over || waited >= std::chrono::seconds(3) ? "yes" : "if quiet";
}

Result<Point> Search::to_top(FrameRef frame, Point point, const Params& arguments) {
  while (!frame.is_top()) {
    const Locator owner = referenced(context_.worlds[frame.id].owner_ref);
    frame.id = HAG_TRY(context_.state_of(frame)).parent;
    Params with_point = arguments;
    with_point.emplace_back("point", to_wire(point));
    const ScriptCall started = HAG_TRY(start({frame, owner}, "passThrough", std::move(with_point)));
    point = point_from(HAG_TRY(finish_call(context_, started, deadline_)));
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
