// What steps do differently when the browser may be on another machine.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

inline constexpr size_t max_remote_upload_bytes = size_t{50} << 20;

bool is_remote(Context& context);

// Gives the files at these paths of ours to a file input.
Result<void> send_files(Context& context, const FrameRef& frame, const protocol::Node& input,
                        const Value::List& paths, const Deadline& deadline);

// Copies a download from the browser's disk to a temporary file of ours, whose path it gives.
Result<std::filesystem::path> fetch_download(Context& context, const std::string& id,
                                             const Deadline& deadline);

// A connection that dies in silence looks like a page that hangs. Gives the error that is true.
Error blame_connection(Context& context, Error error);

}  // namespace hag::browser
