#include "runtime/mcp/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/session.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::mcp {
namespace {

constexpr int max_tool_pages = 1000;

void hide_credentials(const Config& config, const Secrets& secrets) {
  for (const Config::Pairs* pairs : {&config.environment, &config.headers}) {
    for (const auto& [name, value] : *pairs) {
      const std::string lower = lower_ascii(name);
      const auto is_named = [&](std::string_view word) { return lower.find(word) != std::string::npos; };
      if (!std::ranges::any_of(std::array{"key", "token", "secret", "password", "authorization", "cookie"},
                               is_named))
        continue;
      const std::string credential = is_named("authorization") ? value.substr(value.find(' ') + 1) : value;
      if (credential.size() >= shortest_key) secrets.add("", credential);
    }
  }
}

// Masks the error, and gives each line of a hint a hint of its own.
Error presented(const std::string& subject, const Secrets& secrets, const Error& error) {
  if (error.kind == ErrorKind::interrupted) return error;
  Error shown{error.kind, secrets.mask(subject + " " + error.message)};
  for (const std::string& hint : error.hints) {
    shown.hints.emplace_back();
    for (const char byte : secrets.mask(hint)) {
      if (byte == '\n') shown.hints.emplace_back("  ");
      if (static_cast<unsigned char>(byte) >= ' ') shown.hints.back() += byte;
    }
  }
  return shown;
}

// The arguments that the schema marks with `x-mcp-header`.
void add_mirrored(const Value& schema, const Value& value, net::Headers& headers) {
  if (const std::string& name = schema["x-mcp-header"].text_or_empty(); !name.empty()) {
    headers.emplace_back(name, value.is(Value::Type::text) ? value.as_text() : dump_value(value));
  }
  if (!value.is(Value::Type::object)) return;
  for (const auto& [name, field] : value.as_object()) {
    if (!field.is_null()) add_mirrored(schema["properties"][name], field, headers);
  }
}

Result<Value> value_of(const Value& result) {
  Value::List items;
  std::vector<std::string> lines;
  for (const Value& item : result["content"].list_or_empty()) {
    const bool is_text = item["type"] == Value("text");
    items.push_back(is_text ? item["text"] : item);
    if (is_text) lines.push_back(item["text"].text_or_empty());
  }
  const Value text = fmt::format("{}", fmt::join(lines, "\n"));
  if (result["isError"].is_true()) return failure(lines.empty() ? "it gave no reason" : text.as_text());

  // SDKs wrap plain text in an object of one field, only because structured results once had to be objects.
  const Value& structured = result["structuredContent"];
  const bool is_wrapped_text = structured.is(Value::Type::object) && structured.as_object().size() == 1 &&
                               structured.as_object()[0].second == text;
  if (!structured.is_null() && !is_wrapped_text) return structured;
  return lines.size() == items.size() ? text : Value(std::move(items));
}

Tool make_tool(const std::shared_ptr<ClientSession>& session, const std::string& server, const Value& listed,
               const Secrets& secrets) {
  Tool tool{.name = server + "." + listed["name"].text_or_empty(),
            .description = listed[listed.find("description") ? "description" : "title"].text_or_empty(),
            .parameters = listed["inputSchema"]};
  if (!tool.parameters.is(Value::Type::object)) tool.parameters = Value::Object{{"type", "object"}};
  tool.call = [session, server, listed, secrets, name = tool.name](const Value& arguments,
                                                                   const Deadline& deadline) {
    net::Headers mirrored;
    add_mirrored(listed["inputSchema"], arguments, mirrored);
    const Value::Object call{{"name", listed["name"]},
                             {"arguments", arguments.is_null() ? Value::Object{} : arguments}};
    return session->request("tools/call", call, deadline, mirrored)
        .and_then(value_of)
        .map_error([&](const Error& error) {
          const bool is_tools_own = error.kind == ErrorKind::failure;
          return presented(is_tools_own ? name + " failed:" : fmt::format("MCP server `{}`", server), secrets,
                           error);
        });
  };
  return tool;
}

Result<Value::List> list_tools(ClientSession& session, const Deadline& deadline) {
  Value::List tools;
  Value::Object position;
  for (int pages = 0; pages < max_tool_pages; ++pages) {
    const auto page = session.request("tools/list", position, deadline);
    if (!page && page.error().kind == ErrorKind::failure)
      return unavailable("cannot list its tools: " + page.error().message);
    if (!page) return tl::unexpected(page.error());
    for (const Value& tool : (*page)["tools"].list_or_empty()) {
      // Such a tool can be called only as a task, which hag does not do.
      if (tool["execution"]["taskSupport"] != Value("required") && !tool["name"].text_or_empty().empty())
        tools.push_back(tool);
    }
    const Value& cursor = (*page)["nextCursor"];
    if (cursor.text_or_empty().empty()) return tools;
    position = {{"cursor", cursor}};
  }
  return unavailable(fmt::format("lists more than {} pages of tools", max_tool_pages));
}

// A misspelt name in `excludeTools` would hand a model the very tool that was meant to be kept from it.
Result<void> check_names(const std::vector<std::string>& wanted, const std::vector<std::string>& offered) {
  for (const std::string& name : wanted) {
    if (std::ranges::count(offered, name) == 0)
      return usage_error(fmt::format("has no tool `{}`", name), did_you_mean(name, offered));
  }
  return {};
}

Result<std::vector<Tool>> tools_of(const Config& config, const Secrets& secrets, const Deadline& deadline) {
  const auto session = std::make_shared<ClientSession>(config);
  HAG_TRY(session->open(deadline));
  const Value::List listed = HAG_TRY(list_tools(*session, deadline));
  std::vector<std::string> names;
  for (const Value& tool : listed) names.push_back(tool["name"].as_text());
  const std::vector<std::string>& included = config.included_tools ? *config.included_tools : names;
  if (config.included_tools) HAG_TRY(check_names(included, names));
  HAG_TRY(check_names(config.excluded_tools, names));

  std::set<std::string> wanted(included.begin(), included.end());
  for (const std::string& name : config.excluded_tools) wanted.erase(name);
  std::vector<Tool> tools;
  for (const Value& tool : listed) {
    if (wanted.erase(tool["name"].as_text()) > 0)
      tools.push_back(make_tool(session, config.name, tool, secrets));
  }
  return tools;
}

}  // namespace

Result<std::vector<Tool>> connect(const Config& config, const Secrets& secrets, const Deadline& deadline) {
  if (config.is_disabled) return {};
  hide_credentials(config, secrets);
  return tools_of(config, secrets, deadline).map_error([&](const Error& error) {
    return presented(fmt::format("MCP server `{}`", config.name), secrets, error);
  });
}

}  // namespace hag::mcp
