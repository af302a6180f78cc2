// The evaluator's checks, which look again until they hold or their time is up.
#include <fmt/format.h>

#include <algorithm>

#include "grammar/walk.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

constexpr Duration pause_without_page{50};

// The parts of a condition that the log shows by their values: texts with `${…}`, and what locators look for.
// A rule has many values, and an object may hold a token that no one has called a secret.
std::vector<std::pair<const grammar::Expression*, Value>> wordings_in(const grammar::Expression& condition) {
  std::vector<std::pair<const grammar::Expression*, Value>> parts;
  const auto note = [&](const grammar::Expression& part) {
    const auto* selector = part.as<grammar::Selector>();
    const grammar::Expression* text = selector != nullptr ? selector->operand.get() : nullptr;
    if (part.as<grammar::Interpolation>()) text = &part;
    if (text != nullptr && !text->as<grammar::TextLiteral>() && !text->as<grammar::PatternLiteral>())
      parts.emplace_back(text, Value());
    return text == nullptr && !part.as<grammar::ListOperation>() && !part.as<grammar::Each>() &&
           !part.as<grammar::ObjectLiteral>() && !part.as<grammar::JavaScript>();
  };
  grammar::walk(condition,
                {.expression = note, .block = [](const grammar::Block& /*inner*/) { return false; }});
  return parts;
}

// The `message` that a check's options spell out, if any.
const grammar::Expression* message_in(const grammar::ObjectLiteral* options) {
  if (options == nullptr) return nullptr;
  const auto found =
      std::ranges::find_if(options->fields, [](const auto& field) { return field.name.text == "message"; });
  return found != options->fields.end() ? found->value.get() : nullptr;
}

// Puts the message before the error, which stands even if there is no message to be had.
void add_message(Error& error, const Result<Value>& message, const Redactor& redactor) {
  if (message && message->is(Value::Type::text)) {
    error.message = redactor.shown(*message) + ": " + error.message;
    return;
  }
  const Error problem = message ? wrong_type("`message`", "text", *message).value() : message.error();
  error.hints.push_back("its message could not be made: " + problem.message);
}

}  // namespace

Result<Value> Evaluator::options_of_check(const grammar::StepStatement& step) {
  if (!step.options) return Value();
  const auto* written = step.options->as<grammar::ObjectLiteral>();
  if (written == nullptr) return evaluate_as(*step.options, "`using`", {Value::Type::object});
  Value::Object options;
  for (const auto& field : written->fields) {
    if (field.value.get() != message_in(written))
      options.emplace_back(field.name.text, HAG_TRY(evaluate(*field.value)));
  }
  return options;
}

void Evaluator::tell_message(const grammar::StepStatement& step, const Value& options, Error& error) {
  if (const Value* given = options.find("message")) return add_message(error, *given, host_.redactor);
  const Expression* message = step.options ? message_in(step.options->as<grammar::ObjectLiteral>()) : nullptr;
  if (message == nullptr) return;
  // The check has used up its time.
  const Override unlimited(limit_, std::nullopt);
  add_message(error, look_once([&] { return evaluate(*message); }), host_.redactor);
}

Result<void> Evaluator::expect(const grammar::StepStatement& step, Span span) {
  const Expression& condition = *step.operands[0];
  const std::string subject = fmt::format("`{}`", step.step->verb);
  const Override outside_each(in_each_, false);
  const Value options = HAG_TRY(options_of_check(step));
  const auto start = now();
  Watch watch;
  auto wordings = wordings_in(condition);
  const Override noted(wordings_, &wordings);
  const auto look = [&] {
    Result<Value> held = look_at(condition, subject);
    // A check that looks once has a watch of its own.
    if (watch_ != &watch) watch.missed = watch_->missed;
    return held;
  };
  const auto decide = [&] {
    return options["once"].is_true() ? run_once(look) : keep_trying(watch, span, look);
  };
  Result<Value> outcome = decide();
  while (!outcome && frame_.sandbox != nullptr && frame_.sandbox->show_other_look()) outcome = decide();
  const bool is_final = watch_ == nullptr || outcome || !watch_->looks_again();
  if (!outcome && is_failure(outcome.error())) {
    Error& error = outcome.error();
    if (is_final && watch.missed && page_ && sandbox() == nullptr)
      browser::explain_miss(*page_, *watch.missed, error);
    tell_message(step, options, error);
  }
  if (!standard_call_ && is_final) {
    host_.emit(StepFinished{fmt::format("{} {}", step.step->verb, worded(condition.span)), place_of(span),
                            std::chrono::round<Duration>(now() - start),
                            outcome ? std::nullopt : std::optional(host_.masked(outcome.error()))});
  }
  if (!outcome && is_failure(outcome.error()) && options["soft"].is_true()) {
    keep_scene(soft_failures_.emplace_back(outcome.error()));
    return {};
  }
  HAG_TRY(outcome);
  if (done_steps_ != nullptr && !standard_call_) done_steps_->note_check();
  return frame_.sandbox != nullptr ? frame_.sandbox->on_check(condition) : Result<void>();
}

