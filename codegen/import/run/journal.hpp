// Writes down what is done to live pages, whether by a script, a model or a person at a shell.
#pragma once

#include <filesystem>
#include <hag/page.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::recorder {
class Track;
}

namespace hag::codegen {

// May be used from several threads, and may outlive its pages.
class Journal {
 public:
  // Keeps each step that succeeds on `page` from now on. Pages with one name add to the same steps. If
  // there are several names, each becomes a test.
  void follow(Page& page, const std::string& name = {});
  // Adds what is no step, such as a wait or a comment, to the pages that have no name.
  void add(const ir::Statement& statement);
  // Forgets the steps under that name, as for a test that starts again.
  void forget(const std::string& name = {});

  // The steps so far, with lasting locators, their fingerprints and `param base`. Secrets are variables, and
  // so is whatever was typed into a password field. Files are named as seen from `folder`.
  ir::Recording recording(const std::string& description, const std::filesystem::path& folder = ".") const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::pair<std::string, std::shared_ptr<recorder::Track>>> tracks_;
};

}  // namespace hag::codegen
