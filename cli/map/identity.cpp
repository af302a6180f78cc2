#include "cli/map/identity.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/settings/choices.hpp"
#include "codegen/import/mapper/items.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::map {

struct UrlRule {
  UrlRule(std::string its_host, const std::string& its_path, std::string its_name,
          const std::string& its_query = "")
      : host(std::move(its_host)),
        path(its_path, RE2::Quiet),
        query(its_query, RE2::Quiet),
        name(std::move(its_name)) {}

  std::string host;  // With its subdomains. Empty for any.
  RE2 path;
  RE2 query;
  std::string name;  // In which $1 to $9 stand for the path's groups.
};

namespace {

std::optional<std::string> name_by(const UrlRule& rule, const net::Url& url) {
  constexpr int most_groups = 10;
  std::array<re2::StringPiece, most_groups> groups;
  const bool is_its_host = rule.host.empty() || ("." + url.host).ends_with("." + rule.host);
  if (!is_its_host || !RE2::PartialMatch(url.query, rule.query) ||
      !rule.path.Match(url.path, 0, url.path.size(), RE2::UNANCHORED, groups.data(), most_groups)) {
    return std::nullopt;
  }
  std::vector<std::string_view> texts;
  texts.reserve(groups.size());
  for (const re2::StringPiece& group : groups) texts.emplace_back(group.data(), group.size());
  return with_groups(rule.name, texts);
}

std::string_view bucket_of(int count) {
  constexpr std::array<std::pair<int, std::string_view>, 5> buckets = {
      {{1, "1"}, {5, "2-5"}, {10, "6-10"}, {20, "11-20"}, {50, "21-50"}}};
  const auto* const bucket =
      std::ranges::find_if(buckets, [&](const auto& one) { return count <= one.first; });
  return bucket != buckets.end() ? bucket->second : "50+";
}

std::string structure_of(std::string_view outline) {
  static const std::map<std::string, std::string> kinds = {{"textbox", "input"},
                                                           {"searchbox", "input"},
                                                           {"combobox", "select"},
                                                           {"navigation", "nav"},
                                                           {"listitem", "li"}};
  static const RE2 level(R"(\[level=(\d))");
  std::map<std::string, int> counts;
  for (const auto& item : codegen::mapper::items_in(outline)) {
    std::string kind = kinds.contains(item.role) ? kinds.at(item.role) : item.role;
    if (std::string digit;
        kind == "heading" && item.name.empty() && RE2::PartialMatch(item.rest, level, &digit))
      kind = "h" + digit;
    if (kind != "generic") ++counts[kind];
  }
  std::set<std::string> parts;
  for (const auto& [kind, count] : counts) parts.insert(fmt::format("{}:{}", kind, bucket_of(count)));
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace

UrlPatterns::UrlPatterns() {
  const auto add = [&](const char* host, const char* path, const char* name) {
    rules_.push_back(std::make_shared<UrlRule>(host, path, name));
  };
  add("github.com", "^/?$", "github:home");
  add("github.com", "^/[^/]*/[^/]*$", "github:repo");
  add("github.com", "/issues/?$", "github:issues_list");
  add("github.com", "/issues/", "github:issue_detail");
  add("github.com", "/pull/", "github:pr_detail");
  add("github.com", "/pulls/?$", "github:pulls_list");
  add("github.com", "/commits(/|$)", "github:commits");
  add("github.com", "(.*)", "github:other:$1");
  add("reddit.com", "^/r/[^/]+/?$", "reddit:subreddit");
  add("reddit.com", "^/r/[^/]+/comments/", "reddit:post");
  add("reddit.com", "^/r/", "reddit:subreddit_other");
  add("reddit.com", "", "reddit:other");
  for (const char* host : {"twitter.com", "x.com"}) {
    add(host, "^/[^/]+/?$", "twitter:profile");
    add(host, "/status/", "twitter:tweet");
    add(host, "", "twitter:other");
  }
}

Result<UrlPatterns> UrlPatterns::read(const std::filesystem::path& settings_file) {
  UrlPatterns patterns;
  if (settings_file.empty()) return patterns;
  const SettingsFile file = HAG_TRY(read_settings_file(settings_file));
  std::ptrdiff_t count = 0;
  for (const Value& entry : file.content["url_patterns"].list_or_empty()) {
    const std::string way = fmt::format("/url_patterns/{}", count);
    const auto wrong = [&](const std::string& what) {
      return usage_error(
          fmt::format("{}: {}", file.place_of(file.places.contains(way) ? way : "/url_patterns"), what),
          {R"(a rule is written {"host": "shop.example", "path": "^/item/", "name": "item"})"});
    };
    if (entry["name"].text_or_empty().empty()) return wrong("a URL pattern needs a `name`");
    HAG_TRY(check_keys(file, way, entry, {"host", "path", "query", "name"}));
    for (const auto& [key, value] : entry.as_object()) {
      if (!value.is(Value::Type::text)) return wrong(fmt::format("`{}` must be text", key));
    }
    const std::string& host = entry["host"].text_or_empty();
    const std::optional<net::Url> site = net::parse_typed_url(host);
    if (!host.empty() && !site) return wrong("`host` is not a host");
    const auto rule = std::make_shared<UrlRule>(site ? site->host : "", entry["path"].text_or_empty(),
                                                entry["name"].as_text(), entry["query"].text_or_empty());
    for (const RE2* pattern : {&rule->path, &rule->query}) {
      if (!pattern->ok())
        return wrong(fmt::format("{} is not a pattern: {}", quote(pattern->pattern()), pattern->error()));
    }
    patterns.rules_.insert(patterns.rules_.begin() + count++, rule);
  }
  return patterns;
}

std::string UrlPatterns::pattern_of(const std::string& url) const {
  const std::optional<net::Url> parsed = net::parse_url(url);
  if (!parsed) return url;
  for (const auto& rule : rules_) {
    if (std::optional<std::string> name = name_by(*rule, *parsed)) return std::move(*name);
  }
  static const RE2 segment("(/*)([^/]*)");
  static const RE2 number(R"(\d+)");
  std::string pattern = parsed->host + ":";
  std::string slash;
  std::string name;
  for (re2::StringPiece rest = parsed->path; !rest.empty(); pattern += slash + name) {
    if (!RE2::Consume(&rest, segment, &slash, &name)) break;
    const bool is_slug = name.size() > 20 && name.find('-') != std::string::npos;
    if (is_slug || RE2::FullMatch(name, number)) name = "*";
  }
  return pattern;
}

std::string state_id(const std::string& url_pattern, std::string_view outline) {
  const std::string text = url_pattern + "\n" + structure_of(outline);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + 8, ""));
}

}  // namespace hag::cli::map
