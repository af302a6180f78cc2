// Lays the OpenAPI document out as a page.
#include <fmt/format.h>
#include <re2/re2.h>

#include "cli/serve/openapi.hpp"
#include "embedded/doc_style.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/markup.hpp"

namespace hag::cli::serve {
namespace {

std::string prose(const Value& text) {
  static const RE2 code("`([^`]*)`");
  std::string html = escape_markup(text.text_or_empty());
  RE2::GlobalReplace(&html, code, R"(<code>\1</code>)");
  return html;
}

std::string type_of(const Value& schema) {
  if (const std::string& way = schema["$ref"].text_or_empty(); !way.empty())
    return fmt::format(R"(<a href="#{0}">{0}</a>)", way.substr(way.rfind('/') + 1));
  if (schema["type"] == "array") return "list of " + type_of(schema["items"]);
  std::vector<std::string> choices;
  for (const Value& choice : schema["oneOf"].list_or_empty()) choices.push_back(type_of(choice));
  for (const Value& word : schema["enum"].list_or_empty())
    choices.push_back(fmt::format("<code>{}</code>", word.as_text()));
  if (!choices.empty()) return fmt::format("{}", fmt::join(choices, " | "));
  if (const Value* most = schema.find("maximum"))
    return fmt::format("integer, {} to {}", to_string(schema["minimum"]), to_string(*most));
  return schema["type"].is(Value::Type::text) ? schema["type"].as_text() : "any value";
}

std::string row(std::string_view name, std::string_view remark, const std::string& type, const Value& text) {
  return fmt::format("<tr><th><code>{}</code> <small>{}</small><td>{}<td>{}\n", name, remark, type,
                     prose(text));
}

std::string table(std::string_view caption, const std::string& rows) {
  return rows.empty() ? "" : fmt::format("<table><caption>{}</caption>\n{}</table>\n", caption, rows);
}

std::string operation_body(const Value& operation) {
  std::string request;
  for (const Value& given : operation["parameters"].list_or_empty()) {
    const Value& parameter = resolved(given);
    request += row(parameter["name"].as_text(), parameter["in"].as_text(), type_of(parameter["schema"]),
                   parameter["description"]);
  }
  if (const Value* body = operation.find("requestBody"))
    request += row("body", "JSON", type_of((*body)["content"]["application/json"]["schema"]), {});
  std::string responses;
  for (const auto& [status, given] : operation["responses"].as_object()) {
    const Value& response = resolved(given);
    const Value* json = response["content"].find("application/json");
    responses += row(status, "", json != nullptr ? type_of((*json)["schema"]) : "", response["description"]);
  }
  return fmt::format("<p>{}. {}</p>\n{}{}", prose(operation["summary"]), prose(operation["description"]),
                     table("Request", request), table("Responses", responses));
}

std::string schema_body(const Value& schema) {
  std::string html = fmt::format("<p>{}</p>\n", prose(schema["description"]));
  if (schema["type"] != "object") return html + fmt::format("<p>{}</p>\n", type_of(schema));
  std::string fields;
  const Value::List& required = schema["required"].list_or_empty();
  for (const auto& [name, field] : schema["properties"].as_object()) {
    const bool is_required = std::ranges::find(required, Value(name)) != required.end();
    fields += row(name, is_required ? "" : "optional", type_of(field), field["description"]);
  }
  html += table("Fields", fields);
  for (const Value& example : schema["examples"].list_or_empty())
    html += fmt::format("<pre>{}</pre>\n", escape_markup(dump_value(example, 2)));
  return html;
}

}  // namespace

std::string doc_page() {
  const Value& document = openapi_document();
  std::string contents;
  std::string sections;
  const auto add = [&](const std::string& id, const std::string& title, const std::string& body) {
    contents += fmt::format("<a href=\"#{}\">{}</a>\n", id, title);
    sections += fmt::format("<section id=\"{}\"><h3>{}</h3>\n{}</section>\n", id, title, body);
  };
  const auto begin = [&](std::string_view title) {
    contents += fmt::format("<strong>{}</strong>\n", title);
    sections += fmt::format("<h2>{}</h2>\n", title);
  };
  begin("Routes");
  for (const auto& [path, operations] : document["paths"].as_object()) {
    for (const auto& [method, operation] : operations.as_object()) {
      add(operation["operationId"].as_text(), fmt::format(R"(<b class="{0}">{0}</b> {1})", method, path),
          operation_body(operation));
    }
  }
  begin("Types");
  for (const auto& [name, schema] : document["components"]["schemas"].as_object())
    add(name, name, schema_body(schema));
  return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>hag server</title><style>{}</style>
<nav>{}</nav>
<main><h1>hag server</h1><p>{} Generate a client from <a href="openapi.json">openapi.json</a>.</p>
{}</main>
)",
                     embedded::doc_style, contents, prose(document["info"]["description"]), sections);
}

}  // namespace hag::cli::serve
