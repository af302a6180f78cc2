// The evaluator's steps and reads, which it hands to the page.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <hag/reading_loop.hpp>

#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/check/only_reads.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/parallel/worker.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/locators.hpp"
#include "stdlib/values/presence.hpp"
#include "stdlib/values/states.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

// A look that starts just before the time is up still gets long enough to give a real answer.
constexpr Duration shortest_look{250};

// Whether the locator already looks only at, or inside, one element of the page.
bool is_anchored(const Locator& locator) {
  const Locator::Node& node = locator.node();
  if (node.kind == Locator::Kind::element) return true;
  if (node.kind == Locator::Kind::inside) return is_anchored(node.parts[1]);
  if (is_filter(node.kind)) return is_anchored(node.parts[0]);
  return !node.parts.empty() && std::ranges::all_of(node.parts, is_anchored);
}

Locator anchored(const Locator& locator, const Locator& item) {
  const Locator::Node& node = locator.node();
  if (is_anchored(locator)) return locator;
  if (node.kind == Locator::Kind::either)
    return anchored(node.parts[0], item) | anchored(node.parts[1], item);
  if (node.kind == Locator::Kind::playwright) return playwright(anchored(node.parts[0], item));
  if (node.kind == Locator::Kind::inside) return node.parts[0].in(anchored(node.parts[1], item));
  return locator.in(item);
}

// The operand that an error from the page is most likely about.
grammar::Span blamed_part(const grammar::StepStatement& statement, const Step& step, grammar::Span whole) {
  std::optional<grammar::Span> locators;
  std::optional<grammar::Span> operands;
  for (size_t at = 0; at < step.operands.size(); ++at) {
    if (!statement.operands[at]) continue;
    const grammar::Span span = statement.operands[at]->span;
    operands = {operands.value_or(span).begin, span.end};
    if (step.operands[at].is(Value::Type::locator)) locators = {locators.value_or(span).begin, span.end};
  }
  return locators.value_or(operands.value_or(whole));
}

}  // namespace

Result<void> Evaluator::perform(const grammar::StepStatement& statement, Span span) {
  Step step{.verb = std::string(statement.step->verb), .place = place_of(span)};
  const size_t contacts_before = contacts_;
  for (const grammar::Child& operand : statement.operands) {
    step.operands.push_back(operand ? scoped(HAG_TRY(evaluate(*operand))) : Value());
    // To the page a null means "left out", and `type "x" into null` must not type wherever the focus is.
    if (operand && step.operands.back().is_null()) {
      return fault(
          operand->span,
          {ErrorKind::usage, fmt::format("`{}` cannot take null", step.verb), {}, ErrorCode::null_value});
    }
  }
  if (statement.options) {
    step.options.with =
        HAG_TRY(evaluate_as(*statement.options, "`using`", {Value::Type::object})).as_object();
  }
  const Trait traits = HAG_TRY(at(span, browser::validate(step)))->traits;
  const PageOptions& options = host_.page_options;
  if (worker_ != nullptr && operand_of(step, OperandRole::address) != nullptr) worker_->expect_load();

  if (overlap(traits, Trait::pauses)) {
    if (sandbox() != nullptr && sandbox()->is_still()) return {};
    const Duration wanted = std::max(Duration::zero(), step.operands[0].as_duration());
    const Duration allowed = limit_ ? std::min(wanted, time_until(limit_->end)) : wanted;
    const auto start = Clock::now();
    // A page goes on answering dialogs while it waits.
    if (page_ && allowed == wanted) return at(span, page_->perform(step));
    read_afresh();
    HAG_TRY(at(span, Deadline(allowed, options.cancellation).sleep()));
    if (allowed < wanted) HAG_TRY(check_time(span));
    host_.emit(StepFinished{to_string(step), step.place, elapsed_since(start)});
    return {};
  }

  if (const Value* files = operand_of(step, OperandRole::input_file))
    HAG_TRY(
        note_file(std::filesystem::path(step.place.file).parent_path(), *files, FileUses::Use::read, span));
  if (const Value* file = operand_of(step, OperandRole::output_file))
    HAG_TRY(note_file({}, *file, FileUses::Use::write, span));
  const Value* address = operand_of(step, OperandRole::address);
  if (address != nullptr && contacts_ == contacts_before && sandbox() == nullptr)
    name_host(address->text_or_empty());
  HAG_TRY(page(span));
  HAG_TRY(check_time(span));
  if (const auto awaited = statement.is_optional ? awaited_operand(statement) : std::nullopt) {
    const Locator& target = step.operands[*awaited].as_locator();
    if (!HAG_TRY(comes(step, target, statement.operands[*awaited]->span))) {
      // Nothing has told whether the other operands are passwords, so the note leaves them out.
      host_.emit(Note{fmt::format("skipped `{}`: the page settled without {}", step.verb,
                                  host_.redactor.shown(step.operands[*awaited]))});
      return {};
    }
  }
  step.options.within =
      time_allowed(overlap(traits, Trait::loads_page) ? options.load_timeout : options.timeout);
  note_action();
  if (!overlap(traits, Trait::passive)) note_step();
  const StepRequest request{statement, step, blamed_part(statement, step, span)};
  const auto work = [&] {
    return sandbox() != nullptr ? sandbox()->perform(request) : lock_policy_->perform(request);
  };
  // A standard module's steps, such as the turn of a page, may be taken again.
  Result<void> done =
      done_steps_ == nullptr || standard_call_ ? work() : done_steps_->perform(*page_in_use(), step, work);
  if (!done) return done.error().origin ? std::move(done) : at(request.blamed, std::move(done));
  if (overlap(traits, Trait::takes_picture))
    host_.emit(ScreenshotSaved{operand_of(step, OperandRole::output_file)->as_text()});
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) {
    if (watch->is_body) watch->steps_done.push_back(options.secrets.mask(to_string(step)));
  }
  return {};
}

