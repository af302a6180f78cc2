#include "runtime/secrets/lengths.hpp"

#include "runtime/core/text.hpp"

namespace hag {

bool is_plain_word(std::string_view password) {
  return code_points(password).size() < shortest_distinctive_secret ||
         includes(password, Pattern{"^[A-Za-z][a-z]*$"});
}

}  // namespace hag
