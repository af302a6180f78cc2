#include "cli/settings/settings_file.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>

#include "grammar/source.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/working_folder.hpp"
#include "stdlib/functions/encoding.hpp"

namespace hag::cli {
namespace {

constexpr int settings_version = 2;
constexpr size_t max_settings_bytes = size_t{1} << 20;
constexpr size_t max_settings_depth = 20;

// Finds what the JSON parser does not keep: where keys are, and keys that come twice.
class Outline {
 public:
  Outline(SettingsFile& file, const std::string& text) : file_(file), source_(file.path, text), json_(text) {}

  // Gives the text with blanks for its comments and trailing commas.
  Result<std::string> scan() {
    static const RE2 token(R"((?s)(//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|.))", RE2::Latin1);
    re2::StringPiece rest = source_.text();
    for (re2::StringPiece found; RE2::Consume(&rest, token, &found);) {
      HAG_TRY(take({found.data(), found.size()}));
    }
    return json_;
  }

 private:
  struct Level {
    std::string way;
    bool is_list = false;
    int commas = 0;
  };

  size_t offset_of(std::string_view token) const {
    return static_cast<size_t>(token.data() - source_.text().data());
  }

  void blank(std::string_view token) {
    for (size_t at = offset_of(token); at < offset_of(token) + token.size(); ++at) {
      if (json_[at] != '\n') json_[at] = ' ';
    }
  }

  bool note_place(std::string_view token) {
    const auto [line, column] = source_.position(static_cast<std::uint32_t>(offset_of(token)));
    return file_.places.insert_or_assign(way_, fmt::format("{}:{}:{}", source_.name(), line, column)).second;
  }

  Result<void> take(std::string_view token) {
    if (token.starts_with("//") || token.starts_with("/*")) {
      blank(token);
      return {};
    }
    if (token.find_first_not_of(" \t\r\n") == std::string_view::npos) return {};
    if (token == "{" || token == "[") {
      if (levels_.size() == max_settings_depth)
        return usage_error(fmt::format("{} is nested more than {} deep", source_.name(), max_settings_depth));
      if (!levels_.empty() && levels_.back().is_list) {
        way_ = fmt::format("{}/{}", levels_.back().way, levels_.back().commas);
        note_place(token);
      }
      levels_.push_back({way_, token == "["});
    } else if (levels_.empty()) {
      return {};
    } else if (token == "}" || token == "]") {
      if (previous_ == ",") blank(previous_);
      levels_.pop_back();
    } else if (token == ",") {
      ++levels_.back().commas;
    } else if (token == ":" && previous_.size() > 1) {
      const std::string_view key = previous_.substr(1, previous_.size() - 2);
      way_ = fmt::format("{}/{}", levels_.back().way, key);
      if (!note_place(previous_) && key != "//")
        return usage_error(fmt::format("{}: `{}` is given twice", file_.place_of(way_), key));
    }
    previous_ = token;
    return {};
  }

  SettingsFile& file_;
  grammar::Source source_;
  std::string json_;
  std::vector<Level> levels_;
  std::string way_;
  std::string_view previous_;
};

tl::unexpected<Error> not_json(const std::string& file, const std::string& message) {
  static const RE2 position(R"(^parse error at line (\d+), column (\d+))");
  int line = 0;
  int column = 0;
  const bool has_place = RE2::PartialMatch(message, position, &line, &column);
  return usage_error(
      fmt::format("{}: this is not JSON", has_place ? fmt::format("{}:{}:{}", file, line, column) : file),
      {"keys and text need double quotes, items need commas between them, and a backslash is written twice"});
}

// Settings can start programs, so nobody else may slip them into a shared folder such as /tmp.
Result<void> check_owner(const std::filesystem::path& file, const std::filesystem::path& start) {
  struct stat found = {};
  struct stat script = {};
  if (::lstat(in_working_folder(file).c_str(), &found) != 0 || found.st_uid == ::geteuid() ||
      found.st_uid == 0)
    return {};
  if (::stat(in_working_folder(start).c_str(), &script) == 0 && found.st_uid == script.st_uid) return {};
  return usage_error(fmt::format("{} belongs to another user", file.string()),
                     {"if you trust it, name it with --config"});
}

// Version 2 only added keys.
Result<void> check_settings_version(const SettingsFile& file) {
  const Value& version = file.content["version"];
  if (version.is_null() || version == 1 || version == settings_version) return {};
  const std::string place = file.place_of("/version");
  if (version.number_or(0) < settings_version)
    return usage_error(fmt::format("{}: `version` must be the number 1 or {}", place, settings_version));
  return usage_error(fmt::format("{}: these settings have version {}, which is newer than this hag can read",
                                 place, version.as_number()),
                     {"upgrade hag"});
}

}  // namespace

std::string SettingsFile::place_of(const std::string& way) const {
  const auto found = places.find(way);
  return found != places.end() ? found->second : path.string();
}

Result<std::filesystem::path> find_settings_file(const std::filesystem::path& start) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path home = fs::is_directory(in_working_folder(start), ignored) ? start : start.parent_path();
  for (fs::path folder = fs::canonical(in_working_folder(home / "."), ignored);;
       folder = folder.parent_path()) {
    if (fs::exists(folder / "hag.json", ignored)) {
      const fs::path file = fs::proximate(folder, absolute_path("."), ignored) / "hag.json";
      HAG_TRY(check_owner(file, start));
      return file.lexically_normal();
    }
    if (fs::exists(folder / ".git", ignored) || folder == folder.parent_path()) return fs::path();
  }
}

Result<SettingsFile> read_settings_file(const std::filesystem::path& path) {
  const Result<std::string> text = stdlib::read_text_file(path);
  if (!text) return usage_error(text.error().message, text.error().hints);
  if (text->size() > max_settings_bytes) return usage_error(path.string() + " is larger than 1 MiB");
  SettingsFile file{path};
  const std::string json = HAG_TRY(Outline(file, *text).scan());
  if (json.find_first_not_of(" \t\r\n") == std::string::npos) return file;
  Result<Value> content = parse_value(json);
  if (!content) return not_json(path, content.error().message);
  if (!content->is(Value::Type::object)) return usage_error(path.string() + " must hold one JSON object");
  file.content = std::move(*content);
  HAG_TRY(check_settings_version(file));
  return file;
}

}  // namespace hag::cli
