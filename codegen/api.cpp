// The functions of <hag/codegen.hpp>.
#include <fmt/format.h>

#include <hag/codegen.hpp>

#include "codegen/readers.hpp"
#include "codegen/writers.hpp"
#include "runtime/ir/file.hpp"

namespace hag::codegen {

Result<hag::Recording> read(std::string_view text, std::vector<std::string>* notes) {
  Imported imported = HAG_TRY(read_recording(text, {}));
  if (notes != nullptr) *notes = std::move(imported.notes);
  return hag::Recording(std::move(imported.recording));
}

std::string to_json(const hag::Recording& recording) {
  return ir::dump_recording(recording.content());
}

Result<std::string> to_source(const hag::Recording& recording, std::string_view target) {
  std::vector<std::string_view> names;
  for (const Writer& writer : writers()) {
    if (writer.name == target) return writer.write(recording.content());
    names.push_back(writer.name);
  }
  return usage_error(fmt::format("there is no target `{}`", target),
                     {fmt::format("the targets are {}", fmt::join(names, ", "))});
}

}  // namespace hag::codegen
