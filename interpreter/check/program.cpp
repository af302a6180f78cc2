#include "interpreter/check/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/parse.hpp"
#include "interpreter/check/assertions.hpp"
#include "interpreter/check/checker.hpp"
#include "interpreter/check/lock.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_import_depth = 100;

// Such a module keeps to itself the names that start with an underscore.
bool is_standard(const std::string& path) {
  return path.starts_with("std/") && !path.ends_with(".hag");
}

class Loader {
 public:
  Loader(const stdlib::Library& library, ReadImport read_import)
      : library_(library), read_import_(std::move(read_import)) {}

  tl::expected<Program, Diagnostics> load_main(const fs::path& file, std::string text) {
    load(file, identity_of(file), std::move(text));
    if (!problems_.empty()) return tl::unexpected(std::move(problems_));
    return std::move(program_);
  }

  tl::expected<Program, Diagnostics> load_after(const Module& previous, std::string text,
                                                std::vector<std::string_view> variables) {
    previous_ = &previous;
    variables_ = std::move(variables);
    return load_main(previous.folder / "<repl>", std::move(text));
  }

  tl::expected<Program, Diagnostics> load_with_tools(const fs::path& file, std::string text,
                                                     std::set<std::string> host_tools) {
    host_tools_ = std::move(host_tools);
    return load_main(file, std::move(text));
  }

 private:
  struct Importer {
    std::string identity;
    std::string name;
  };

  static std::string identity_of(const fs::path& file) {
    std::error_code problem;
    const fs::path real = fs::canonical(file, problem);
    return problem ? file : real;
  }

  // Null if the file, or one that it imports, cannot be read as a script.
  const Module* load(const fs::path& file, const std::string& identity, std::string text) {
    loaded_[identity] = nullptr;
    const auto source = std::make_shared<const grammar::Source>(file, std::move(text));
    auto script = grammar::parse(source);
    if (!script) {
      std::ranges::move(grammar::find_syntax_errors(source, did_you_mean), std::back_inserter(problems_));
      return nullptr;
    }
    auto module =
        std::make_unique<Module>(Module{.script = std::move(*script), .folder = file.parent_path()});
    module->is_standard = library_.modules.contains(source->name());
    Diagnostics found = declare_own_names(*module);
    module->host_tools = host_tools_;
    std::erase_if(module->host_tools,
                  [&](const std::string& name) { return module->functions.contains(name); });
    importers_.push_back({identity, file});
    const bool is_whole = take_imports(*module, found);
    if (previous_ != nullptr && importers_.size() == 1) inherit(*module);
    // Without its imports, a file would seem full of unknown names.
    if (is_whole) {
      check_module(*module, library_, found);
      check_assertions(*module, library_, found);
    }
    if (module->turns_pages) module->paging = resolve(*module, "std/paging").value_or(nullptr);
    importers_.pop_back();
    std::ranges::stable_sort(found, {}, [](const Diagnostic& problem) { return problem.span.begin; });
    std::ranges::move(found, std::back_inserter(problems_));
    if (!is_whole) return nullptr;
    std::error_code ignored;
    if (lower_ascii(file.extension().string()) == ".hag" && fs::is_regular_file(file, ignored)) {
      module->lock = std::make_shared<Lock>(*module);
      if (auto read = module->lock->load(library_); !read) problems_.push_back(std::move(read.error()));
    }
    program_.modules.push_back(std::move(module));
    return loaded_[identity] = program_.modules.back().get();
  }

  // What the entry itself declares or imports replaces what was there.
  void inherit(Module& entry) {
    entry.home = previous_->top_level();
    entry.inherited_names = std::move(variables_);
    entry.functions.insert(previous_->functions.begin(), previous_->functions.end());
    entry.schemas.insert(previous_->schemas.begin(), previous_->schemas.end());
    entry.servers.insert(previous_->servers.begin(), previous_->servers.end());
  }

  static Diagnostics declare_own_names(Module& module) {
    Diagnostics found;
    const auto declare = [&](auto& table, const auto* declaration) {
      if (declaration == nullptr) return;
      const auto [entry, is_new] = table.insert({declaration->name.text, {declaration, &module}});
      if (is_new) return;
      const int line = module.source().position(entry->second.declaration->name.span.begin).line;
      found.push_back({fmt::format("`{}` is already defined, on line {}", declaration->name.text, line),
                       module.script.source, declaration->name.span});
    };
    for (const grammar::Statement& statement : module.script.statements) {
      declare(module.functions, statement.as<grammar::Function>());
      declare(module.schemas, statement.as<grammar::Schema>());
      declare(module.servers, statement.as<grammar::McpServer>());
    }
    return found;
  }

