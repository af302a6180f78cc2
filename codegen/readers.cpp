#include "codegen/readers.hpp"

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

}  // namespace

Result<Imported> read_recording(std::string_view text, const ReadOptions& options) {
  const Result<Value> file =
      parse_value(without_last_commas(HAG_TRY(to_utf8(std::string(text)))), /*allow_comments=*/true);
  if (!file) {
    const bool is_other_encoding = file.error().code == ErrorCode::bad_encoding ||
                                   text.substr(0, 4).find('\0') != std::string_view::npos;
    return usage_error(file.error().message, is_other_encoding
                                                 ? std::vector<std::string>{"save it again as UTF-8"}
                                                 : std::vector<std::string>());
  }
  std::vector<std::string> hints;
  for (const Reader& reader : readers) {
    hints.push_back("hag reads " + std::string(reader.format));
    if (!reader.recognises(*file)) continue;
    if (reader.read != read_state_map && !(options.task + options.path).empty())
      return usage_error("--task and --path are for state maps");
    return reader.read(*file, options);
  }
  return usage_error("this is not a recording in a known format", std::move(hints));
}

}  // namespace hag::codegen
