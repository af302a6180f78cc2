// What a node's snapshot tells of the values that the mapper does not store.
#pragma once

#include <string>
#include <vector>

namespace hag::codegen::mapper {

struct Control {
  std::string role;
  std::string name;
  std::string value;
  bool is_framed = false;

  bool takes_text() const;
};

std::vector<Control> controls_in(const std::string& snapshot);

// The text fields that lead up to `controls[last]`, or to their end, and so are likely to be its form's.
std::vector<const Control*> fields_before(const std::vector<Control>& controls, size_t last);

}  // namespace hag::codegen::mapper