  bool take_imports(Module& module, Diagnostics& found) {
    bool is_whole = true;
    for (const grammar::Statement& statement : module.script.statements) {
      const auto* import = statement.as<grammar::Import>();
      if (import == nullptr) continue;
      const auto report = [&](std::string message, std::vector<std::string> hints) {
        found.push_back({std::move(message), module.script.source, import->path.span, std::move(hints)});
      };
      const Result<const Module*> imported = resolve(module, import->path.text);
      if (!imported) report(imported.error().message, imported.error().hints);
      if (!imported || *imported == nullptr) {
        is_whole = false;
        continue;
      }
      const auto take = [&](auto& table, const auto& offered) {
        for (const auto& [name, declared] : offered) {
          if (declared.module != *imported || (is_standard(import->path.text) && name.starts_with('_')))
            continue;
          const Module* owner = table.insert({name, declared}).first->second.module;
          if (owner == &module || owner == *imported) continue;
          report(fmt::format("`{}` is also imported from {}", name, owner->source().name()),
                 {"rename one of them"});
        }
      };
      take(module.functions, (*imported)->functions);
      take(module.schemas, (*imported)->schemas);
      take(module.servers, (*imported)->servers);
    }
    return is_whole;
  }

  Result<const Module*> resolve(const Module& importer, const std::string& path) {
    const fs::path file = is_standard(path) ? fs::path(path) : (importer.folder / path).lexically_normal();
    const std::string identity = is_standard(path) ? path : identity_of(file);

    const auto first = std::ranges::find(importers_, identity, &Importer::identity);
    if (first != importers_.end()) {
      std::string circle;
      for (auto link = first; link != importers_.end(); ++link) circle += link->name + " -> ";
      return usage_error("these imports form a cycle: " + circle + first->name,
                         {"move what the files share into a file of its own"});
    }
    if (loaded_.contains(identity)) return loaded_[identity];
    if (importers_.size() >= max_import_depth) {
      return usage_error(fmt::format("imports are nested more than {} deep", max_import_depth));
    }
    return load(file, identity, HAG_TRY(is_standard(path) ? standard_text(path) : file_text(file, path)));
  }

  Result<std::string> standard_text(const std::string& path) const {
    if (library_.modules.contains(path)) return std::string(library_.modules.at(path));
    std::vector<std::string> names;
    names.reserve(library_.modules.size());
    for (const auto& entry : library_.modules) names.push_back(entry.first);
    return usage_error(fmt::format("the standard library has no module `{}`", path),
                       did_you_mean(path, names));
  }

  Result<std::string> file_text(const fs::path& file, const fs::path& written) const {
    HAG_TRY(require_access(file));
    Result<std::string> text = read_import_(file);
    if (text) return text;
    std::vector<std::string> neighbours;
    std::error_code ignored;
    for (const auto& entry :
         fs::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", ignored)) {
      if (entry.path().extension() == ".hag")
        neighbours.push_back(written.parent_path() / entry.path().filename());
    }
    std::ranges::sort(neighbours);
    return usage_error(text.error().message,
                       did_you_mean(fs::path(written).replace_extension(".hag").string(), neighbours));
  }

  const stdlib::Library& library_;
  ReadImport read_import_;
  Program program_;
  Diagnostics problems_;
  std::map<std::string, const Module*> loaded_;
  std::vector<Importer> importers_;
  std::set<std::string> host_tools_;
  // For an entry at a prompt.
  const Module* previous_ = nullptr;
  std::vector<std::string_view> variables_;
};

}  // namespace

tl::expected<Program, Diagnostics> load_program(const fs::path& file, const stdlib::Library& library) {
  Result<std::string> text = read_file(file);
  if (!text) return tl::unexpected(Diagnostics{{.message = text.error().message}});
  return load_program(file, std::move(*text), library);
}

tl::expected<Program, Diagnostics> load_program(const fs::path& file, std::string text,
                                                const stdlib::Library& library,
                                                const ReadImport& read_import) {
  return Loader(library, read_import ? read_import : read_file).load_main(file, std::move(text));
}

tl::expected<Program, Diagnostics> load_hosted(const fs::path& file, std::string text,
                                               const stdlib::Library& library,
                                               std::set<std::string> host_tools) {
  return Loader(library, read_file).load_with_tools(file, std::move(text), std::move(host_tools));
}

tl::expected<Program, Diagnostics> load_entry(std::string text, const Module& previous,
                                              std::vector<std::string_view> variables,
                                              const stdlib::Library& library) {
  return Loader(library, read_file).load_after(previous, std::move(text), std::move(variables));
}

}  // namespace hag::interpreter
