// Whoever lets a model work in code, and decides whether the body that it leaves can be kept.
// interpreter/author implements it, since the runtime reads no scripts.
#pragma once

#include <hag/error.hpp>
#include <hag/step.hpp>
#include <set>
#include <string>

namespace hag::agent {

// What a conversation knows of the page's secrets, and holds a model's code to.
class Escort {
 public:
  virtual ~Escort() = default;

  // Before a step that code takes. `target` is the reference of its element, or "".
  virtual Result<void> admit(const Step& step, const std::string& target) = 0;
  // The references of the fields that hold a secret.
  virtual const std::set<std::string>& secret_fields() const = 0;
  // Asks the model about the task's wording alone. It sees neither the page nor its own work, so it has
  // nothing to defend.
  virtual Result<bool> ask_apart(const std::string& question) = 0;
};

// Every text that it gives is for the model, with secrets concealed.
class Author {
 public:
  virtual ~Author() = default;

  virtual void begin(Escort& escort) = 0;
  // The language and the rules. It is the same for every task of one verb.
  virtual std::string manual() const = 0;
  // What is particular to this task: its variables and its old body.
  virtual std::string brief() const = 0;

  // The model is about to be shown the page as it is now.
  virtual void on_look() = 0;
  // Around a step that the model takes by pointing. The second comes only if the step succeeded.
  // It and the next give the line of code that does the same.
  virtual Result<void> before_step(const Step& step) = 0;
  virtual std::string after_step() = 0;
  virtual std::string after_call(const std::string& tool, const Value& arguments, const Value& result) = 0;

  // Runs statements on the page, and gives their value.
  virtual Result<std::string> run(const std::string& code, bool may_act) = 0;

  // `reply` has the fields of offer_fields(). A failure says why its body cannot be kept, so that the model
  // can mend it. A reply with no body is no failure.
  virtual Result<void> consider(const Value& reply, const Value& answer) = 0;
};

}  // namespace hag::agent
