#include <hag/secrets.hpp>
#include <mutex>
#include <vector>

namespace hag {

struct Secrets::State {
  std::mutex mutex;
  std::vector<std::pair<std::string, std::string>> entries;
};

Secrets::Secrets() : state_(std::make_shared<State>()) {}

void Secrets::add(std::string name, std::string value) const {
  const std::lock_guard lock(state_->mutex);
  if (!value.empty()) state_->entries.emplace_back(std::move(name), std::move(value));
}

std::string Secrets::mask(std::string_view text) const {
  const std::lock_guard lock(state_->mutex);
  std::string masked(text);
  for (const auto& [name, value] : state_->entries) {
    for (size_t at = masked.find(value); at != std::string::npos; at = masked.find(value, at + 3)) {
      masked.replace(at, value.size(), "***");
    }
  }
  return masked;
}

}  // namespace hag
