// Puts variables back where a model used their values, and nowhere else.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/agent/agent.hpp"
#include "runtime/ir/term.hpp"

namespace hag::codegen {

// Where in doubt, a text stays as it is and its variable counts as unused. That is safe, since such a body
// is kept only for the values that it was made with.
class BodyVariables {
 public:
  // What a text is for.
  enum class Use {
    entry,     // Typed or chosen.
    argument,  // Of a tool or of a step that enters nothing, where a stand-in is no secret.
    content,   // Names an element by what it shows.
    caption,   // Names a button or a field.
    address,
  };

  BodyVariables(const agent::Task& task, const agent::Routine& routine, Secrets secrets);

  // From here on, `term` stands for `value`, which a tool gave or a page showed.
  void learn(const ir::Term& term, const Value& value);

  ir::Term term(const Value& value, Use use);
  ir::LocatorTerm locator(const Locator& locator);

  // The variables whose values the latest locator's fingerprint may hold.
  std::vector<std::pair<std::string, Value>> in_fingerprint() const;

  // Notes a variable's value in something that cannot take a variable, such as a pattern.
  void keep_constant(const std::string& text);

  std::set<std::string> used() const;
  // Those whose value stays in a constant as whole words. A commonplace one that found a use elsewhere is
  // taken to be there by chance: the 1 of "Lamp 1", where a 1 was typed.
  std::set<std::string> doubted() const;
  bool has_swapped(const ir::Term& learnt) const;
  // Entered text that neither the instruction nor a variable accounts for.
  const std::vector<std::string>& made_up() const { return made_up_; }
  bool has_stray_secret() const { return has_stray_secret_; }

 private:
  struct Candidate {
    std::string name;  // For one that was learnt, its term as source.
    ir::Term term;
    std::string text;  // With stand-ins for secrets.
    bool is_text = true;
    bool is_learnt = false;
    bool is_entered = false;   // Somewhere, as the whole of an entry.
    bool is_repeated = false;  // The instruction has its text elsewhere too.
  };

  bool belongs(const Candidate& candidate, const std::string& text, Use use) const;
  bool is_introduced(const Candidate& candidate, const std::string& text) const;
  ir::Term text_term(const std::string& text, Use use);
  ir::Term swap_for(const std::string& name, Use use);
  void swap_in(ir::LocatorTerm& locator);

  Secrets secrets_;
  std::string instruction_;
  std::vector<Candidate> candidates_;
  Value::Object collections_;  // The variables that are lists or objects.
  std::set<std::string> swapped_;
  std::set<std::string> in_locator_;
  std::set<std::string> left_behind_;
  std::set<std::string> spelt_out_;  // Of those, the ones that stand in a constant exactly as they are.
  std::vector<std::string> made_up_;
  bool has_stray_secret_ = false;
};

}  // namespace hag::codegen
