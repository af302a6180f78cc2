#include "interpreter/author/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/emit/hag/writer.hpp"
#include "interpreter/author/manual.hpp"
#include "interpreter/author/review.hpp"
#include "interpreter/author/secret_reads.hpp"
#include "interpreter/author/source.hpp"
#include "interpreter/lock/replay.hpp"
#include "interpreter/lock/words.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

constexpr int deepest_frame = 10;
constexpr size_t longest_reason = 200;

}  // namespace

// One call of the `run` tool.
class Workbench::LiveRun final : public LockSandbox {
 public:
  LiveRun(Workbench& bench, Options options)
      : LockSandbox(bench.evaluator_, bench.step_, std::move(options)), bench_(bench) {}

  // What its top level declares is kept for the next.
  Result<Value> run(const std::string& source) {
    const auto run_code = [&](const LockedCode& code) {
      Result<Value> value = evaluator().run_once([&] { return run_statements(*code.block); });
      for (const grammar::Statement& statement : code.block->statements) {
        if (const auto* let = statement.as<grammar::Let>()) keep(let->name.text);
      }
      for (const std::string& name : code.names) keep(name);
      return value;
    };
    return evaluator().with_usual_limits([&] { return enter([&] { return with_code(source, run_code); }); });
  }

  Result<Value> read(Page& page, const Query& query) override {
    if (query.target) HAG_TRY(check_locator(*query.target));
    Value value = HAG_TRY(read_warily(page, query, bench_.escort_->secret_fields()));
    bench_.tape_.note_reading(reading_key(query), value);
    return value;
  }

 private:
  Result<Value> run_statements(const grammar::Block& block) {
    Value last;
    for (const grammar::Statement& statement : block.statements) {
      const auto* alone = statement.as<grammar::ExpressionStatement>();
      last = alone != nullptr ? HAG_TRY(evaluator().evaluate(*alone->expression)) : Value();
      if (alone == nullptr && HAG_TRY(evaluator().execute(statement)) == Evaluator::Flow::leave)
        return evaluator().take_returned();
    }
    return last;
  }

  void keep(const std::string& name) {
    const Value* value = evaluator().variable(name);
    if (value == nullptr) return;
    std::erase_if(bench_.variables_, [&](const auto& variable) { return variable.first == name; });
    bench_.variables_.emplace_back(name, *value);
  }

  Result<void> check_locator(const Locator& locator) {
    // The locators of std/paging are not the model's.
    if (!has_secrets(page().options().secrets) || !matches_in_part(locator) ||
        evaluator().module().source().name().starts_with("std/"))
      return {};
    const agent::PageCopy copy = HAG_TRY(agent::copy_page(page(), {}, bench_.step_deadline()));
    if (!copy.shows_secret) return {};
    return failure(
        "this page shows a secret, so `run` matches only whole texts here; the body may still have a "
        "pattern");
  }

  Result<void> act(const StepRequest& request) override {
    for (const Value& operand : request.step.operands) {
      if (operand.is(Value::Type::locator))
        HAG_TRY(evaluator().at(request.blamed, check_locator(operand.as_locator())));
    }
    HAG_TRY(evaluator().at(request.blamed, bench_.check_no_repeat(request.step)));
    std::string target;
    Effect effect = HAG_TRY(evaluator().at(request.blamed, bench_.prepare(request.step, false, target)));
    HAG_TRY(evaluator().at(request.blamed, bench_.escort_->admit(request.step, target)));
    guard().aim_at_top(effect.page != nullptr && effect.page->marks_target(0));
    HAG_TRY(LockSandbox::act(request));
    bench_.tape_.add(std::move(effect));
    return {};
  }

  Workbench& bench_;
};

Workbench::Workbench(Evaluator& evaluator, grammar::Span step, const agent::Task& task, Tape tape,
                     OldBody old)
    : evaluator_(evaluator),
      step_(step),
      task_(task),
      tape_(std::move(tape)),
      old_(std::move(old)),
      variables_(task.variables) {}

