#include <hag/page.hpp>

#include <hag/json.hpp>
#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/remote.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/context/step_run.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/error_pages.hpp"
#include "runtime/browser/input/passwords.hpp"
#include "runtime/browser/pacing.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/fingerprints.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/net/url.hpp"

namespace hag {
namespace {

// A step that has an element waits as it looks for that.
Result<void> await_last_step(browser::StepRun& run, Trait traits) {
  const auto is_locator = [](const Value& operand) { return operand.is(Value::Type::locator); };
  if (overlap(traits, Trait::pauses | Trait::answers_dialog | Trait::strikes_keys) ||
      std::ranges::any_of(run.step.operands, is_locator))
    return {};
  using enum browser::Purpose;
  const browser::Purpose purpose = overlap(traits, Trait::passive)                           ? look
                                   : overlap(traits, Trait::loads_page | Trait::changes_tab) ? leave
                                                                                             : act;
  const Deadline deadline =
      run.step.options.within ? run.deadline : run.deadline.at_most(run.context.options().timeout);
  return browser::await_effects(run.context, {.purpose = purpose}, deadline);
}

// `marked` gets the step with its operand marked as a secret, if that goes into a password field.
Result<void> run_step(Page& page, const Step& step, browser::HealRequests& heals,
                      std::optional<Step>& marked) {
  browser::Context& context = page.context();
  const browser::Verb* verb = HAG_TRY(browser::validate(step));
  const protocol::Capabilities& can = context.capabilities();
  HAG_TRY(
      context.require(can.has_layout || !overlap(verb->traits, Trait::needs_layout), step.verb, "layout"));
  HAG_TRY(context.require(can.has_tabs || !overlap(verb->traits, Trait::opens_tab | Trait::closes_tab),
                          step.verb, "more than one tab"));
  if (!overlap(verb->traits, Trait::passive | Trait::pauses)) ++context.steps_begun;
  if (!overlap(verb->traits, Trait::answers_dialog)) context.is_queueing_answers = false;
  if (context.observer) context.observer->before_step(page, step, heals);
  browser::StepRun run(context, step, heals, overlap(verb->traits, Trait::loads_page));
  HAG_TRY(await_last_step(run, verb->traits));
  Result<void> done = verb->perform(run);
  marked = browser::watch_for_password(run, done);
  if (done || done.error().kind == ErrorKind::failure) HAG_TRY(context.check_patches());
  const auto refused =
      context.driver().locked([&] { return std::exchange(context.state().refused_url, {}); });
  if (refused && (done || done.error().kind == ErrorKind::failure))
    return failure(*refused + " is not allowed");
  if (done && context.observer) context.observer->after_step(page, marked ? *marked : step, heals);
  return done;
}

void name_host(browser::Context& context, const std::string& address) {
  const std::optional<net::Url> url = address.starts_with('/') ? std::nullopt : net::parse_typed_url(address);
  if (url && !url->host.empty()) context.named_hosts.insert(url->host);
}

Result<browser::HealRequests> heals_of(const Step& step) {
  browser::HealRequests heals;
  auto given = step.options.fingerprints.begin();
  for (size_t at = 0; at < step.operands.size() && given != step.options.fingerprints.end(); ++at) {
    if (!step.operands[at].is(Value::Type::locator)) continue;
    const Fingerprint& fingerprint = *given++;
    if (fingerprint.json.empty()) continue;
    const Result<Value> stored = parse_value(fingerprint.json);
    if (!stored || !stored->is(Value::Type::object))
      return usage_error("the fingerprint of `" + step.verb + "` is not a JSON object");
    heals[at] = {fill_fingerprint(*stored, fingerprint.variables), spellings_in(fingerprint.variables)};
  }
  return heals;
}

}  // namespace

Page::Page(std::unique_ptr<browser::Context> context) : context_(std::move(context)) {}
Page::Page(Page&& other) noexcept = default;
Page& Page::operator=(Page&& other) noexcept = default;
Page::~Page() = default;

Result<void> browser::perform(Page& page, const Step& step, HealRequests& heals) {
  Context& context = page.context();
  HAG_TRY(context.options().cancellation.wait_while_paused());
  HAG_TRY(check_user(context, step));
  const auto start = Clock::now();
  std::optional<Step> marked;
  const auto run = [&] { return run_step(page, step, heals, marked); };
  const auto run_paced = [&] { return paced(context, step, run); };
  Result<void> done = unless_error_page(page, step, run_paced).map_error([&](Error error) {
    return context.masked(blame_connection(context, std::move(error)));
  });
  ++context.disturbances;
  context.emit(StepFinished{to_string(marked ? *marked : step), step.place, elapsed_since(start),
                            done ? std::nullopt : std::optional(done.error())});
  return done;
}

Result<void> Page::perform(const Step& step) {
  browser::HealRequests heals = HAG_TRY(heals_of(step));
  HAG_TRY(browser::perform(*this, step, heals));
  if (const Value* address = operand_of(step, OperandRole::address);
      address != nullptr && !context_->guard.may_load)
    name_host(*context_, address->text_or_empty());
  const PageOptions& given = options();
  for (const auto& [operand, heal] : heals) {
    if (!heal.is_healed || !heal.descriptor || !given.listener) continue;
    given.listener(Healed{Healed::By::fingerprint, given.secrets.mask(to_string(step.operands[operand])),
                          given.secrets.mask(to_string(heal.descriptor->locator)), step.place});
  }
  return {};
}

const PageOptions& Page::options() const {
  return context_->options();
}

}  // namespace hag
