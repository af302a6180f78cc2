// Who may talk to a server of ours: holders of its token, and never a page of another site.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/net/request_reader.hpp"

namespace hag::net {

// 32 unguessable hexadecimal digits.
std::string random_token();

// 403 unless Host names loopback or one of `hosts`, and Origin, if there is one, is that same host and port.
// A site that points its own name at this machine therefore gets nothing.
std::optional<Refusal> check_host_and_origin(const HttpRequest& request,
                                             const std::vector<std::string>& hosts = {});

// A link opened in a browser can carry a token only in its query.
enum class TokenPlace { header, header_or_query };

// 401 unless the request has `Authorization: Bearer TOKEN` or, where allowed, `?token=TOKEN`.
std::optional<Refusal> check_token(const HttpRequest& request, const std::string& token, TokenPlace place);

}  // namespace hag::net
