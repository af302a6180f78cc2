// A script and all that it imports, read and checked.
#pragma once

#include <filesystem>
#include <hag/value.hpp>
#include <map>
#include <memory>
#include <set>
#include <tl/expected.hpp>
#include <unordered_map>
#include <vector>

#include "grammar/diagnostic.hpp"
#include "grammar/syntax.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag {
class Page;
}

namespace hag::interpreter {

using grammar::Diagnostic;
using Diagnostics = std::vector<Diagnostic>;

inline constexpr double default_max_pages = 1000;  // For `every page`.

struct Module;
class Lock;

template <class Declaration>
struct Declared {
  const Declaration* declaration;
  const Module* module;
};

// One file.
struct Module {
  grammar::Script script;
  std::filesystem::path folder;
  std::shared_ptr<Lock> lock;  // Null unless it was read from a .hag file.
  bool is_standard = false;    // Whether it is one of the `std/…` modules.

  // Its own, and those of the files that it imports.
  std::map<std::string_view, Declared<grammar::Function>> functions;
  std::map<std::string_view, Declared<grammar::Schema>> schemas;
  std::map<std::string_view, Declared<grammar::McpServer>> servers;

  // The tools of a program that embeds hag. It calls each with one object.
  std::set<std::string> host_tools;

  // The checker fills in these four.
  std::unordered_map<const grammar::Type*, Value> json_schemas;  // For AI steps and actions' parameters.
  std::set<std::string_view> names_used_by_functions;
  std::set<void (*)(Page&)> preparations;  // Those of the built-in functions that it calls.
  bool turns_pages = false;

  const Module* paging = nullptr;  // If it does, std/paging, whose functions do the work.

  // Only for an entry at a prompt: the file whose top level it adds to, and the variables that are there.
  const Module* home = nullptr;
  std::vector<std::string_view> inherited_names;

  const grammar::Source& source() const { return *script.source; }
  // Whose top-level variables its code sees.
  const Module* top_level() const { return home != nullptr ? home : this; }
};

struct Program {
  std::vector<std::unique_ptr<Module>> modules;  // Each after those that it imports.

  const Module& main() const { return *modules.back(); }
};

// Gives every error that can be found without running anything, in the order of the text.
tl::expected<Program, Diagnostics> load_program(const std::filesystem::path& file,
                                                const stdlib::Library& library);

using ReadImport = std::function<Result<std::string>(const std::filesystem::path&)>;

// The same, for text that need not be what the file holds. With `read_import`, neither need its imports.
tl::expected<Program, Diagnostics> load_program(const std::filesystem::path& file, std::string text,
                                                const stdlib::Library& library,
                                                const ReadImport& read_import = {});

// The same for text that may call these tools of the program that runs it.
tl::expected<Program, Diagnostics> load_hosted(const std::filesystem::path& file, std::string text,
                                               const stdlib::Library& library,
                                               std::set<std::string> host_tools);

// The same for an entry at a prompt. It knows `variables`, and all that `previous` declares or knows.
tl::expected<Program, Diagnostics> load_entry(std::string text, const Module& previous,
                                              std::vector<std::string_view> variables,
                                              const stdlib::Library& library);

}  // namespace hag::interpreter
