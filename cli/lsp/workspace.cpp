#include "cli/lsp/workspace.hpp"

#include <fmt/format.h>

#include "cli/lsp/connection.hpp"
#include "runtime/core/files.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/builtins.hpp"

namespace hag::cli::lsp {

namespace fs = std::filesystem;

Document::Document(std::string its_uri, const fs::path& path, std::string text)
    : uri(std::move(its_uri)),
      identity(identity_of(path)),
      source(std::make_shared<grammar::Source>(path, std::move(text))) {}

fs::path Document::path_of(std::string_view import) const {
  return (path().parent_path() / import).lexically_normal();
}

const Outline& Document::outline() const {
  if (!outline_) outline_.emplace(source);
  return *outline_;
}

fs::path identity_of(const fs::path& path) {
  std::error_code problem;
  fs::path real = fs::weakly_canonical(path, problem);
  if (problem) return path;
  return real;
}

void Workspace::put(const std::string& uri, std::string text) {
  const std::optional<net::Url> url = net::parse_url(uri);
  const bool is_file = url && url->scheme == "file" && url->path.size() > 1;
  // A buffer with no file imports from the folder in which the editor started the server.
  const fs::path path = is_file ? fs::path(net::percent_decode(url->path)) : identity_of(".") / "untitled";
  buffers_[uri] = std::make_shared<Document>(uri, path, std::move(text));
}

SharedDocument Workspace::find(const std::string& uri) const {
  const auto found = buffers_.find(uri);
  return found != buffers_.end() ? found->second : nullptr;
}

SharedDocument Workspace::buffer_of(const fs::path& path) const {
  const fs::path identity = identity_of(path);
  for (const auto& [uri, document] : buffers_) {
    if (document->identity == identity) return document;
  }
  return nullptr;
}

std::string Workspace::uri_of(const fs::path& path) const {
  const SharedDocument buffer = buffer_of(path);
  return buffer ? buffer->uri : net::file_url(path);
}

Result<std::string> Workspace::read(const fs::path& path) const {
  if (const SharedDocument buffer = buffer_of(path)) return buffer->source->text();
  std::error_code problem;
  // A pipe would hold up the server for good.
  if (fs::is_other(path, problem))
    return failure(fmt::format("cannot read {}: it is not a file", path.string()));
  if (fs::file_size(path, problem) > max_message_bytes && !problem)
    return failure(
        fmt::format("{} is over {} MiB, the limit in an editor", path.string(), max_message_bytes >> 20));
  std::string text = HAG_TRY(read_file(path));
  // An editor that opens the file will not count it.
  if (text.starts_with(grammar::byte_order_mark)) text.erase(0, grammar::byte_order_mark.size());
  return text;
}

SharedDocument Workspace::imported(const Document& importer, const std::string& import) const {
  const auto& modules = stdlib::library().modules;
  if (const auto standard = modules.find(import); standard != modules.end())
    return std::make_shared<Document>("", standard->first, std::string(standard->second));
  const fs::path path = importer.path_of(import);
  if (SharedDocument buffer = buffer_of(path)) return buffer;
  Result<std::string> text = read(path);
  return text ? std::make_shared<Document>(net::file_url(path), path, std::move(*text)) : nullptr;
}

tl::expected<interpreter::Program, interpreter::Diagnostics> Workspace::load(
    const Document& document, const stdlib::Library& library) const {
  return interpreter::load_program(document.path(), document.source->text(), library,
                                   [this](const fs::path& path) { return read(path); });
}

}  // namespace hag::cli::lsp
