#include "interpreter/lock/healer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/lock/lock.hpp"
#include "interpreter/lock/model_calls.hpp"
#include "interpreter/lock/page_guard.hpp"
#include "interpreter/lock/proposals.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/fingerprints.hpp"

namespace hag::interpreter {
namespace {

// Whether the step stopped for want of an element, and so did nothing.
bool lacks_element(const Result<void>& done) {
  return !done && done.error().code == ErrorCode::no_element;
}

class Healer {
 public:
  Healer(Evaluator& evaluator, const StepRequest& request, const std::vector<HealTarget>& targets)
      : evaluator_(evaluator),
        host_(evaluator.host()),
        page_(*evaluator.page_in_use()),
        step_(request.step),
        blamed_(request.blamed),
        targets_(targets) {
    for (const HealTarget& target : targets) requests_[target.operand] = target.request;
  }

  Result<void> run() {
    HAG_TRY(evaluator_.at(blamed_, perform()));
    for (const HealTarget& target : targets_) {
      const Sighting sighting = sighting_of(target);
      if (sighting.is_healed) report(target, sighting);
      HAG_TRY(target.remember(sighting));
      if (const Lock* lock = lock_of(target))
        withdraw_proposal(host_.page_options.results_folder, *lock, target.stored);
    }
    return {};
  }

 private:
  bool may_ask_about(const HealTarget& target) const {
    return host_.locks.heals_by_model && target.may_ask_model && !chosen_.contains(target.operand);
  }

  Result<void> perform() {
    const bool could_ask =
        std::ranges::any_of(targets_, [&](const HealTarget& target) { return may_ask_about(target); });
    const bool may_ask = could_ask && can_ask_model(host_);
    if (may_ask && step_.options.within) *step_.options.within /= 2;

    Result<void> done = browser::perform(page_, step_, requests_);
    if (could_ask && host_.locks.frozen && lacks_element(done))
      done.error().hints.emplace_back("a model might find it, and --frozen calls none; run with --update");
    while (may_ask && lacks_element(done)) {
      const auto lost = std::ranges::find_if(targets_, [&](const HealTarget& target) {
        return may_ask_about(target) && requests_.at(target.operand).is_lost;
      });
      if (lost == targets_.end()) break;
      const Result<browser::ElementDescriptor> found = ask_for_element(*lost);
      if (!found && found.error().kind != ErrorKind::failure) return tl::unexpected(found.error());
      if (!found) {
        done.error().hints.push_back("the model did not find it either: " + found.error().message);
        break;
      }
      done = perform_on(*lost, *found);
    }
    for (const HealTarget& target : targets_) {
      if (lacks_element(done) && requests_.at(target.operand).is_lost)
        propose_successor(target, done.error());
    }
    return done;
  }

  // The lock's file that holds the target's element, if one does.
  const Lock* lock_of(const HealTarget& target) const {
    const Lock* lock = target.lock;
    return lock == nullptr || lock->path().empty() || target.stored.is_null() ? nullptr : lock;
  }

  Deadline usual_deadline() const { return {host_.page_options.timeout, host_.page_options.cancellation}; }

  // As runtime/injected/heal/successors.ts gives them. A page that cannot say has none.
  Value::List successors_of(const HealTarget& target) const {
    const browser::HealRequest& request = target.request;
    if (request.fingerprint["framed"].is_true() || chosen_.contains(target.operand)) return {};
    const Value question =
        Value::Object{{"fingerprint", request.fingerprint},
                      {"variables", Value::List(request.variables.begin(), request.variables.end())},
                      {"sentence", request.sentence},
                      {"locator", to_wire(step_.operands[target.operand].as_locator())}};
    const Result<Value> found = browser::observe(page_, std::nullopt, "successors", question,
                                                 usual_deadline().at_most(Duration(2000)));
    return found ? found->list_or_empty() : Value::List();
  }

  void propose_successor(const HealTarget& target, Error& error) const {
    const Lock* lock = lock_of(target);
    if (lock == nullptr) return;
    const Value::List successors = successors_of(target);
    if (successors.empty()) {
      withdraw_proposal(host_.page_options.results_folder, *lock, target.stored);
      return;
    }
    const Secrets& secrets = host_.secrets();
    const std::string successor = secrets.mask(to_string(locator_from_wire(successors.front()["locator"])));
    const Result<void> kept = propose(
        host_.page_options.results_folder, *lock,
        {target.stored, ir::blank_fingerprint(successors.front()["fingerprint"], target.variables, secrets),
         fmt::format("{} → {}", secrets.mask(to_string(target.written)), successor)});
    const std::string script = std::filesystem::path(lock->path()).replace_extension().string();
    error.hints.push_back(
        kept ? fmt::format("its likely successor is {}; if that does the same, run: hag lock accept {}",
                           successor, script)
             : fmt::format("its likely successor is {}, which could not be noted: {}", successor,
                           kept.error().message));
  }

