// The public Recording.
#include <hag/recording.hpp>

#include "runtime/ir/flow.hpp"

namespace hag {

Recording::Recording() : Recording(ir::Recording()) {}

Recording::Recording(ir::Recording content)
    : content_(std::make_shared<const ir::Recording>(std::move(content))) {}

}  // namespace hag
