// What was done on a page, as a map's edges spell it.
#pragma once

#include <map>
#include <set>

#include "runtime/capture/run/track.hpp"

namespace hag::cli::map {

// Keeps secrets out of a map: those of the run, and whatever was typed into a password field.
class ActionWriter {
 public:
  // Comes for every track before anything is written, since a password may show before it is typed.
  void learn_secrets(const recorder::Track& track);

  Value::Object action_of(const recorder::Action& taken);
  // With {{name}} or *** for each secret.
  Value hidden(const Value& value) const;

 private:
  const std::string& name_for(const std::string& secret, const std::string& stem);
  std::string new_name(const std::string& stem);
  void add_value(Value::Object& action, const Value& value);
  Value selector_of(const Locator& locator, const Value& fingerprint) const;

  Secrets named_;
  std::vector<Secrets> all_;
  std::map<std::string, std::string> names_;  // By value.
  std::set<std::string> taken_;
};

}  // namespace hag::cli::map
