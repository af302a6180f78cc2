// The values that must reach no log, file or model.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace hag {

// Copies share one set, which may be used from several threads.
class Secrets {
 public:
  Secrets();

  // A model may use a secret that has a name. One with an empty name is only hidden.
  void add(std::string name, std::string value) const;

  // `text` with *** for every secret in it, whether plain or percent-, JSON- or HTML-encoded.
  std::string mask(std::string_view text) const;

  // For the runtime's own use.
  struct State;
  State& state() const { return *state_; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace hag
