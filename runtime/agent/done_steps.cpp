#include "runtime/agent/done_steps.hpp"

#include <algorithm>
#include <limits>

#include "runtime/browser/observe.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::agent {
namespace {

tl::unexpected<Error> done_already() {
  return failure("the script has done this already, and its effect must not be repeated",
                 {"look whether it worked, and go on from there or give up"});
}

bool gives_input(std::string_view verb) {
  return has_trait(verb, Trait::clicks | Trait::strikes_keys | Trait::replaces) ||
         operand_index(verb, OperandRole::destination).has_value();
}

bool shares_item(const Value& earlier, const Value& later) {
  const Value::List& done = earlier["items"].list_or_empty();
  const Value::List& aimed = later["items"].list_or_empty();
  const auto is_done = [&](const Value& item) {
    return std::ranges::any_of(done, [&](const Value& one) {
      return item["whole"].text_or_empty().starts_with(one["key"].text_or_empty());
    });
  };
  return done.empty() || aimed.empty() ? done.size() == aimed.size() : std::ranges::any_of(aimed, is_done);
}

}  // namespace

Value without_nulls(Value arguments) {
  if (arguments.is(Value::Type::object))
    std::erase_if(arguments.edit_object(), [](const auto& field) { return field.second.is_null(); });
  return arguments;
}

DoneSteps::Done DoneSteps::about_to_do(const Step& step) const {
  const Value* written = operand_of(step, OperandRole::target);
  const Value* key = operand_of(step, OperandRole::key);
  const bool is_submit = key != nullptr && key->text_or_empty().ends_with("Enter");
  const auto act_on = [&](const std::optional<Locator>& target) {
    const Deadline at_once(Duration(0), page_.options().cancellation);
    return browser::observe(page_, target, "actOn", is_submit, at_once).value_or(Value());
  };
  std::optional<Locator> target;
  if (written != nullptr && !written->is_null()) target = written->as_locator();
  // It waits for as long as the element may still come, and no longer.
  std::ignore = page_.read({.kind = target ? Query::Kind::visible : Query::Kind::url,
                            .target = target,
                            .moment = target ? Query::Moment::once_idle : Query::Moment::after_effects});
  Done next{.step = step, .act = act_on(target)};
  next.is_vague = next.act.is_null();
  if (next.is_vague) next.act = act_on(std::nullopt);
  next.first_request = requests_.requests_seen();
  return next;
}

Result<void> DoneSteps::refuse_repeat(const Done& next) const {
  const bool fills = has_trait(next.step.verb, Trait::replaces);
  const auto is_repeated = [&](const Done& done) {
    if (!done.has_effect || done.act["address"] != next.act["address"]) return false;
    if (fills != has_trait(done.step.verb, Trait::replaces)) return false;
    // A field that saves itself may be given the same text again.
    if (fills && *operand_of(done.step, OperandRole::text) == *operand_of(next.step, OperandRole::text))
      return false;
    // A form that marks a field as wrong has refused what it was last given.
    if (&done == &steps_.back() && next.act["hasInvalidField"].is_true()) return false;
    if (done.is_vague) return fills || next.act["isButton"].is_true();
    return done.act["control"] == next.act["control"] && shares_item(done.act, next.act);
  };
  if (!next.is_vague && std::ranges::any_of(steps_, is_repeated)) return done_already();
  return {};
}

Result<void> DoneSteps::perform(Page& page, const Step& step, const std::function<Result<void>()>& work) {
  if (&page != &page_ || !gives_input(step.verb)) return work();
  if (is_handed_over_) {
    if (std::ranges::any_of(steps_, &Done::has_effect)) HAG_TRY(refuse_repeat(about_to_do(step)));
    return work();
  }
  Done next = about_to_do(step);
  Result<void> done = work();
  // A step that found its element may have failed after it had its effect.
  if (done || done.error().code == ErrorCode::timed_out || done.error().code == ErrorCode::gone)
    steps_.push_back(std::move(next));
  return done;
}

Result<void> DoneSteps::call(const std::string& tool, const Value& arguments) {
  std::pair made(tool, without_nulls(arguments));
  if (!is_handed_over_)
    calls_.push_back(std::move(made));
  else if (std::ranges::count(calls_, made) > 0)
    return done_already();
  return {};
}

void DoneSteps::note_check() {
  if (!is_handed_over_ && !steps_.empty()) steps_.back().is_checked = true;
}

void DoneSteps::hand_over() {
  note_check();
  is_handed_over_ = true;
  size_t end = std::numeric_limits<size_t>::max();
  for (auto done = steps_.rbegin(); done != steps_.rend(); ++done) {
    const RequestWatch::Tally sent =
        requests_.tally(done->first_request, std::exchange(end, done->first_request));
    const bool is_button =
        !has_trait(done->step.verb, Trait::replaces) && (done->is_vague || done->act["isButton"].is_true());
    done->has_effect = sent.writes > 0 ? sent.writes > sent.refused : done->is_checked && is_button;
  }
}

}  // namespace hag::agent
