// The one stream of what happens in a run. Progress, reports and recordings all listen to it.
#pragma once

#include <cstdint>
#include <functional>
#include <hag/error.hpp>
#include <hag/step.hpp>
#include <optional>
#include <string>
#include <variant>

namespace hag {

// A named stretch of steps begins. Groups nest.
struct GroupStarted {
  // A `block` is named by its opening words, such as `context "bob"`.
  enum class Kind { script, test, task, ai, block };

  Kind kind = Kind::task;
  std::string name;
  Place place;
};

struct GroupFinished {
  GroupStarted group;
  Duration elapsed{};
  std::optional<Error> error;
};

// A step or a check has ended.
struct StepFinished {
  std::string description;
  Place place;
  Duration elapsed{};
  std::optional<Error> error;
};

// Something worth a line in the log, such as a dialog that nobody expected.
struct Note {
  std::string text;
};

struct ModelCalled {
  std::string model;
  Duration elapsed{};
  std::int64_t input_tokens = 0;
  std::int64_t cached_tokens = 0;  // Part of the input tokens.
  std::int64_t output_tokens = 0;
  std::string prompt;  // Without the system message and the tools.
  std::string reply;
  std::string image;  // The PNG file that went with the prompt, if one did.
};

// A step's locator no longer led to its element, and the step was done on that element all the same.
struct Healed {
  enum class By { fingerprint, model };

  By by = By::fingerprint;
  std::string old_locator;
  std::string new_locator;
  Place place;
  // The element's fingerprint as it was kept and as it is now; null where it is not known.
  Value old_element;
  Value new_element;
};

// A script's `screenshot` step has written this file, in which secrets are not hidden.
struct ScreenshotSaved {
  std::string path;
};

// A page has been held to a baseline. The rest are PNG files' bytes, and empty if it matched.
struct ScreenshotCompared {
  std::string baseline;  // Its path.
  std::string expected;  // Empty too if there is no baseline, as is the difference.
  std::string actual;
  std::string difference;
};

// An AI step that has no body in the script is done.
struct AiStepDone {
  enum class By {
    lock,           // Its locked body ran, and no model was called.
    model_locking,  // A model did it, and left a body.
    model,          // A model did it, and will be needed again.
  };

  By by = By::lock;
  std::string step;
  Place place;
  std::string body;    // As source.
  std::string reason;  // Why it has no body.
};

// Secrets are masked in all of these. Later releases may add kinds.
using Event = std::variant<GroupStarted, GroupFinished, StepFinished, Note, ModelCalled, Healed,
                           ScreenshotSaved, AiStepDone, ScreenshotCompared>;

// Called on the thread that runs the step.
using Listener = std::function<void(const Event&)>;

}  // namespace hag
