#include "codegen/emit/typed/source_text.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

constexpr size_t line_width = 110;
// Follows a gap or a seam, once for each list that it is inside.
constexpr char deeper = '\x03';

bool is_break(char byte) {
  return byte == gap[0] || byte == seam[0];
}

std::string on_one_line(std::string_view code) {
  std::string line(code);
  std::erase_if(line, [](char byte) { return byte == seam[0] || byte == deeper; });
  std::ranges::replace(line, gap[0], ' ');
  return line;
}

// The offsets of the breaks that are inside the fewest lists.
std::vector<size_t> outer_breaks(std::string_view code) {
  std::vector<size_t> breaks;
  size_t least = code.size();
  for (size_t at = 0; at < code.size(); ++at) {
    if (!is_break(code[at])) continue;
    const size_t depth = std::min(code.find_first_not_of(deeper, at + 1), code.size()) - at;
    if (depth < least) breaks.clear();
    if (depth <= least) breaks.push_back(at);
    least = std::min(least, depth);
  }
  return breaks;
}

std::vector<std::string> pieces_of(std::string_view text, std::string_view separator) {
  std::vector<std::string> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.emplace_back(text);
  return pieces;
}

}  // namespace

std::string listed(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) {
    if (&item != items.data()) list.append(",").append(gap);
    for (const char byte : item) {
      list += byte;
      if (is_break(byte)) list += deeper;
    }
  }
  return list;
}

std::string nested(std::string_view text) {
  return fmt::format("{}", fmt::join(pieces_of(text, "\n"), "\n  "));
}

bool is_invisible(std::string_view character) {
  if (character.size() == 1) return static_cast<unsigned char>(character[0]) < ' ' || character[0] == '\x7f';
  static const RE2 invisible(R"([\p{Cc}\x{2028}-\x{202e}\x{2066}-\x{2069}\x{feff}])");
  return RE2::FullMatch({character.data(), character.size()}, invisible);
}

std::string plain_name(std::string_view name, std::string_view fallback) {
  constexpr size_t longest = 60;
  static const RE2 others("[^a-z0-9]+");
  static const RE2 ends("^[_0-9]+|_+$");
  std::string plain = lower_ascii(name.substr(0, longest));
  std::erase_if(plain, [](unsigned char byte) { return byte >= 0x80; });
  RE2::GlobalReplace(&plain, others, "_");
  RE2::GlobalReplace(&plain, ends, "");
  return plain.empty() ? std::string(fallback) : plain;
}

std::string variable_for(std::string_view input, bool is_secret) {
  std::string variable = is_secret ? "HAG_SECRET_" : "HAG_PARAM_";
  for (const char c : input) variable += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return variable;
}

void SourceText::fill(std::string_view code, size_t margin) {
  const auto fits = [&](size_t size) { return text_.size() - line_start_ + size <= line_width; };
  const std::string whole = on_one_line(code);
  std::vector<size_t> ends = fits(whole.size()) ? std::vector<size_t>() : outer_breaks(code);
  if (ends.empty()) {
    text_ += whole;
    return;
  }
  ends.push_back(code.size());
  fill(code.substr(0, ends[0]), margin);
  for (size_t at = 1; at < ends.size(); ++at) {
    const std::string_view piece = code.substr(ends[at - 1], ends[at] - ends[at - 1]);
    if (const std::string flat = on_one_line(piece); fits(flat.size())) {
      text_ += flat;
      continue;
    }
    line_start_ = text_.size() + 1;
    text_.append("\n").append(std::min(margin, line_width / 2), ' ');
    fill(piece.substr(1), margin + 4);
  }
}

void SourceText::add_line(std::string_view line) {
  line_start_ = text_.size();
  if (!line.empty()) text_.append(2 * depth_, ' ');
  ends_in_comment_ = line.starts_with("//");
  fill(line, 2 * depth_ + std::min(line.find_first_not_of(' '), line.size()) + 4);
  text_ += '\n';
}

void SourceText::add(std::string_view lines) {
  for (const std::string& line : pieces_of(lines, "\n")) add_line(line);
}

void SourceText::open(std::string_view lines) {
  add(lines);
  ++depth_;
}

void SourceText::close(std::string_view lines) {
  if (text_.ends_with("\n\n")) text_.pop_back();
  --depth_;
  add(lines);
}

void SourceText::reopen(std::string_view lines) {
  close(lines);
  ++depth_;
}

void SourceText::space() {
  if (!text_.ends_with("\n\n") && !text_.ends_with("{\n")) text_ += '\n';
}

Helpers::Helpers(const std::vector<std::string_view>& files) {
  for (const std::string_view file : files) {
    const std::vector<std::string> parts = pieces_of(file, "\n//@ ");
    for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
      const size_t head = part->find('\n');
      all_.push_back({pieces_of(part->substr(0, head), " "), part->substr(head)});
    }
  }
}

bool Helpers::has(std::string_view name) const {
  return std::ranges::any_of(all_, [&](const Helper& helper) { return helper.names[0] == name; });
}

std::string Helpers::use(const std::string& name) {
  if (!used_.insert(name).second) return name;
  for (const Helper& helper : all_) {
    if (helper.names[0] != name) continue;
    for (const std::string& needed : helper.names) use(needed);
  }
  return name;
}

std::string Helpers::used_source() const {
  std::string source;
  for (const Helper& helper : all_) {
    if (used_.contains(helper.names[0])) source += helper.source;
  }
  return source;
}

}  // namespace hag::codegen