  std::string short_list_for(const HealTarget& target) const {
    std::string list;
    for (const Value& one : successors_of(target))
      list += fmt::format("\n- {}: {}", one["ref"].text_or_empty(), one["description"].text_or_empty());
    if (list.empty()) return "";
    return "\nThese come closest, in the page's own words:" + host_.secrets().mask(list) +
           "\n- none of these, and then it is not found, unless you see that control elsewhere on the page";
  }

  // The model only points. The step itself stays as the script wrote it.
  Result<browser::ElementDescriptor> ask_for_element(const HealTarget& target) const {
    const Secrets& secrets = host_.secrets();
    const Value& fingerprint = target.request.fingerprint;
    agent::Task task{
        .verb = agent::Task::Verb::extract, .type = Value::Object{{"type", "string"}}, .place = step_.place};
    task.instruction = fmt::format(
        "The page has changed, and a script's `{}` step no longer finds {}.{} Answer with the ref of the "
        "element that is that same control now. A look-alike, another row's control or one that does "
        "something else is not the same, and neither is a toggle in its other state: then it is not found.",
        step_.verb, secrets.mask(to_string(target.written)),
        fingerprint.is_null() ? "" : " That element was: " + codegen::lock_json(fingerprint) + ".");
    if (!target.request.sentence.empty())
      task.instruction += " The step was recorded as: " + secrets.mask(quote(target.request.sentence));
    task.instruction += short_list_for(target);
    task.within = evaluator_.time_allowed(task.within).value_or(task.within);
    const agent::Outcome outcome = HAG_TRY(host_.agent.run(page_, task));
    static const RE2 spelling(R"(\W*(?:ref\W*)?e?(\d+)\W*)");
    std::string number;
    if (!RE2::FullMatch(outcome.answer.text_or_empty(), spelling, &number)) return failure("it gave no ref");
    return browser::describe_element(page_, referenced("e" + number), target.request.variables,
                                     usual_deadline());
  }

  // A model's choice of field does not get a secret that the model itself could not have typed there.
  Result<void> perform_on(const HealTarget& target, const browser::ElementDescriptor& choice) {
    chosen_.emplace(target.operand, choice);
    step_.operands[target.operand] = choice.locator;
    step_.options.within = evaluator_.time_allowed(host_.page_options.timeout);
    requests_[target.operand] = {choice.fingerprint, target.request.variables};

    PageGuard guard(evaluator_);
    guard.aim_at_top(requests_.begin()->second.fingerprint["framed"].is_null());
    HAG_TRY(guard.watch_loads_and_typing());
    return browser::perform(page_, step_, requests_);
  }

  Sighting sighting_of(const HealTarget& target) const {
    if (const auto choice = chosen_.find(target.operand); choice != chosen_.end())
      return {choice->second.locator, choice->second, true, true};
    const browser::HealRequest& request = requests_.at(target.operand);
    return {request.descriptor ? request.descriptor->locator : step_.operands[target.operand].as_locator(),
            request.descriptor, request.is_healed || target.is_replaced_by_model};
  }

  void report(const HealTarget& target, const Sighting& sighting) const {
    const bool is_by_model = sighting.is_chosen_by_model || target.is_replaced_by_model;
    host_.emit(Healed{is_by_model ? Healed::By::model : Healed::By::fingerprint,
                      host_.secrets().mask(to_string(target.written)),
                      host_.secrets().mask(to_string(sighting.locator)), step_.place,
                      host_.redactor.masked(target.old_element),
                      host_.redactor.masked(sighting.element ? sighting.element->fingerprint : Value())});
  }

  Evaluator& evaluator_;
  const Host& host_;
  Page& page_;
  Step& step_;
  grammar::Span blamed_;
  const std::vector<HealTarget>& targets_;
  browser::HealRequests requests_;
  std::map<size_t, browser::ElementDescriptor> chosen_;  // By the model, for these operands.
};

}  // namespace

Result<void> perform_healing(Evaluator& evaluator, const StepRequest& request,
                             const std::vector<HealTarget>& targets) {
  return Healer(evaluator, request, targets).run();
}

}  // namespace hag::interpreter
