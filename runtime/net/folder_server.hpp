// Serves the files of a folder to this machine alone.
#pragma once

#include <filesystem>

#include "runtime/net/http_server.hpp"

namespace hag::net {

// `/a` is the file a, or a.html, or a/index.html. Names that start with a dot are not served. Port 0 is any
// free one.
Result<std::unique_ptr<HttpServer>> serve_folder(const std::filesystem::path& folder, int port);

Result<void> check_servable(const std::filesystem::path& folder);

}  // namespace hag::net
