// A shell verb, described as data: what it takes, and the function that does it inside the daemon.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <span>

#include "cli/settings/command.hpp"

namespace hag::cli::shell {

class LiveSession;
struct Verb;

// One use of a verb. It runs in the folder and the environment of whoever typed it.
struct Invocation {
  LiveSession& session;
  const Verb& verb;
  const Arguments& arguments;

  const std::vector<std::string>& operands() const { return arguments.positional; }
};

// What a verb prints. Secrets are masked in both afterwards.
struct Answer {
  std::optional<std::string> text;
  Value::Object data;  // For --json.
  // It holds no secret, and masking would spoil a word of it that happens to be one.
  bool is_clean = false;
};

// What must be there before a verb runs.
enum class Needs {
  same_page,  // It acts on the page that was opened, and so must never be tried twice.
  page,       // It looks at that page. A blank one, or one in a new browser, would give a wrong answer.
  any_page,   // It sets something up, or finds its own way, so any page will do.
  browser,    // It brings its own page.
  session,    // It fails if none is running, and launches nothing.
  nothing,
};

struct Verb {
  std::string name;      // One word or two.
  std::string operands;  // As help shows them: "SELECTOR [TEXT]" or "FILE...". Their number is checked.
  std::string summary;
  std::function<Result<Answer>(const Invocation& call)> run;
  Needs needs = Needs::same_page;
  std::vector<Flag> flags;
  std::string step;  // The verb of its Step, if it is one step and no more.
};

// Each of these is defined in the file that bears its name, and listed in verb.cpp.
std::vector<Verb> step_verbs();
std::vector<Verb> look_verbs();
std::vector<Verb> wait_verbs();
std::vector<Verb> ai_verbs();
std::vector<Verb> export_verbs();
std::vector<Verb> trace_verbs();
std::vector<Verb> stream_verbs();
std::vector<Verb> map_verbs();  // In cli/map.

std::span<const Verb> verbs();

}  // namespace hag::cli::shell
