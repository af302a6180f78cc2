// What a body has done, so that a model which takes over from it cannot do any of it again.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <vector>

#include "runtime/agent/request_watch.hpp"

namespace hag::agent {

// Until hand_over(), each step and call is noted. After it, one that would repeat a noted effect is refused.
class DoneSteps {
 public:
  explicit DoneSteps(Page& page) : page_(page), requests_(page) {}

  // `work` does the step.
  Result<void> perform(Page& page, const Step& step, const std::function<Result<void>()>& work);
  // Comes before the call.
  Result<void> call(const std::string& tool, const Value& arguments);
  // The body has checked its last step, which it does after one that saves.
  void note_check();
  void hand_over();

 private:
  struct Done {
    Step step;
    Value act;              // As runtime/injected/author/acts.ts has it.
    bool is_vague = false;  // The element was found by healing, so only its page is known.
    size_t first_request = 0;
    bool is_checked = false;
    bool has_effect = false;  // Known from hand_over() on.
  };

  Done about_to_do(const Step& step) const;
  Result<void> refuse_repeat(const Done& next) const;

  Page& page_;
  RequestWatch requests_;
  std::vector<Done> steps_;
  std::vector<std::pair<std::string, Value>> calls_;
  bool is_handed_over_ = false;
};

// The arguments of a call without those that are null, which a model gives for the ones that it leaves out.
Value without_nulls(Value arguments);

}  // namespace hag::agent