// Whether the element of an optional step is there, or is still to come.
Result<bool> Evaluator::comes(const Step& step, const Locator& target, Span span) {
  const Query query{.kind = Query::Kind::visible, .target = target, .moment = Query::Moment::once_idle};
  if (HAG_TRY(read(query, span)).is_true()) return true;
  const bool takes_hidden = has_trait(step.verb, Trait::ticks) || has_trait(step.verb, Trait::unticks) ||
                            operand_index(step.verb, OperandRole::input_file).has_value();
  return takes_hidden ? is_present(target, span) : false;
}

Result<bool> Evaluator::is_present(const Locator& target, Span span) {
  return !HAG_TRY(read(stdlib::presence_of(target), span)).is_null();
}

void Evaluator::read_afresh() {
  if (page_) ReadingLoop::read_afresh(*page_);
}

Result<Value> Evaluator::read(Query query, Span span) {
  Page* current = HAG_TRY(page(span));
  query.within = time_allowed(host_.page_options.timeout);
  if (watch_ != nullptr && watch_->looks_again()) {
    if (query.if_missing == Query::IfMissing::wait) query.if_missing = Query::IfMissing::fail;
    query.within = time_until(limit_ ? std::min(limit_->end, watch_->end) : watch_->end);
  }
  if (watch_ != nullptr && !watch_->is_body && query.moment == Query::Moment::after_effects)
    query.moment = Query::Moment::in_check;
  if (query.within) query.within = std::max(*query.within, shortest_look);
  if (in_each_) query.if_missing = Query::IfMissing::give_null;
  Result<Value> answer = sandbox() != nullptr ? sandbox()->read(*current, query) : current->read(query);
  if (watch_ != nullptr) watch_->missed = browser::missed_by(query, answer);
  Value value = HAG_TRY(at(span, std::move(answer)));
  if (value.is_null()) ++null_reads_;
  if (query.kind == Query::Kind::text || query.kind == Query::Kind::value)
    figures_.note(value.text_or_empty());
  return host_.redactor.noticed_on_page(std::move(value));
}

Result<Value> Evaluator::read_locator(Query query, const Expression& locator, std::string_view subject) {
  query.target = scoped(HAG_TRY(evaluate_as(locator, subject, {Value::Type::locator}))).as_locator();
  return read(std::move(query), locator.span);
}

// In the fields of `each`, a locator looks inside the match.
Value Evaluator::scoped(Value value) const {
  if (!frame_.item || !value.is(Value::Type::locator)) return value;
  Value inside = anchored(value.as_locator(), *frame_.item);
  if (value.is_secret()) inside.mark_secret();
  return inside;
}

Result<Value> Evaluator::evaluate_form(const grammar::Read& read, const Expression& /*whole*/) {
  using enum Query::Kind;
  constexpr auto reads = std::to_array<std::pair<Query::Kind, std::string_view>>({{text, "`text of`"},
                                                                                  {value, "`value of`"},
                                                                                  {html, "`html of`"},
                                                                                  {count, "`count of`"},
                                                                                  {attribute, "`attr … of`"},
                                                                                  {all, "`all`"}});
  const auto [kind, subject] = reads.at(static_cast<size_t>(read.what));
  Query query{.kind = kind};
  if (read.attribute)
    query.argument = HAG_TRY(evaluate_as(*read.attribute, "`attr`", {Value::Type::text})).as_text();
  return read_locator(std::move(query), *read.locator, subject);
}

