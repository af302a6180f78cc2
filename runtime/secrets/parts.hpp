// The long parts of a secret, which give it away as well as the whole does.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hag {

// The secret without what many other texts share: the host of a URL or of an e-mail address, and the path of
// a URL whose secret is in its query.
std::vector<std::string> private_pieces(const std::string& secret);

// The characters that stand for the text alone in a longer one in Base64: for each place where they may
// start, in both alphabets, and for each way in which scripts spell a text before they encode it.
std::vector<std::string> base64_forms(const std::string& text);

// The text as a page in Windows-1252 sends it, and as its UTF-8 looks when that is taken for Windows-1252 or
// Latin-1. Nothing for ASCII.
std::vector<std::string> misencodings(const std::string& text);

// Every run of one length in some texts.
class Parts {
 public:
  Parts() = default;
  Parts(const std::vector<std::string>& texts, size_t length);

  // Where `text` has any, as offsets. Parts that overlap are given as one.
  std::vector<std::pair<size_t, size_t>> find_in(std::string_view text) const;

 private:
  static constexpr size_t filter_size = 4096;

  std::string_view part_at(size_t start) const { return std::string_view(joined_).substr(start, length_); }
  static size_t filter_index(std::string_view part);

  std::string joined_;
  size_t length_ = 0;
  std::vector<size_t> starts_;       // In the order of their parts.
  std::bitset<filter_size> filter_;  // Spares most places in a text the search.
};

}  // namespace hag
