// Source code in a language with braces: its lines, and the helper functions that they call.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hag::codegen {

// Where a line that is too long may be broken: a space, and a place with none. Literals escape these bytes.
inline constexpr std::string_view gap = "\x01";
inline constexpr std::string_view seam = "\x02";

// The items, with a comma and a gap between them. A line breaks there sooner than inside one.
std::string listed(const std::vector<std::string>& items);

// `text` with each of its lines after the first moved in by one level.
std::string nested(std::string_view text);

// Whether the character could not be seen in source, or could change how what is around it is seen.
bool is_invisible(std::string_view character);

// `name` with only what a file, a CMake target or a variable can have in its name.
std::string plain_name(std::string_view name, std::string_view fallback);

// HAG_PARAM_NAME or HAG_SECRET_NAME.
std::string variable_for(std::string_view input, bool is_secret);

class SourceText {
 public:
  // Each takes one line or several.
  void add(std::string_view lines);
  void open(std::string_view lines);
  void close(std::string_view lines = "}");
  // As for "} else {".
  void reopen(std::string_view lines);
  // An empty line, unless there is one or a block has just begun.
  void space();

  bool ends_in_comment() const { return ends_in_comment_; }
  const std::string& text() const { return text_; }

 private:
  void add_line(std::string_view line);
  void fill(std::string_view code, size_t margin);

  std::string text_;
  size_t depth_ = 0;
  size_t line_start_ = 0;
  bool ends_in_comment_ = false;
};

// A file of functions, of which a generated file gets those that it uses. Each follows a line with `//@`, its
// name, and the names of earlier ones that it needs.
class Helpers {
 public:
  explicit Helpers(const std::vector<std::string_view>& files);

  bool has(std::string_view name) const;
  // Gives the name.
  std::string use(const std::string& name);
  bool is_used(const std::string& name) const { return used_.contains(name); }
  // In the order of the file, each after an empty line.
  std::string used_source() const;

 private:
  struct Helper {
    std::vector<std::string> names;
    std::string source;
  };

  std::vector<Helper> all_;
  std::set<std::string> used_;
};

}  // namespace hag::codegen
