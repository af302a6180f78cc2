// The evaluator's entry points, and what all of its parts use: errors, time, variables and the page.
#include "interpreter/eval/evaluator.hpp"

#include <fmt/format.h>

#include "grammar/format.hpp"
#include "interpreter/eval/ai_request.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

std::string caller_for(const grammar::Test& test, const Program& program) {
  return ", test " + grammar::on_one_line(program.main().script, *test.name);
}

}  // namespace

Evaluator::Evaluator(const Program& program, const Host& host, Globals globals)
    : program_(program), host_(host), globals_(std::move(globals)), frame_{&program.main()} {}

Outcome<void> Evaluator::run_top_level() {
  const Override top_level(is_top_level_, true);
  return as_caller("", [&]() -> Outcome<void> {
    for (const grammar::Statement& statement : program_.main().script.statements) HAG_TRY(execute(statement));
    return {};
  });
}

Outcome<void> Evaluator::run_test(const grammar::Test& test, const Value& row) {
  return as_caller(caller_for(test, program_), [&]() -> Outcome<void> {
    for (const grammar::Statement& statement : program_.main().script.statements) {
      const auto* hook = statement.as<grammar::Hook>();
      if (hook != nullptr && !hook->is_after) HAG_TRY(execute(hook->block));
    }
    const Scopes<Slot>::Block scope(locals_);
    if (test.rows) locals_.declare(test.row.text, {row});
    HAG_TRY(execute(test.block));
    return {};
  });
}

Outcome<void> Evaluator::clean_up_after(const grammar::Test& test, const grammar::Hook& hook) {
  return as_caller(caller_for(test, program_), [&] { return execute(hook.block).map([](Flow /*flow*/) {}); });
}

Outcome<Value> Evaluator::evaluate_for_row(const grammar::Test& test, const Value& row,
                                           const Expression& part) {
  const Scopes<Slot>::Block scope(locals_);
  if (test.rows) locals_.declare(test.row.text, {row});
  return evaluate(part);
}

Outcome<std::optional<Value>> Evaluator::run_entry(const Module& entry) {
  const Override frame(frame_, {&entry, locals_.size()});
  const Override top_level(is_top_level_, true);
  std::optional<Value> last;
  HAG_TRY(as_caller("", [&]() -> Outcome<void> {
    for (const grammar::Statement& statement : entry.script.statements) {
      last.reset();
      if (const auto* alone = statement.as<grammar::ExpressionStatement>()) {
        const Override limit(limit_, HAG_TRY(limit_from(statement.within)));
        last = HAG_TRY(evaluate(*alone->expression));
        HAG_TRY(at(statement.span, check_depth(*last)));
      } else {
        HAG_TRY(execute(statement));
      }
    }
    return {};
  }));
  return last;
}

// What has been learnt is kept even if the work fails.
Outcome<void> Evaluator::as_caller(const std::string& test, const std::function<Outcome<void>()>& work) {
  caller_ = quote(std::filesystem::path(program_.main().source().name()).filename().string()) + test;
  Outcome<void> done = work();
  const std::vector<Fault> failures = std::exchange(soft_failures_, {});
  if (!failures.empty() && (done || done.error().is_skip)) {
    done = tl::unexpected(failures.front());
    if (failures.size() > 1)
      done.error().error.hints.push_back(fmt::format("{} soft checks failed in all", failures.size()));
  }
  const Outcome<void> saved = save_locks();
  return done ? saved : done;
}

Outcome<Value> Evaluator::evaluate_in(const Module& module, const Expression& expression) {
  const Override frame(frame_, {&module, locals_.size()});
  return evaluate(expression);
}

tl::unexpected<Fault> Evaluator::fault(Span span, Error error, bool is_about_null) const {
  return tl::unexpected(Fault{std::move(error), frame_.module, span, is_about_null});
}

// The innermost statement that the user wrote counts, and not one of a lock or a standard module.
Fault Evaluator::with_scene(Fault problem) const {
  if (!host_.keeps_scenes || problem.scene || standard_call_ || frame_.replay != nullptr) return problem;
  Scene scene{frame_.module};
  for (size_t rank = frame_.floor; rank < locals_.size(); ++rank)
    scene.locals[locals_.entries()[rank].name] = locals_.entries()[rank].item.value;
  problem.scene = std::make_shared<const Scene>(std::move(scene));
  return problem;
}

