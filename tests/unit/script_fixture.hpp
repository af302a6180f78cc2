// Runs a script on the fake browser, with a model whose replies are given, and tells what happened.
#pragma once

#include <deque>
#include <hag/model.hpp>

#include "interpreter/eval/host.hpp"
#include "tests/unit/fake_browser.hpp"

namespace hag::test {

using Transcript = std::vector<std::string>;

struct ScriptFixture {
  ScriptFixture();
  ScriptFixture(const ScriptFixture&) = delete;
  ScriptFixture& operator=(const ScriptFixture&) = delete;
  ~ScriptFixture();

  // In order: what the script printed, what was done to the page, "model" for each call of it, and each heal.
  // Last comes an error as "LINE: MESSAGE", with "= HINT" for each hint.
  Transcript run(std::string_view script);

  // The lock's entries, without its first lines.
  void set_lock(std::string_view entries) const;
  std::string lock() const;

  FakeBrowser browser;
  FakeSite& site = browser.site();
  interpreter::LockSettings settings;
  std::vector<std::string> allowed_hosts;
  // Each is JSON, or for `ai`, the name of a tool, a space and JSON. With none, no model is set.
  std::deque<std::string> replies;
  std::string last_prompt;

 private:
  std::filesystem::path folder_;
};

}  // namespace hag::test
