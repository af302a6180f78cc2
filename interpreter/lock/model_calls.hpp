// Hands an AI step to the model, or says why that cannot be done.
#pragma once

#include "interpreter/eval/evaluator.hpp"

namespace hag::interpreter {

bool can_ask_model(const Host& host);

// Runs code that a model will stand in for if it fails. Under `within`, the code then gets half of the time.
Result<Value> run_before_model(Evaluator& evaluator, const Evaluator::Work& code);

// The model's part in one AI step.
class ModelCall {
 public:
  static constexpr const char* usual_remedy = "give it a body";

  ModelCall(Evaluator& evaluator, AiRequest& request) : evaluator_(evaluator), request_(request) {}

  // `reason` says why no code can do the step, and `remedy` what can be done about that with no model.
  Result<Value> hand_over(const std::string& reason, const std::string& remedy = usual_remedy);
  // After the step's code has failed.
  Result<Value> take_over(Error problem);

  // Whether the `expect` or `wait until` around the step has asked the model about it already.
  bool was_asked_in_this_check() const;
  // False if a check got its last answer again.
  bool was_called() const { return was_called_; }

 private:
  struct Asked;

  Asked* asked_before() const;
  Result<Value> ask();

  Evaluator& evaluator_;
  AiRequest& request_;
  bool was_called_ = false;
};

}  // namespace hag::interpreter
