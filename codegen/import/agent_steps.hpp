// What the readers of other agents' runs share: a flow that gets steps with their sentences.
#pragma once

#include "codegen/import/importer.hpp"
#include "codegen/import/selectors.hpp"

namespace hag::codegen {

class AgentSteps {
 public:
  explicit AgentSteps(const ReadOptions& options) : options_(options) {}

  // Of the steps that follow.
  void set_origin(std::string origin) { origin_ = std::move(origin); }
  void note(const std::string& text) { importer_.note(origin_, text); }
  Importer& importer() { return importer_; }

  // Opens the page that the run began on, unless a page is open. With no address, it needs --url or a param.
  void start_at(const std::string& url);
  void open(const std::string& url, bool in_new_tab = false);
  void add(ir::Act act, const std::string& sentence = "");
  void add_script(ir::Term script);
  void leave_to_model(ir::AiVerb verb, const ir::Term& instruction);
  // A failure becomes a line that fails. Any other error is given back, with its place.
  Result<void> take(const Result<void>& done);

  // `written`, with an input for each match of `placeholder`, whose one group is its name.
  ir::Term text(const std::string& written, const Pattern& placeholder, bool is_secret);

  Result<Imported> finish(const std::string& description) &&;

 private:
  const ReadOptions& options_;
  Importer importer_;
  ir::Flow flow_;
  std::string origin_;
  std::map<std::string, ir::Term> inputs_;
  bool is_started_ = false;
};

}  // namespace hag::codegen