Workbench::~Workbench() = default;

void Workbench::begin(agent::Escort& escort) {
  escort_ = &escort;
  if (task_.acts()) requests_.emplace(page());
  const std::optional<net::Url> url = net::parse_url(page().url().value_or(""));
  if (url && url->scheme.starts_with("http")) origin_ = url->origin();
}

std::string Workbench::manual() const {
  return manual_for(task_.verb, evaluator_.host().library);
}

std::string Workbench::brief() const {
  const Secrets& secrets = evaluator_.host().secrets();
  std::string text;
  for (const auto& [name, value] : task_.variables)
    text += fmt::format("\nVariable: {} = {}", name, to_string(conceal_value(secrets, value)));
  if (task_.scope)
    text += "\nIn the body, locators look inside the part of the page that is shown, which is `it`.";
  if (task_.verb == agent::Task::Verb::ai)
    text += task_.answer_is_optional && task_.uses_answer ? "\nThe answer is used if the task asks for one."
            : task_.uses_answer                           ? "\nThe answer is used."
                                                          : "\nThe answer is not used.";
  if (!task_.tools.empty()) text += "\nIn code, the task's own tools are functions:";
  for (const Tool& tool : task_.tools) {
    const bool is_action = evaluator_.module().functions.contains(tool.name) ||
                           evaluator_.program().main().functions.contains(tool.name);
    text += fmt::format(" {}({})", tool.name, is_action ? "arguments in order" : "{…}");
  }
  if (old_.entry.body.empty()) return text + "\n";
  text += old_.entry.is_unconfirmed ? "\nThis old body has not been run. It was inferred from clicks, and "
                                      "may lack a condition or hold that day's data:\n"
                                    : "\nThis is the old body. Yours replaces it whole, so it begins with "
                                      "what the script did, and keeps the other branches:\n";
  text += codegen::source_of(old_.entry.body);
  for (const codegen::Claim& claim : old_.entry.claims) {
    if (claim.kind != "may-fail")
      text += fmt::format("It declared as {}: {}\n", claim.kind, quote(claim.text));
  }
  return conceal(secrets, text);
}

Deadline Workbench::step_deadline() const {
  return {page().options().timeout, page().options().cancellation};
}

Result<void> Workbench::check_no_repeat(const Step& step) const {
  if (!has_trait(step.verb, Trait::reloads) || !requests_ || !requests_->is_on_posted_page()) return {};
  return failure("this page answers a form, which a reload would send again; `open` an address instead");
}

// Turns a click at a point into a click on the element that is there.
Result<void> Workbench::name_point(Step& click) const {
  Value hit = HAG_TRY(browser::observe(page(), std::nullopt, "targetAt", click.operands, step_deadline()));
  for (int depth = 0; hit["isFrame"].is_true() && depth < deepest_frame; ++depth) {
    const Locator frame = referenced(hit["ref"].text_or_empty());
    hit = HAG_TRY(browser::observe_frame(page(), frame, "targetAt", hit["point"], step_deadline()));
  }
  if (hit.is_null()) return {};
  click = {"click", {referenced(hit["ref"].text_or_empty())}};
  if (!hit["point"].is_null()) click.options.with = {{"position", hit["point"]}};
  return {};
}

