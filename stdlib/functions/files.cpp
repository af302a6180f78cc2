// Built-in functions that read and write files and the environment.
#include "runtime/core/files.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "runtime/core/confinement.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/functions/csv.hpp"
#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/functions/ledger.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

Result<std::filesystem::path> path_in(const Call& call) {
  const std::string& path = call.arguments[0].as_text();
  if (path.empty() || path.find('\0') != std::string::npos) {
    return failure(fmt::format("{} is not a file's name", describe(call.arguments[0])));
  }
  return path;
}

template <class Parse>
Result<Value> read_parsed(const Call& call, Parse parse) {
  const std::filesystem::path path = call.folder / HAG_TRY(path_in(call));
  const bool takes_encoding = call.arguments.size() > 1;
  Result<std::string> text = read_text_file(path, takes_encoding ? call.arguments[1].text_or_empty() : "");
  if (!text && takes_encoding && text.error().hints == std::vector<std::string>{"save it as UTF-8"})
    text.error().hints[0] += ", or give its encoding after the path, such as \"windows-1252\"";
  Result<Value> value = parse(HAG_TRY(std::move(text)));
  if (!value) value.error().message = fmt::format("cannot read {}: {}", path.string(), value.error().message);
  return value;
}

Result<Value> write_bytes(const Call& call, std::string_view bytes) {
  const std::filesystem::path path = HAG_TRY(path_in(call));
  const std::filesystem::path file = real_path(path);
  HAG_TRY(write_output(path, bytes));
  Ledger& ledger = RunOutput::of_thread().ledger;
  ledger.forget(file);
  ledger.note(file, 0, bytes);
  return Value();
}

Result<void> note_in_run(std::span<const Addition> additions) {
  RunOutput& run = RunOutput::of_thread();
  for (const Addition& next : additions) {
    HAG_TRY(run.check_not_repeated(next));
    run.ledger.note(next.file, next.offset, next.text);
  }
  return {};
}

Result<Value> parse_lines(std::string_view text) {
  Value::List values;
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (trimmed(line).empty()) continue;
    Result<Value> value = parse_value(line);
    if (!value) return failure(fmt::format("line {} is not JSON", number), {value.error().message});
    values.push_back(std::move(*value));
    HAG_TRY(check_list_size(values.size()));
  }
  return values;
}

Result<Value> append_to_file(const Call& call, NewRows::Format format) {
  const Value& given = call.arguments[1];
  NewRows batch{format, HAG_TRY(path_in(call))};
  HAG_TRY(require_access(batch.path));
  HAG_TRY(check_depth(given));
  batch.rows = given.is(Value::Type::list) ? given.as_list() : Value::List{given};
  for (const Value& row : batch.rows) {
    if (format == NewRows::Format::csv && (!row.is(Value::Type::object) || row.as_object().empty()))
      return wrong_type("`append_csv`", "rows that are objects with fields", row);
  }
  if (batch.rows.empty()) return Value();
  if (write_guard()) HAG_TRY(write_guard()(real_path(batch.path), Writing::appends));
  if (held_rows() != nullptr) {
    held_rows()->push_back(std::move(batch));
  } else {
    HAG_TRY(append_rows({&batch, 1}, note_in_run));
  }
  return Value();
}

}  // namespace

Result<Value> env(const Call& call) {
  const std::optional<std::string> value = find_environment_variable(call.arguments[0].as_text());
  return value ? Value(*value) : call.arguments[1];
}

Result<Value> read_text(const Call& call) {
  return read_parsed(call, [](std::string text) { return Value(std::move(text)); });
}

Result<Value> read_json(const Call& call) {
  return read_parsed(call, [](std::string_view text) { return parse_value(text); });
}

Result<Value> read_jsonl(const Call& call) {
  return read_parsed(call, parse_lines);
}

Result<Value> read_csv(const Call& call) {
  return read_parsed(
      call, [&](std::string_view text) { return parse_csv(text, call.arguments[2].text_or_empty()); });
}

Result<Value> write_text(const Call& call) {
  return write_bytes(call, call.arguments[1].as_text());
}

Result<Value> write_json(const Call& call) {
  HAG_TRY(check_depth(call.arguments[1]));
  return write_bytes(call, dump_value(call.arguments[1], 2) + "\n");
}

Result<Value> write_csv(const Call& call) {
  return write_bytes(call, HAG_TRY(format_csv(call.arguments[1].as_list())));
}

Result<Value> append_csv(const Call& call) {
  return append_to_file(call, NewRows::Format::csv);
}

Result<Value> append_jsonl(const Call& call) {
  return append_to_file(call, NewRows::Format::json_lines);
}

}  // namespace hag::stdlib