Result<Value> Evaluator::evaluate_form(const grammar::StateTest& test, const Expression& /*whole*/) {
  using enum grammar::StateTest::State;
  if (test.state == present) {
    const Value target = scoped(HAG_TRY(evaluate_as(*test.locator, "`is`", {Value::Type::locator})));
    return HAG_TRY(is_present(target.as_locator(), test.locator->span)) != test.negated;
  }
  const Query::Kind kind = stdlib::read_for(test.state);
  const Value found =
      HAG_TRY(read_locator({.kind = kind, .if_missing = Query::IfMissing::fail}, *test.locator, "`is`"));
  if (found.is_null() && kind != Query::Kind::visible) return found;
  const bool wants_opposite = (test.state == hidden || test.state == disabled) != test.negated;
  return found.is_true() != wants_opposite;
}

Result<Value> Evaluator::evaluate_form(const grammar::JavaScript& script, const Expression& whole) {
  const Value code = HAG_TRY(evaluate_as(*script.code, "`js`", {Value::Type::text}));
  const Value bindings = script.bindings
                             ? HAG_TRY(evaluate_as(*script.bindings, "`using`", {Value::Type::object}))
                             : Value(Value::Object());
  Query query{.kind = Query::Kind::script, .argument = code.as_text(), .bindings = bindings.as_object()};
  for (auto& binding : query.bindings) binding.second = scoped(std::move(binding.second));
  Result<Value> result = read(std::move(query), whole.span);
  if (!code.is_secret() && !holds_secret(bindings)) return result;
  if (result) return host_.redactor.computed(std::move(*result));
  // What the script throws is computed from the secret too.
  if (!is_failure(result.error())) return result;
  return fault(whole.span, {.message = "this script failed: ***",
                            .hints = {"the reason is hidden because the script was given a secret"}});
}

Result<Value> Evaluator::evaluate_form(const grammar::Each& each, const Expression& whole) {
  const auto find_items = [&] { return read_locator({.kind = Query::Kind::all}, *each.locator, "`each`"); };
  const auto read_row = [&](const Value& match) -> Result<Value> {
    const Override in_each(in_each_, true);
    const Override item(frame_.item, match.as_locator());
    const Locals::Block scope(locals_);
    locals_.declare_it(match);
    Value::Object row;
    for (const auto& field : each.fields.fields) {
      const size_t nulls_before = null_reads_;
      Result<Value> value = evaluate(*field.value);
      // So `number(text of css ".rating")` is null, not an error, where there is no rating.
      if (!value && value.error().code == ErrorCode::null_value && null_reads_ > nulls_before)
        value = Value();
      row.emplace_back(field.name.text, scoped(HAG_TRY(std::move(value))));
    }
    return row;
  };
  // An `each` around it sees to its changes, and a copy of a page has none.
  if (!in_each_ && (sandbox() == nullptr || !sandbox()->is_still())) {
    return at(whole.span, read_each(*HAG_TRY(page(whole.span)), find_items, read_row,
                                    only_reads(whole, module(), host_.library),
                                    time_allowed(host_.page_options.timeout)));
  }
  const Value matches = HAG_TRY(find_items());
  const ReadingLoop reading(page_.get(), matches.list_or_empty());
  Values rows;
  for (const Value& match : matches.list_or_empty()) rows.push_back(HAG_TRY(read_row(match)));
  return rows;
}

Result<Value> Evaluator::evaluate_form(const grammar::Awaited& awaited, const Expression& whole) {
  const Value url =
      awaited.url
          ? HAG_TRY(evaluate_as(*awaited.url, "`response`", {Value::Type::text, Value::Type::pattern}))
          : Value();
  Page* current = HAG_TRY(page(whole.span));
  std::optional<Error> inner;
  const auto action = [&]() -> Result<void> {
    const Result<Flow> flow = execute(awaited.block);
    if (flow) return {};
    inner = flow.error();
    return tl::unexpected(host_.masked(*inner));
  };
  const std::optional<Duration> within = time_allowed(host_.page_options.timeout);
  Result<Value> result = awaited.url ? current->response(as_text_or_pattern(url), action, within)
                                     : current->download(action, within);
  if (inner) return tl::unexpected(std::move(*inner));
  return host_.redactor.noticed_on_page(HAG_TRY(at(whole.span, std::move(result))));
}

}  // namespace hag::interpreter
