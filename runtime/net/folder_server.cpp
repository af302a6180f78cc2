#include "runtime/net/folder_server.hpp"

#include <algorithm>

#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/gate.hpp"
#include "runtime/net/media_types.hpp"
#include "runtime/net/url.hpp"

namespace hag::net {
namespace {

// This covers `..`, as well as .env and .git.
bool is_hidden_part(const std::filesystem::path& part) {
  return part.native().starts_with('.') && part != ".well-known";
}

Reply reply_from_folder(const std::filesystem::path& folder, const HttpRequest& request) {
  // No reply allows another origin to read it, so only the host needs checking.
  const HttpRequest addressed{.headers = {{"Host", header_value(request.headers, "Host")}}};
  if (const auto refusal = check_host_and_origin(addressed))
    return plain_reply(refusal->status, refusal->message);
  if (request.method != "GET" && request.method != "HEAD") {
    Reply refusal = plain_reply(405, "a served folder answers only GET and HEAD");
    refusal.headers.emplace_back("Allow", "GET, HEAD");
    return refusal;
  }
  const std::string_view target = path_of(request);
  const std::filesystem::path way = std::filesystem::path(percent_decode(target)).relative_path();
  if (way.native().find('\0') != std::string::npos || std::ranges::any_of(way, is_hidden_part))
    return plain_reply(404, "not found");

  std::error_code ignored;
  const std::filesystem::path place = folder / way;
  for (const auto& file : {place, std::filesystem::path(place) += ".html", place / "index.html"}) {
    if (!std::filesystem::is_regular_file(file, ignored)) continue;
    // The page's relative links need the slash.
    if (file == place / "index.html" && !target.ends_with('/')) {
      const std::string query = request.url.substr(target.size());
      return {.status = 307,
              .headers = {{"Location", "/" + percent_encode(way.native(), "/") + "/" + query}}};
    }
    Result<std::string> content = read_file(file);
    if (!content) return plain_reply(500, content.error().message);
    return {.headers = {{"Content-Type", content_type(file)}, {"Cache-Control", "no-cache"}},
            .body = std::move(*content)};
  }
  return plain_reply(404, "not found");
}

}  // namespace

Result<void> check_servable(const std::filesystem::path& folder) {
  if (std::error_code ignored; std::filesystem::is_directory(folder, ignored)) return {};
  return usage_error("cannot serve " + folder.string() + ": there is no such folder");
}

Result<std::unique_ptr<HttpServer>> serve_folder(const std::filesystem::path& folder, int port) {
  HAG_TRY(check_servable(folder));
  // Each of 64 jobs keeps up to six connections.
  return HttpServer::start({.port = port, .max_connections = 1024}, [folder](const HttpRequest& request) {
    return reply_from_folder(folder, request);
  });
}

}  // namespace hag::net
