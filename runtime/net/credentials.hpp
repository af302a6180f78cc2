// Hides the credentials that nobody has declared, such as a session's token, by the names that they travel
// under.
#pragma once

#include <string>
#include <string_view>

namespace hag::net {

bool names_credential(std::string_view name);

std::string mask_address(std::string url);
// Gives the value.
std::string mask_header(std::string_view name, const std::string& value);
// A form or JSON, of this media type.
std::string mask_body(const std::string& body, const std::string& type);

}  // namespace hag::net
