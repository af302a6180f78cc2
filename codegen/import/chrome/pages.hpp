// Follows a Recorder flow through its tabs and frames.
#pragma once

#include "codegen/import/importer.hpp"
#include "codegen/import/selectors.hpp"

namespace hag::codegen::chrome {

class Pages {
 public:
  Pages(const Value::List& steps, Importer& importer);

  // Adds to `flow` what leads to the step's `target`, and gives the frame that the step is in.
  Result<Scope> enter(const Value& step, const std::string& origin, ir::Flow& flow);

  // The current tab closes. Gives whether it was one beside the main one.
  bool leave();

  // Adds the function that enter() may have called.
  void add_helper(ir::Flow& flow) const;

 private:
  Importer& importer_;
  std::set<std::string> tabs_;  // The targets that are surely not frames.
  std::string target_;          // Empty for the main one; "?" once a tab has closed.
  Scope scope_;
  std::string helper_;
};

}  // namespace hag::codegen::chrome
