// Watches a model at work, and writes down how to do the same without it.
// This is all that a conversation sees of compile/, which implements it.
#pragma once

#include <hag/error.hpp>
#include <set>

#include "runtime/agent/routine.hpp"

namespace hag::agent {

class Conversation;

// Nothing that goes wrong here fails the task: it becomes an obstacle of the routine.
class Scribe {
 public:
  explicit Scribe(Conversation& conversation) : conversation_(conversation) {}

  // What a step would add to the routine.
  struct Draft {
    std::vector<Move> moves;
    std::string obstacle;
    bool follows_data = false;  // It clicks a link that a variable or the page's data names.
  };

  // Before the step, while its elements are still there. It has stand-ins.
  Draft draft(const Step& step);
  // Once it has succeeded.
  void keep(Draft draft);

  // The same two for the call of a tool.
  Draft draft(const Value& arguments);
  void keep(Draft draft, ToolMove move);

  // Fails only if interrupted.
  Result<Routine> finish(const Value& answer);

 private:
  void glance();
  Result<PageMove> describe_element(Step step);
  Result<Step> aimed_at_element(const Step& click);
  void trace(const std::string& entered, Draft& draft);
  bool is_accounted_for(const std::string& text) const;

  Result<std::vector<Reading>> end_check();
  std::vector<Reading> states_left();
  bool holds(const Reading& condition);

  Conversation& conversation_;
  Routine routine_;

  bool has_begun_ = false;
  std::string first_url_;
  Value::List first_texts_;
  std::set<std::string> data_texts_;  // Those of the rows and cards of every page so far.
  std::string seen_;                  // What the model has read on pages, a line each.
  std::string entered_;               // What it has typed and chosen, likewise.
  std::string told_;                  // What tools have told it, likewise.
  bool follows_data_ = false;
};

}  // namespace hag::agent
