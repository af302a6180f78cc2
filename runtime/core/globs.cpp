#include "runtime/core/globs.hpp"

#include <string>

namespace hag {
namespace {

// Whether `text` starts with a list such as {png,jpg}.
bool starts_with_choice(std::string_view text) {
  const size_t end = text.find_first_of("{}", 1);
  return text.starts_with('{') && end != std::string_view::npos && text[end] == '}' && text.find(',') < end;
}

// "*.png" is no part of "a.png.html", but it is of "a.png?v=2". "*.example.com" has every path.
std::string_view ending_of(std::string_view glob) {
  if (glob.ends_with('*') || glob.ends_with('/')) return "";
  const size_t scheme = glob.find("://");
  const bool has_path =
      glob.find('/', scheme == std::string_view::npos ? 0 : scheme + 3) != std::string_view::npos;
  return has_path ? "/?(?:[?#&]|$)" : "(?:[/:?#&]|$)";
}

}  // namespace

std::optional<Pattern> glob_pattern(std::string_view text) {
  std::string source;
  bool is_glob = false;
  bool is_in_choice = false;
  for (std::string_view rest = text; !rest.empty();) {
    size_t length = 1;
    if (rest.starts_with("/**/")) {
      source += "(?:/.*)?/";
      length = 4;
    } else if (rest.starts_with('*')) {
      length = std::min(rest.find_first_not_of('*'), rest.size());
      source += length > 1 ? ".*" : "[^/]*";
    } else if (starts_with_choice(rest)) {
      source += "(?:";
      is_glob = is_in_choice = true;
    } else if (is_in_choice && (rest[0] == ',' || rest[0] == '}')) {
      is_in_choice = rest[0] == ',';
      source += is_in_choice ? '|' : ')';
    } else {
      if (rest.substr(0, 1).find_first_of(R"(^$\.+?()[]{}|)") == 0) source += '\\';
      source += rest[0];
    }
    rest.remove_prefix(length);
  }
  if (!is_glob && text.find('*') == std::string_view::npos) return std::nullopt;
  return Pattern{source.append(ending_of(text)), ""};
}

bool url_matches(std::string_view url, const Text& wanted) {
  if (includes(url, wanted)) return true;
  const auto* text = std::get_if<std::string>(&wanted);
  const std::optional<Pattern> glob = text != nullptr ? glob_pattern(*text) : std::nullopt;
  return glob && includes(url, *glob);
}

}  // namespace hag