Result<Effect> Workbench::prepare(const Step& step, bool is_pointed, std::string& target) {
  Effect effect{.step = step};
  if (has_trait(step.verb, Trait::by_coordinates) && is_pointed) HAG_TRY(name_point(effect.step));
  std::vector<std::string> texts =
      texts_that_vary(with_secrets(task_.variables, evaluator_.host().secrets()));
  std::erase_if(texts, is_commonplace);
  for (Value& operand : effect.step.operands) {
    effect.fingerprints.emplace_back();
    if (!operand.is(Value::Type::locator)) continue;
    const agent::Target marked = HAG_TRY(agent::mark_target(page(), operand.as_locator(), step_deadline()));
    if (target.empty()) target = marked.reference;
    if (marked.is_in_item && !is_pointed) continue;
    browser::ElementDescriptor descriptor =
        HAG_TRY(browser::describe_element(page(), referenced(marked.reference), texts, step_deadline()));
    if (is_pointed) operand = descriptor.locator;
    if (!marked.is_in_item) effect.fingerprints.back() = std::move(descriptor.fingerprint);
  }
  effect.page = tape_.copy(page(), escort_->secret_fields());
  effect.writes_before = requests_ ? requests_->tally().writes : 0;
  return effect;
}

void Workbench::on_look() {
  if (!tape_.effects().empty()) tape_.note_look(tape_.copy(page(), escort_->secret_fields()));
}

// A step that cannot be described is still taken, and goes on the tape as it is.
Result<void> Workbench::before_step(const Step& step) {
  HAG_TRY(check_no_repeat(step));
  std::string target;
  pointed_ = prepare(step, true, target).value_or(Effect{.step = step});
  return {};
}

std::string Workbench::after_step() {
  const std::string line = line_for(pointed_->step);
  // A password that the model has just typed is its own text, which it needs for the body.
  const bool enters_text = operand_index(pointed_->step.verb, OperandRole::text).has_value();
  if (!has_trait(pointed_->step.verb, Trait::pauses)) tape_.add(std::move(*pointed_));
  const Secrets& secrets = evaluator_.host().secrets();
  return enters_text ? conceal(secrets, line) : conceal_page_text(secrets, line);
}

std::string Workbench::line_for(const Step& step) const {
  const Value* address = operand_of(step, OperandRole::address);
  if (address != nullptr && !origin_.empty() && address->text_or_empty().starts_with(origin_ + "/"))
    return fmt::format("{} resolve_url(page.url, {})", step.verb,
                       quote(address->as_text().substr(origin_.size())));
  std::vector<ir::Known> known;
  for (const auto& [name, value] : with_secrets(task_.variables, evaluator_.host().secrets())) {
    const Value* entered = operand_of(step, OperandRole::text);
    const bool is_entered = entered != nullptr && spelling_of(*entered) == spelling_of(value);
    if (is_entered || !is_commonplace(spelling_of(value))) known.push_back({name, value, value.is_secret()});
  }
  ir::Act act = ir::act_of(step, known);
  act.within.reset();
  return std::string(trimmed(codegen::hag_statements({{std::move(act)}})));
}

std::string Workbench::after_call(const std::string& tool, const Value& arguments, const Value& result) {
  tape_.add({.step = {tool, {arguments}}, .result = result});
  return "";
}

LockSandbox::Options Workbench::sandbox_options() const {
  return {.variables = task_.variables,
          .scope = task_.scope,
          .may_act = task_.acts(),
          .may_call_tools = task_.verb == agent::Task::Verb::ai,
          .tools = &task_.tools};
}

Error Workbench::concealed(Error error) const {
  const Secrets& secrets = evaluator_.host().secrets();
  error.message = conceal(secrets, error.message);
  for (std::string& hint : error.hints) hint = conceal(secrets, hint);
  error.origin = nullptr;
  return error;
}

Result<std::string> Workbench::run(const std::string& code, bool may_act) {
  const Host& host = evaluator_.host();
  const std::string source = HAG_TRY(as_source(code, host.secrets()));
  LockSandbox::Options options = sandbox_options();
  options.variables = variables_;
  options.may_act = options.may_call_tools = may_act;
  options.tape = &tape_;
  LiveRun live(*this, std::move(options));
  Result<Value> value = live.run(source);
  if (value) value = check_depth(*value).map([&] { return *value; });
  if (!value) {
    Error error = concealed(std::move(value.error()));
    const size_t done = live.actions().size();
    if (done > 0)
      error.hints.push_back(fmt::format("{} done before that, the last being: {}",
                                        counted(done, "step was", "steps were"), live.actions().back()));
    return tl::unexpected(std::move(error));
  }
  if (value->is_null()) return "ok";
  return conceal(host.secrets(), to_string(host.redactor.masked(conceal_value(host.secrets(), *value))));
}

