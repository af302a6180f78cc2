// Finds a way to read from the page what a model answered.
#pragma once

#include <hag/error.hpp>

#include "runtime/agent/routine.hpp"

namespace hag::agent {

class Conversation;

// The texts of the task's variables, but for secrets.
std::vector<std::string> variable_texts(const Conversation& conversation);

// What an observer of runtime/injected/compile/ proposes, for the task's scope or else for the page and then
// each of its frames.
Result<std::vector<Reading>> proposals(Conversation& conversation, std::string_view observer,
                                       const Value& argument);

// Each of these is a failure, in words for the user, unless it has a reading that gives `answer` now.

// With no model: by finding the answer's values in the page, and generalising.
Result<Reading> induce_reading(Conversation& conversation, const Value& answer, const Value& type);

// By asking the model. For `ask`, the reading is a condition that holds.
Result<Reading> request_reading(Conversation& conversation, const Value& answer);

// One way and then, if `may_ask`, the other.
Result<Reading> compile_answer(Conversation& conversation, const Value& answer, bool may_ask);

// A failure that says how the reading's value differs from `answer`, if it does.
Result<void> check_reading(Conversation& conversation, const Reading& reading, const Value& answer);

}  // namespace hag::agent
