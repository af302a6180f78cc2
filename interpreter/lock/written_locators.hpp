// What a lock knows of the locators that stand in a script, and what it learns of them as the script runs.
#pragma once

#include "interpreter/check/lock.hpp"
#include "interpreter/lock/healer.hpp"

namespace hag::interpreter {

class WrittenLocators {
 public:
  explicit WrittenLocators(Evaluator& evaluator) : evaluator_(evaluator) {}

  // The test or script that is running, as a lock names it.
  void set_caller(std::string caller) { caller_ = std::move(caller); }

  // Those of the step's locators that can heal. Where the lock has a better locator, it goes into the step.
  Result<std::vector<HealTarget>> targets_of(const StepRequest& request);

 private:
  struct Visit;

  // How often a locator has led to an element.
  struct Visits {
    int count = 0;
    bool is_learning = false;  // One of them was a first sight, and so are those that follow.
  };

  Lock& lock() const { return *evaluator_.module().lock; }
  const Secrets& secrets() const { return evaluator_.host().secrets(); }

  Result<std::optional<Visit>> visit_to(const grammar::Expression& locator, const Value& written);
  std::optional<Locked> entry_for(const Visit& visit, bool is_learning) const;
  Result<Value> locator_to_try(const Visit& visit, Value written);
  HealTarget target_for(Visit visit, size_t operand, const Value& written);
  Result<void> remember(const Visit& visit, const Sighting& sighting);
  std::string repair_for(const Visit& visit, const Locator& found) const;
  void learn(const Visit& visit, const Sighting& sighting);

  Evaluator& evaluator_;
  std::string caller_;
  std::map<std::pair<const LocatorAnchor*, std::string>, Visits> visits_;  // By anchor and values.
};

}  // namespace hag::interpreter