// Only a reader can tell "the first" from "the cheapest", which may happen to be first today.
Result<void> Workbench::confirm_position(const LockEntry& entry) {
  for (const codegen::Claim& claim : entry.claims) {
    if (claim.kind != "position") continue;
    if (!asks_for_position_.contains(claim.text)) {
      const bool is_so =
          HAG_TRY(escort_->ask_apart(fmt::format("The task has the words {}. Suppose that the page showed "
                                                 "the same items in the opposite order. Would "
                                                 "those words then mean other items?",
                                                 quote(claim.text))));
      asks_for_position_.emplace(claim.text, is_so);
    }
    if (!asks_for_position_.at(claim.text))
      return failure(
          fmt::format("{} asks for no place in a list: pick the item by its values", quote(claim.text)));
  }
  return {};
}

// The task was done although these requests failed, so a replay need not stop for them.
void Workbench::note_harmless_faults(LockEntry& entry) const {
  std::set<std::string> routes = routes_that_may_fail(old_.entry);
  for (const auto& fault : requests_ ? requests_->faults() : std::vector<agent::RequestWatch::Fault>()) {
    if (!fault.is_mended) routes.insert(fault.route);
  }
  std::erase_if(entry.claims, [](const codegen::Claim& claim) { return claim.kind == "may-fail"; });
  for (const std::string& route : routes) entry.claims.push_back({"may-fail", route});
}

Result<LockEntry> Workbench::reviewed(const Value& reply, const Value& answer) {
  if (requests_) tape_.count_writes(requests_->tally().writes);
  const std::set<std::string>& secret_fields = escort_->secret_fields();
  const auto last_page = tape_.copy(page(), secret_fields);
  tape_.note_look(last_page);
  LockEntry entry = HAG_TRY(review_body(
      {evaluator_, task_, sandbox_options(), tape_, last_page.get(), secret_fields, origin_}, reply, answer));
  HAG_TRY(confirm_position(entry));
  note_harmless_faults(entry);
  entry.comments = old_.entry.comments;
  if (old_.entry.body.empty()) return entry;

  const LockedCode& old = *HAG_TRY(
      evaluator_.module().lock->code(codegen::source_of(old_.entry.body), evaluator_.host().library));
  if (const std::string line = old_.open_branch ? line_dropped(old, *old_.open_branch, entry.body) : "";
      !line.empty())
    return failure(fmt::format(
        "it drops `{}`: replace only the `fail` that was reached, and keep the other branches", line));
  std::ranges::move(carry_over(old_.entry.body, old, entry.body), std::back_inserter(entry.comments));
  return entry;
}

Result<void> Workbench::consider(const Value& reply, const Value& answer) {
  const Secrets& secrets = evaluator_.host().secrets();
  if (trimmed(reply["body"].text_or_empty()).empty()) {
    const std::string said = secrets.mask(trimmed(reply["needs_model"].text_or_empty()));
    if (!said.empty())
      entry_ = {.needs_model = "the model says: " +
                               said.substr(0, said.size() - after_code_points(said, longest_reason).size())};
    return {};
  }
  Result<LockEntry> entry = reviewed(reply, answer);
  if (entry) {
    entry_ = std::move(*entry);
    objection_.clear();
    return {};
  }
  // The reason may quote the page or the answer, which a lock does not hold.
  entry_ = {.needs_model = "the model's body broke a rule or failed its test"};
  objection_ = entry.error().message;
  return tl::unexpected(concealed(std::move(entry.error())));
}

}  // namespace hag::interpreter
