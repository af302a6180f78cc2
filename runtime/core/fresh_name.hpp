// Numbers a name until it is free.
#pragma once

#include <string>
#include <string_view>

namespace hag {

// The first of "password", "password_2", "password_3"… that is not taken.
template <class IsTaken>
std::string fresh_name(std::string_view stem, IsTaken is_taken) {
  std::string name(stem);
  for (int rank = 2; is_taken(name); ++rank) name = std::string(stem) + "_" + std::to_string(rank);
  return name;
}

}  // namespace hag
