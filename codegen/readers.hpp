// From another tool's recording to a Recording.
#pragma once

#include <hag/error.hpp>
#include <string_view>

#include "codegen/import/imported.hpp"

namespace hag::codegen {

// The format is recognised from the content.
Result<Imported> read_recording(std::string_view bytes, const ReadOptions& options);

}  // namespace hag::codegen
