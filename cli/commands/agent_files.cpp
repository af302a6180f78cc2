#include "cli/commands/agent_files.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {

std::vector<std::filesystem::path> skill_paths(const std::filesystem::path& folder) {
  return {folder / ".agents/skills/hag/SKILL.md", folder / ".claude/skills/hag/SKILL.md"};
}

Result<std::optional<std::string>> with_hag_server(const std::filesystem::path& file) {
  const Json server = {{"command", "hag"}, {"args", Json::array({"mcp"})}};
  const auto unusable = [&](const std::string& why) {
    return usage_error(
        fmt::format("{} is left as it is: {}", file.string(), why),
        {fmt::format(R"(mend it, or add this to its "mcpServers": "hag": {})", dump_json(server))});
  };
  std::error_code ignored;
  const std::string text = exists(file, ignored) ? HAG_TRY(read_file(file)) : "";
  // Comments would be lost, so they are refused.
  Result<Json> settings = parse_json(trimmed(text).empty() ? "{}" : text);
  if (!settings) return unusable(settings.error().message);
  if (!settings->is_object()) return unusable("it is not a JSON object");
  Json& servers = (*settings)["mcpServers"];
  if (!servers.is_null() && !servers.is_object()) return unusable("`mcpServers` is not an object");
  if (servers.contains("hag")) return std::nullopt;
  servers["hag"] = server;
  return dump_json(*settings, 2) + "\n";
}

}  // namespace hag::cli
