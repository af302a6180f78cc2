// Scripts as the editor has them: the text of its buffers, and for the rest, that of the files.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "cli/lsp/place.hpp"
#include "interpreter/check/program.hpp"

namespace hag::cli::lsp {

// One version of a script.
class Document {
 public:
  Document(std::string its_uri, const std::filesystem::path& path, std::string text);

  std::filesystem::path path() const { return source->name(); }
  std::filesystem::path path_of(std::string_view import) const;
  const Outline& outline() const;
  Place place(std::uint32_t offset) const { return place_at(*source, outline(), offset); }

  std::string uri;                 // Empty for a standard module.
  std::filesystem::path identity;  // The same by whichever link the file is reached.
  std::shared_ptr<const grammar::Source> source;

 private:
  mutable std::optional<Outline> outline_;  // Most versions are gone before anyone asks.
};

using SharedDocument = std::shared_ptr<const Document>;

std::filesystem::path identity_of(const std::filesystem::path& path);

class Workspace {
 public:
  void put(const std::string& uri, std::string text);
  void remove(const std::string& uri) { buffers_.erase(uri); }
  // Null unless it is open.
  SharedDocument find(const std::string& uri) const;
  std::string uri_of(const std::filesystem::path& path) const;

  // Null if it cannot be read.
  SharedDocument imported(const Document& importer, const std::string& import) const;

  tl::expected<interpreter::Program, interpreter::Diagnostics> load(const Document& document,
                                                                    const stdlib::Library& library) const;

 private:
  SharedDocument buffer_of(const std::filesystem::path& path) const;
  Result<std::string> read(const std::filesystem::path& path) const;

  std::map<std::string, SharedDocument> buffers_;  // By URI.
};

}  // namespace hag::cli::lsp
