#include "grammar/memo.hpp"

#include <deque>
#include <mutex>
#include <unordered_map>

namespace hag::grammar {
namespace {

struct NumberedNames {
  std::mutex mutex;
  std::deque<std::string> names{""};
  std::unordered_map<std::string_view, std::uint32_t> numbers;
};

// Never destroyed, since a script may still be running when the process ends.
NumberedNames& numbered_names() {
  static NumberedNames& all = *new NumberedNames();
  return all;
}

}  // namespace

std::uint32_t number_of_name(std::string_view name) {
  NumberedNames& all = numbered_names();
  const std::lock_guard lock(all.mutex);
  if (const auto known = all.numbers.find(name); known != all.numbers.end()) return known->second;
  const auto number = static_cast<std::uint32_t>(all.names.size());
  all.numbers.emplace(all.names.emplace_back(name), number);
  return number;
}

std::string_view name_numbered(std::uint32_t number) {
  NumberedNames& all = numbered_names();
  const std::lock_guard lock(all.mutex);
  return all.names.at(number);
}

}  // namespace hag::grammar
