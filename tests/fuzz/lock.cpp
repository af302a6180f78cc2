// A lock that can be read has the same entries after it is written and read again.
#include "codegen/lock/lock.hpp"

#include "tests/fuzz/targets.hpp"

namespace hag::fuzz {

bool try_lock(std::string_view input) {
  const auto read = [](std::string_view text) {
    return codegen::parse_lock(std::make_shared<const grammar::Source>("input", std::string(text)));
  };
  const auto entries = read(input);
  if (!entries) {
    require(entries.error().source && entries.error().span.end <= input.size(), "an error has its place",
            grammar::render(entries.error()));
    return true;
  }
  const std::string written = codegen::print_lock(*entries);
  const auto again = read(written);
  require(again.has_value(), "a written lock can be read", again ? "" : grammar::render(again.error()));
  require(again->entries == entries->entries, "writing a lock keeps its entries", written);
  return true;
}

}  // namespace hag::fuzz
