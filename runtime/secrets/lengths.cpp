#include "runtime/secrets/lengths.hpp"

#include <re2/re2.h>

#include "runtime/core/text.hpp"

namespace hag {

bool is_plain_word(std::string_view password) {
  static const RE2 word("[A-Za-z][a-z]*");
  return count_code_points(password) < shortest_distinctive_secret ||
         RE2::FullMatch({password.data(), password.size()}, word);
}

bool is_ordinary_text(std::string_view password) {
  return password.size() <= std::string_view("password").size() && is_plain_word(password);
}

}  // namespace hag
