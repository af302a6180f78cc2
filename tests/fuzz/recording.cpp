// A recording that can be read makes a script that parses, and survives being saved as hag's own.
#include <hag/json.hpp>

#include "codegen/import/formats.hpp"
#include "codegen/readers.hpp"
#include "codegen/writers.hpp"
#include "grammar/parse.hpp"
#include "runtime/ir/file.hpp"
#include "tests/fuzz/targets.hpp"

namespace hag::fuzz {
namespace {

bool is_past_a_limit(const Error& error) {
  return error.message.find(" more than ") != std::string::npos;
}

void try_as_script(const ir::Recording& recording, bool is_own) {
  const Result<std::string> text = codegen::write_hag(recording);
  if (!text) {
    // Only hag's own formats can spell what the language cannot.
    require(is_own || is_past_a_limit(text.error()), "a recording makes a script", text.error().message);
    return;
  }
  const auto script = grammar::parse(std::make_shared<const grammar::Source>("output", *text));
  require(script.has_value(), "the script parses", script ? "" : grammar::render(script.error()));
}

void try_as_own(const ir::Recording& recording) {
  const std::string saved = ir::dump_recording(recording);
  const Result<codegen::Imported> again = codegen::read_recording(saved, {});
  if (!again && is_past_a_limit(again.error())) return;
  require(again.has_value(), "a saved recording can be read", again ? "" : again.error().message);
  const std::string before = codegen::hag_statements(recording.flow);
  const std::string after = codegen::hag_statements(again->recording.flow);
  require(before == after, "saving keeps the steps", before + "\nbecame\n" + after);
}

}  // namespace

bool try_playwright(std::string_view input) {
  const Result<codegen::Imported> imported = codegen::read_recording(input, {});
  if (!codegen::is_playwright_source(input)) return false;
  if (imported) try_as_script(imported->recording, parse_value(input).has_value());
  return true;
}

bool try_recording(std::string_view input, bool (*is_of_format)(const Value& file)) {
  const Value file = parse_value(input).value_or(Value());
  if (!file.is_null() && !is_of_format(file)) return false;
  // Readers ignore these fields, so they can stand for the flags.
  const codegen::ReadOptions options{file["--url"].text_or_empty(), file["--task"].text_or_empty(),
                                     file["--path"].text_or_empty()};
  const Result<codegen::Imported> imported = codegen::read_recording(input, options);
  if (!imported) return true;
  const bool is_own = file.is_null() || ir::is_hag_recording(file) ||
                      (codegen::is_state_map(file) && !file["version"].is_null());
  try_as_script(imported->recording, is_own);
  try_as_own(imported->recording);
  // The other languages may refuse it. They take turns, for speed.
  const std::span<const codegen::Writer> others = codegen::writers().subspan(1);
  std::ignore = others[input.size() % others.size()].write(imported->recording);
  return true;
}

}  // namespace hag::fuzz
