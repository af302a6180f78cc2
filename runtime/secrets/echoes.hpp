// Finds a text again where a page or a server has repeated it in another spelling.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/secrets/parts.hpp"
#include "runtime/secrets/words.hpp"

namespace hag {

// A text to look for.
class Sought {
 public:
  explicit Sought(std::string text, Extent extent = Extent::anywhere);

  const std::string& text() const { return text_; }
  Extent extent() const { return extent_; }
  // Without case or spacing. Empty for a text so short that this would match all over the place.
  const std::string& folded() const { return folded_; }
  const std::vector<std::string>& folded_misencodings() const { return folded_misencodings_; }
  const Parts& folded_parts() const { return folded_parts_; }
  const std::vector<std::string>& encodings() const { return encodings_; }
  const Parts& encoded_parts() const { return encoded_parts_; }

 private:
  std::string text_;
  Extent extent_;
  std::string folded_;
  std::vector<std::string> folded_misencodings_;
  Parts folded_parts_;
  std::vector<std::string> encodings_;  // In Base64.
  Parts encoded_parts_;
};

struct Echo {
  size_t begin = 0;  // Offsets in bytes.
  size_t end = 0;
  size_t index = 0;      // Of the text that was sought.
  bool is_whole = true;  // Not a part of the text, nor its Base64.
};

// Sees through up to three layers of percent, backslash and HTML escapes, and through changes of case and
// spacing, and finds long parts and Base64 too. Echoes may overlap; they come by position, the longest first.
// Time is linear in `text`.
std::vector<Echo> find_echoes(std::string_view text, std::span<const Sought> sought);

}  // namespace hag
