#include "codegen/readers.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "codegen/import/formats.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/encoding.hpp"
#include "runtime/core/json.hpp"
#include "runtime/ir/file.hpp"

namespace hag::codegen {
namespace {

struct Reader {
  std::string_view format;
  bool (*recognises)(const Value& file);
  Result<Imported> (*read)(const Value& file, const ReadOptions& options);
};

Result<Imported> read_own_recording(const Value& file, const ReadOptions& options) {
  using namespace ir;
  ir::Recording own = HAG_TRY(parse_recording(file));
  if (options.start_url.empty()) return Imported{std::move(own)};
  const Statement start{Act{"open", {term_of(options.start_url)}}};
  const Act* first = own.flow.empty() ? nullptr : own.flow[0].as<Act>();
  const bool opens_first = first != nullptr && operand_index(first->verb, OperandRole::address) &&
                           !has_trait(first->verb, Trait::opens_tab);
  if (opens_first) own.flow.erase(own.flow.begin());
  own.flow.insert(own.flow.begin(), start);
  return Imported{std::move(own)};
}

constexpr std::array readers = {
    Reader{"its own recordings", ir::is_hag_recording, read_own_recording},
    Reader{"HyperAgent action caches", is_hyperagent_cache, read_hyperagent_cache},
    Reader{"Stagehand caches", is_stagehand_cache, read_stagehand_cache},
    Reader{"browser-use histories", is_browser_use_history, read_browser_use_history},
    Reader{"Selenium IDE projects (.side)", is_selenium_project, read_selenium_project},
    Reader{"Chrome DevTools Recorder flows (JSON)", is_recorder_flow, read_recorder_flow},
    Reader{"state maps of agent-browser's mapper and of `hag map`", is_state_map, read_state_map},
};

// A space takes the place of each comma after a last item, so that errors keep their columns.
std::string without_last_commas(std::string json) {
  size_t comma = std::string::npos;
  for (size_t at = 0; at < json.size(); ++at) {
    const std::string_view two = std::string_view(json).substr(at, 2);
    if (two == "//" || two == "/*") {
      at = std::min(json.find(two == "//" ? "\n" : "*/", at + 2), json.size()) + (two == "//" ? 0 : 1);
    } else if (std::isspace(static_cast<unsigned char>(json[at])) == 0) {
      if ((json[at] == ']' || json[at] == '}') && comma != std::string::npos) json[comma] = ' ';
      comma = json[at] == ',' ? at : std::string::npos;
      if (json[at] != '"') continue;
      for (++at; at < json.size() && json[at] != '"';) at += json[at] == '\\' ? 2 : 1;
    }
  }
  return json;
}

// Whether an error in its JSON is worth telling. The zeros of UTF-16 with no mark do not count.
bool resembles_recording(std::string text) {
  static const RE2 resembling(
      R"((?s)^(\xEF\xBB\xBF)?(\s|//[^\n]*\n|/\*.*?\*/)*[{\[].*["'](steps|commands?|selectors|edges|model_output|actionType|actions)["']\s*:)",
      RE2::Latin1);
  std::erase(text, '\0');
  return RE2::PartialMatch(text, resembling);
}

tl::unexpected<Error> unknown_format() {
  std::vector<std::string> hints = {
      "hag reads Playwright's tests and programs, in TypeScript, JavaScript or Python"};
  for (const Reader& reader : readers) hints.push_back("hag reads " + std::string(reader.format));
  return usage_error("this is not a recording in a known format", std::move(hints));
}

Result<void> require_no_map_flags(const ReadOptions& options) {
  if ((options.task + options.path).empty()) return {};
  return usage_error("--task and --path are for state maps");
}

Result<Imported> read_other_than_json(const std::string& text, const Error& problem,
                                      const ReadOptions& options) {
  static const RE2 valid("(?s).*");
  const std::vector<std::string> resave = {"save it again as UTF-8"};
  if (resembles_recording(text)) {
    const bool is_other_encoding =
        problem.code == ErrorCode::bad_encoding || text.substr(0, 4).find('\0') != std::string::npos;
    return usage_error(problem.message, is_other_encoding ? resave : std::vector<std::string>());
  }
  if (!is_playwright_source(text))
    return problem.code == ErrorCode::too_large ? usage_error(problem.message) : unknown_format();
  if (!RE2::FullMatch(text, valid)) return usage_error("the file is not UTF-8", resave);
  HAG_TRY(require_no_map_flags(options));
  return read_playwright_source(text, options);
}

}  // namespace

Result<Imported> read_recording(std::string_view bytes, const ReadOptions& options) {
  const std::string text = HAG_TRY(to_utf8(std::string(bytes)));
  const Result<Value> file = parse_value(without_last_commas(text), /*allow_comments=*/true);
  if (!file) return read_other_than_json(text, file.error(), options);
  for (const Reader& reader : readers) {
    if (!reader.recognises(*file)) continue;
    if (reader.read != read_state_map) HAG_TRY(require_no_map_flags(options));
    return reader.read(*file, options);
  }
  return unknown_format();
}

}  // namespace hag::codegen