Place Evaluator::place_of(Span span) const {
  if (frame_.replay != nullptr) return frame_.replay->place;
  if (standard_call_) return *standard_call_;
  const auto [line, column] = frame_.module->source().position(span.begin);
  return {frame_.module->source().name(), line, column};
}

// The source text, on one line.
std::string Evaluator::excerpt(Span span) const {
  std::string_view rest = frame_.module->source().slice(span);
  std::string line;
  for (size_t end = 0; (end = rest.find_first_of("\r\n")) != std::string_view::npos;) {
    line.append(rest.substr(0, end)).push_back(' ');
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n", end)));
  }
  return host_.redactor.secrets().mask(line.append(rest));
}

Error Evaluator::masked(Error error) const {
  error.message = host_.redactor.secrets().mask(error.message);
  for (std::string& hint : error.hints) hint = host_.redactor.secrets().mask(hint);
  return error;
}

void Evaluator::emit(const Event& event) const {
  host_.page_options.listener(event);
}

Outcome<void> Evaluator::in_group(GroupStarted::Kind kind, const std::string& name, Span span,
                                  const std::function<Outcome<void>()>& work) {
  const GroupStarted group{kind, name, place_of(span)};
  const auto start = now();
  emit(group);
  Outcome<void> done = work();
  emit(
      GroupFinished{group, std::chrono::round<Duration>(now() - start),
                    done || done.error().is_skip ? std::nullopt : std::optional(masked(done.error().error))});
  return done;
}

Duration Evaluator::time_until(Clock::time_point end) const {
  return std::max(Duration::zero(), std::chrono::ceil<Duration>(end - now()));
}

// The limit that is in force under `within`, which cannot outlast one around it.
Outcome<std::optional<Evaluator::Limit>> Evaluator::limit_from(const grammar::Child& within) {
  if (!within) return limit_;
  const Duration total = HAG_TRY(evaluate_as(*within, "`within`", {Value::Type::duration})).as_duration();
  if (total < Duration::zero())
    return fault(within->span, {ErrorKind::usage, "a time limit cannot be negative"});
  if (limit_ && limit_->end < now() + total) return Limit{limit_->end, limit_->total};
  return Limit{now() + total, total};
}

// Nothing if the default holds.
std::optional<Duration> Evaluator::time_allowed(Duration by_default) const {
  if (!limit_) return std::nullopt;
  const Duration left = time_until(limit_->end);
  return limit_->replaces_defaults ? left : std::min(left, by_default);
}

Outcome<void> Evaluator::check_time(Span span) const {
  if (!host_.page_options.cancellation.wait_while_paused()) return fault(span, interrupted().value());
  if (limit_ && now() > limit_->end) {
    return fault(span,
                 {.message = fmt::format("the time limit of {} is up", to_string(Value(limit_->total)))});
  }
  return {};
}

Slot* Evaluator::find_variable(std::string_view name) {
  if (Slot* local = locals_.find(name, frame_.floor)) return local;
  auto& globals = globals_[frame_.module->top_level()];
  const auto found = globals.find(name);
  return found != globals.end() ? &found->second : nullptr;
}

// The checker knows every name, so this is a top-level variable whose `let` has not run.
tl::unexpected<Fault> Evaluator::unset_variable(std::string_view name, Span span) const {
  const char* hint = frame_.module == &program_.main()
                         ? "this function was called before the `let` ran"
                         : "an import runs no statements; use a param, or a function that returns the value";
  return fault(span, {ErrorKind::usage, fmt::format("`{}` has no value yet", name), {hint}});
}

Outcome<Page*> Evaluator::page(Span span) {
  ++contacts_;
  if (!page_) {
    const auto start = Clock::now();
    page_ = HAG_TRY(at(span, host_.new_page()));
    for (const auto& module : program_.modules) {
      for (const auto prepare : module->preparations) prepare(*page_);
    }
    launch_time_ += Clock::now() - start;
  }
  return &*page_;
}

// Something has been done that must not be done twice.
void Evaluator::note_action() {
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) watch->has_acted = true;
}

}  // namespace hag::interpreter
