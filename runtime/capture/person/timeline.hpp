// What a person has done so far, and the recording that it amounts to.
#pragma once

#include <filesystem>
#include <hag/step.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::recorder {

// The locator of a frame's element in its parent, once the parent has given it.
using FrameName = std::shared_ptr<std::optional<Locator>>;

struct Entry {
  std::string key;                  // By which its page can amend it or take it back.
  Step step;                        // Its locators are for the document that it happened in.
  std::vector<Value> fingerprints;  // By operand.
  std::vector<FrameName> frames;    // Around that document, the nearest first.
  std::string read;                 // For `expect`: as in runtime/injected/record/steps.ts.
  std::string secret;               // For `fill`: if the text is a secret, a name for it.

  std::string tab;
  int tab_number = 0;  // Among those that were open.

  std::vector<Step> dialogs;  // The answers to those that it brought up.
};

using Timeline = std::vector<Entry>;

// Files to upload that lie in or below `folder` get paths relative to it. No secret's value is in the result.
ir::Recording recording_of(const Timeline& timeline, const std::filesystem::path& folder);

}  // namespace hag::recorder
