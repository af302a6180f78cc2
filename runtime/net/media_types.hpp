// What kind of content a file has, by the ending of its name.
#pragma once

#include <filesystem>
#include <string>

namespace hag::net {

// Such as "text/html"; "application/octet-stream" for an ending that is not known.
std::string media_type(const std::filesystem::path& file);

// For a Content-Type header: the same, with UTF-8 named for text.
std::string content_type(const std::filesystem::path& file);

}  // namespace hag::net
