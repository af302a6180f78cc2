// Makes the lines of a model's steps readable.
#pragma once

#include "runtime/agent/snapshot.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::agent {

// For as long as it lives, the page's listener hears of `button "Save"`, and not of `@e12`.
class ElementsInWords {
 public:
  ElementsInWords(Page& page, const Step& step, const Snapshot& snapshot)
      : slot_(page.context().options().listener), listener_(slot_) {
    if (!listener_) return;
    slot_ = [this, &step, &snapshot](Event event) {
      if (auto* finished = std::get_if<StepFinished>(&event)) reword(finished->description, step, snapshot);
      listener_(event);
    };
  }
  ElementsInWords(const ElementsInWords&) = delete;
  ElementsInWords& operator=(const ElementsInWords&) = delete;
  ~ElementsInWords() { slot_ = std::move(listener_); }

 private:
  static void reword(std::string& description, const Step& step, const Snapshot& snapshot) {
    const bool is_target_first = operand_index(step.verb, OperandRole::target) == size_t{0};
    size_t at = 0;
    for (const Value& operand : step.operands) {
      if (!operand.is(Value::Type::locator)) continue;
      const std::string reference = to_string(operand);
      const Line* line = snapshot.find(operand.as_locator().node().name);
      // The text that is typed may look like a reference, so the search begins at the other end.
      at = is_target_first ? description.find(reference, at) : description.rfind(reference);
      if (at == std::string::npos || line == nullptr || line->label.empty()) return;
      description.replace(at, reference.size(), line->label);
      at += line->label.size();
    }
  }

  Listener& slot_;
  Listener listener_;
};

}  // namespace hag::agent