Result<Value> Evaluator::look_at(const Expression& condition, std::string_view subject) {
  Findings findings;
  if (HAG_TRY(holds(condition, subject, &findings))) return true;
  // A model that is to mend a body is told of its code.
  const auto source_of = [&](Span part) { return frame_.sandbox != nullptr ? excerpt(part) : worded(part); };
  Error error{.message = fmt::format("expected {}", source_of(condition.span))};
  for (const auto& [part, value] : findings) {
    const std::string written = source_of(part);
    const std::string found = value.is_secret() ? host_.redactor.shown(value) : describe(value);
    const bool is_whole = part.begin == condition.span.begin && part.end == condition.span.end;
    if (!is_whole && written != host_.redactor.secrets().mask(found) && written != quote(found))
      error.hints.push_back(fmt::format("{} was {}", written, found));
  }
  return fault(condition.span, std::move(error));
}

void Evaluator::note_wording(const Expression& part, const Value& value) {
  for (auto& [wanted, seen] : *wordings_) {
    if (wanted == &part) seen = value;
  }
}

std::string Evaluator::worded(Span span) const {
  Findings values;
  for (const auto& [part, value] : *wordings_) {
    if (!value.is_null()) values.emplace_back(part->span, value);
  }
  return excerpt(span, values);
}

Result<Value> Evaluator::keep_trying(Watch& watch, Span span, const Work& attempt) {
  const PageOptions& options = host_.page_options;
  watch.outer = watch_;
  watch.end = now() + time_allowed(options.timeout).value_or(options.timeout);
  if (watch_ != nullptr && !watch_->is_body) watch.end = std::min(watch.end, watch_->end);
  const Override watching(watch_, &watch);

  std::optional<Error> last;
  while (true) {
    const size_t contacts_before = contacts_;
    const size_t nulls_before = null_reads_;
    Result<Value> outcome = attempt();
    if (outcome) return outcome;
    Error& problem = outcome.error();
    // What the page does not have yet, such as an attribute, it may have later.
    if (problem.code == ErrorCode::null_value && null_reads_ > nulls_before)
      problem.kind = ErrorKind::failure;
    if (is_failure(problem) && !watch.is_body && watch.has_stepped) {
      problem.hints.emplace_back(
          "it was not tried again, since it takes a step; put the step before the check, or use `retry`");
    }
    if (!is_failure(problem) || !watch.looks_again() || contacts_ == contacts_before) return outcome;
    if (sandbox() != nullptr && sandbox()->is_still()) return outcome;

    // A look that the deadline cut short says less than the one before it.
    const bool is_over = now() >= watch.end;
    if (!is_over || !last) last = std::move(problem);
    if (is_over) return tl::unexpected(std::move(*last));
    const Deadline rest(time_until(watch.end), options.cancellation);
    const Result<void> waited =
        page_ ? browser::wait_for_change(*page_, rest) : rest.at_most(pause_without_page).sleep();
    if (!waited && waited.error().kind != ErrorKind::failure) return fault(span, waited.error());
    if (now() >= watch.end) return tl::unexpected(std::move(*last));
  }
}

Result<Value> Evaluator::try_until_it_acts(Span span, const Work& work,
                                           std::vector<std::string>* steps_done) {
  Watch watch{.is_body = true};
  Result<Value> value = keep_trying(watch, span, work);
  if (steps_done != nullptr) *steps_done = std::move(watch.steps_done);
  return value;
}

Result<Value> Evaluator::run_once(const Work& work) {
  Watch once{.outer = watch_, .is_body = true, .has_acted = true};
  const Override watching(watch_, &once);
  return work();
}

Result<Value> Evaluator::look_once(const Work& work) {
  Watch one_look{.end = now(), .is_body = true};
  const Override watching(watch_, &one_look);
  return work();
}

std::any* Evaluator::memo_of_check() {
  std::any* memo = nullptr;
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) {
    if (!watch->is_body) memo = &watch->memo;
  }
  return memo;
}

}  // namespace hag::interpreter
