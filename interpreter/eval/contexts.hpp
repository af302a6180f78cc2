// The rules for a test's named browser contexts, in scripts and in C++.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <string>

namespace hag::interpreter {

inline constexpr size_t max_named_contexts = 20;

// `others` is how many named contexts the test has besides this one.
Result<void> check_context(const std::string& name, size_t others, bool is_in_session);

// Call it when steps move from one context to another, so that no two elements get the same reference.
void pass_between_contexts(int next_ref, Page& to);

// For a clean-up, which runs as the user that it was reached as. `earlier` are the page's sessions from then.
Result<void> return_to_sessions(Page& page, const std::map<std::string, Value>& earlier);

// `name` is masked.
void add_context_hint(Error& error, const std::string& name);

}  // namespace hag::interpreter
