// The entries that worked, and the script that they make.
#pragma once

#include "cli/repl/source_redactor.hpp"
#include "interpreter/check/program.hpp"

namespace hag::cli::repl {

// Whether the entry is an expression that a script could not have on a line of its own.
bool only_looks(const interpreter::Module& entry);

class Transcript {
 public:
  struct Script {
    std::string text;
    std::vector<std::string> remarks;            // What the user must do before it runs.
    std::map<std::string, std::string> secrets;  // The values of those that it newly declares, by name.
  };

  // It must outlive this. A declaration replaces an earlier one of the same name.
  void add(const interpreter::Module& entry, std::vector<EnteredPassword> passwords);
  // For an entry that cannot be written down without a part of a password.
  void add_gap() { entries_.push_back(nullptr); }
  bool is_empty() const { return entries_.empty(); }

  // A literal that is a secret becomes a declared one, under a name that no variable has.
  Script script(const Secrets& secrets, const std::set<std::string>& learnt,
                const std::map<std::string_view, Value>& variables) const;

 private:
  std::vector<const interpreter::Module*> entries_;
  std::map<const interpreter::Module*, std::vector<EnteredPassword>> passwords_;
  std::set<std::string> changed_functions_;
};

}  // namespace hag::cli::repl
