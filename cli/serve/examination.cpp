#include "cli/serve/examination.hpp"

#include <algorithm>

#include "cli/serve/openapi.hpp"
#include "cli/serve/order.hpp"
#include "cli/serve/problem.hpp"
#include "codegen/readers.hpp"
#include "codegen/writers.hpp"
#include "runtime/core/json.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::serve {
namespace {

Result<Value> code_for(const Value& conversion) {
  HAG_TRY(check_against("Conversion", conversion));
  codegen::ReadOptions options;
  options.task = conversion["task"].text_or_empty();
  options.path = conversion["path"].text_or_empty();
  if (!conversion["start_url"].is_null()) {
    const std::optional<net::Url> url = net::parse_typed_url(conversion["start_url"].as_text());
    if (!url) return usage_error("`start_url` is not a URL");
    options.start_url = url->text();
  }
  const std::string to = conversion["to"].is_null() ? "hag" : conversion["to"].as_text();
  const auto writer = std::ranges::find(codegen::writers(), to, &codegen::Writer::name);
  const codegen::Imported imported =
      HAG_TRY(codegen::read_recording(dump_value(conversion["recording"]), options));
  const std::string source = HAG_TRY(writer->write(imported.recording));
  return Value::Object{{"source", source},
                       {"notes", Value::List(imported.notes.begin(), imported.notes.end())}};
}

}  // namespace

Value examine(const Value& question, const stdlib::Library& library) {
  if (const Value* order = question.find("check")) return find_problem(*order, library);
  const Result<Value> code = code_for(question["convert"]);
  return code ? *code : problem_of(code.error());
}

bool is_question(const Value& message) {
  return message.find("check") != nullptr || message.find("convert") != nullptr;
}

}  // namespace hag::cli::serve
