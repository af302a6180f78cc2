#include "runtime/secrets/parts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "runtime/core/encoding.hpp"
#include "runtime/core/text.hpp"

namespace hag {
namespace {

// Without the characters at each end that other bytes have a share in.
std::string base64_after(size_t bytes_before, std::string_view bytes) {
  constexpr size_t byte_bits = 8;
  constexpr size_t digit_bits = 6;
  const size_t first = (bytes_before * byte_bits + digit_bits - 1) / digit_bits;
  const size_t end = (bytes_before + bytes.size()) * byte_bits / digit_bits;
  return to_base64(std::string(bytes_before, '\0').append(bytes)).substr(first, end - first);
}

// As `btoa` takes a text: one byte for each of U+0080 to U+00FF.
std::string as_latin1(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_pair = (text[at] == '\xc2' || text[at] == '\xc3') && at + 1 < text.size();
    bytes += is_pair ? static_cast<char>(((text[at] & 3) << 6) | (text[at + 1] & 0x3f)) : text[at];
    at += is_pair ? 1 : 0;
  }
  return bytes;
}

// As `encodeURIComponent` gives it.
std::string as_uri_component(std::string_view text) {
  constexpr std::string_view kept = "-_.!~*'()";
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_kept = std::isalnum(byte) != 0 || kept.find(letter) != std::string_view::npos;
    encoded += is_kept ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

std::vector<std::string> private_pieces(const std::string& secret) {
  static const RE2 url(R"([a-zA-Z][\w+.-]*://(?:(\S*)@)?[^/?#\s]*(?:[^?#\s]*[?#])?(\S*))");
  static const RE2 mail_address(R"(([\w.+-]+)@(?:[a-zA-Z0-9-]+\.)+[a-zA-Z]{2,})");
  std::string user;
  std::string rest;
  if (RE2::FullMatch(secret, url, &user, &rest) || RE2::FullMatch(secret, mail_address, &user))
    return {user, rest};
  return {secret};
}

std::vector<std::string> base64_forms(const std::string& text) {
  if (text.empty()) return {};
  std::set<std::string> forms;
  for (const std::string& bytes : {text, as_latin1(text), as_uri_component(text), base64_after(0, text)}) {
    for (size_t before = 0; before < 3; ++before) {
      std::string form = base64_after(before, bytes);
      forms.insert(form);
      std::ranges::replace(form, '+', '-');
      std::ranges::replace(form, '/', '_');
      forms.insert(std::move(form));
    }
  }
  return {forms.begin(), forms.end()};
}

std::vector<std::string> misencodings(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return {};
  std::string sent = as_latin1(text);
  for (size_t at = sent.find("€"); at != std::string::npos; at = sent.find("€", at))
    sent.replace(at, sizeof "€" - 1, "\x80");
  return {sent, to_utf8(text, "windows-1252").value_or(text), to_utf8(text, "latin1").value_or(text)};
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
