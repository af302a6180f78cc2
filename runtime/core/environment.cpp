#include "runtime/core/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <mutex>

namespace hag {
namespace {

struct Adopted {
  std::mutex mutex;
  std::optional<Environment> environment;
};

Adopted& adopted() {
  static Adopted state;
  return state;
}

}  // namespace

Environment current_environment() {
  const std::lock_guard lock(adopted().mutex);
  if (adopted().environment) return *adopted().environment;
  Environment own;
  for (char** entry = environ; *entry != nullptr; ++entry) own.emplace_back(*entry);
  return own;
}

std::optional<std::string> find_environment_variable(const std::string& name) {
  const std::lock_guard lock(adopted().mutex);
  if (!adopted().environment) {
    const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): hag sets no variable.
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
  }
  const std::string start = name + "=";
  for (const std::string& entry : *adopted().environment) {
    if (entry.starts_with(start)) return entry.substr(start.size());
  }
  return std::nullopt;
}

std::string environment_variable(const std::string& name) {
  return find_environment_variable(name).value_or("");
}

void adopt_environment(Environment environment) {
  const std::lock_guard lock(adopted().mutex);
  adopted().environment = std::move(environment);
}

}  // namespace hag
