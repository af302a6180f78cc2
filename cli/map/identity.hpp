// What makes two pages one state: the pattern of their URLs, and roughly how many controls of each kind they
// have.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <memory>
#include <string>
#include <vector>

namespace hag::cli::map {

struct UrlRule;

class UrlPatterns {
 public:
  // The rules for GitHub, Reddit and X.
  UrlPatterns();
  // Those of the settings' `url_patterns`, and then the usual ones.
  static Result<UrlPatterns> read(const std::filesystem::path& settings_file);

  std::string pattern_of(const std::string& url) const;

 private:
  std::vector<std::shared_ptr<const UrlRule>> rules_;
};

// 16 hexadecimal digits. `outline` is as in outline.hpp.
std::string state_id(const std::string& url_pattern, std::string_view outline);

}  // namespace hag::cli::map
