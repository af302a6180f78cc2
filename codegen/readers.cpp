#include "codegen/readers.hpp"

#include <array>

#include "codegen/hyperagent.hpp"
#include "runtime/core/json.hpp"
#include "runtime/recording/file.hpp"

namespace hag::codegen {
namespace {

struct Reader {
  std::string_view format;
  bool (*recognises)(const Value& file);
  Result<Imported> (*read)(const Value& file, const ReadOptions& options);
};

Result<Imported> read_own_recording(const Value& file, const ReadOptions& /*options*/) {
  return recording::parse_recording(file).map(
      [](recording::Recording own) { return Imported{std::move(own)}; });
}

constexpr std::array readers = {
    Reader{"its own recordings", recording::is_hag_recording, read_own_recording},
    Reader{"HyperAgent action caches", is_hyperagent_cache, read_hyperagent_cache},
};

}  // namespace

Result<Imported> read_recording(std::string_view text, const ReadOptions& options) {
  if (text.substr(0, 4).find('\0') != std::string_view::npos) {
    return usage_error("this is UTF-16 or binary, not UTF-8", {"save it again as UTF-8"});
  }
  const Result<Value> file = parse_value(text, /*allow_comments=*/true);
  if (!file) return usage_error(file.error().message);
  std::vector<std::string> hints;
  for (const Reader& reader : readers) {
    if (reader.recognises(*file)) return reader.read(*file, options);
    hints.push_back("hag reads " + std::string(reader.format));
  }
  return usage_error("this is not a recording in a known format", std::move(hints));
}

}  // namespace hag::codegen
