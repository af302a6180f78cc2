#include "runtime/secrets/parts.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag {

std::vector<std::string> private_pieces(const std::string& secret) {
  static const RE2 url(R"([a-zA-Z][\w+.-]*://(?:(\S*)@)?[^/?#\s]*(?:[^?#\s]*[?#])?(\S*))");
  static const RE2 mail_address(R"(([\w.+-]+)@(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,})");
  std::string user;
  std::string rest;
  if (RE2::FullMatch(secret, url, &user, &rest) || RE2::FullMatch(secret, mail_address, &user))
    return {user, rest};
  return {secret};
}

std::vector<std::string> base64_forms(std::string_view bytes) {
  constexpr size_t byte_bits = 8;
  constexpr size_t digit_bits = 6;
  std::vector<std::string> forms;
  for (size_t before = 0; before < 3 && !bytes.empty(); ++before) {
    const size_t first = (before * byte_bits + digit_bits - 1) / digit_bits;
    const size_t end = (before + bytes.size()) * byte_bits / digit_bits;
    std::string form = to_base64(std::string(before, '\0').append(bytes)).substr(first, end - first);
    forms.push_back(form);
    std::ranges::replace(form, '+', '-');
    std::ranges::replace(form, '/', '_');
    if (form != forms.back()) forms.push_back(std::move(form));
  }
  return forms;
}

Parts::Parts(const std::vector<std::string>& texts, size_t length) : length_(length) {
  for (const std::string& text : texts) {
    for (size_t at = 0; at + length <= text.size(); ++at) starts_.push_back(joined_.size() + at);
    joined_ += text;
  }
  std::ranges::sort(starts_, {}, [&](size_t start) { return part_at(start); });
  for (const size_t start : starts_) filter_.set(filter_index(part_at(start)));
}

size_t Parts::filter_index(std::string_view part) {
  const auto byte = [&](size_t at) { return size_t{static_cast<unsigned char>(part[at])}; };
  return ((byte(0) * 67 + byte(part.size() / 2)) * 67 + byte(part.size() - 1)) % filter_size;
}

std::vector<std::pair<size_t, size_t>> Parts::find_in(std::string_view text) const {
  std::vector<std::pair<size_t, size_t>> found;
  for (size_t at = 0; !starts_.empty() && at + length_ <= text.size(); ++at) {
    const std::string_view here = text.substr(at, length_);
    if (!filter_[filter_index(here)] ||
        !std::ranges::binary_search(starts_, here, {}, [&](size_t start) { return part_at(start); }))
      continue;
    if (found.empty() || found.back().second <= at) found.emplace_back(at, at);
    found.back().second = at + length_;
  }
  return found;
}

}  // namespace hag
