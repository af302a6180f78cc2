// What `hag check` would say of a buffer. An error in another file shows at the import that leads there.
#include <fmt/format.h>

#include <algorithm>

#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/settings.hpp"
#include "interpreter/check/warnings/warnings.hpp"
#include "stdlib/builtins.hpp"

namespace hag::cli::lsp {
namespace {

constexpr size_t max_diagnostics = 200;

enum class Severity { error = 1, warning = 2 };

// For the identity of each file that the document imports, however indirectly, the import that leads there.
using Routes = std::map<std::filesystem::path, grammar::Span>;

Routes routes_from(const Question& question) {
  Routes routes;
  std::vector<std::pair<SharedDocument, std::optional<grammar::Span>>> queue = {{question.document, {}}};
  for (size_t at = 0; at < queue.size(); ++at) {
    const auto [importer, route] = queue[at];
    for (const grammar::Name& import : importer->outline().imports) {
      const grammar::Span start = route.value_or(import.span);
      if (!routes.emplace(identity_of(importer->path_of(import.text)), start).second) continue;
      if (SharedDocument other = question.workspace.imported(*importer, import.text))
        queue.emplace_back(std::move(other), start);
    }
  }
  return routes;
}

Value::Object to_protocol(const Question& question, const Routes& routes, const grammar::Diagnostic& problem,
                          Severity severity) {
  const grammar::Source& own = *question.document->source;
  std::string message = problem.message;
  grammar::Span span = problem.source ? problem.span : own.line(1);
  Value::List related;
  if (problem.source && problem.source->name() != own.name()) {
    std::filesystem::path file = problem.source->name();
    const Value location =
        Value::Object{{"uri", question.workspace.uri_of(file)}, {"range", range_of(*problem.source, span)}};
    related.emplace_back(Value::Object{{"location", location}, {"message", grammar::printable(message)}});
    message =
        fmt::format("{}:{}: {}", file.lexically_proximate(question.document->path().parent_path()).string(),
                    problem.source->position(span.begin).line, message);
    if (file.extension() == ".lock") file.replace_extension();
    const auto route = routes.find(identity_of(file));
    span = route != routes.end() ? route->second : own.line(1);
  }
  for (const std::string& hint : problem.hints) message.append("\n").append(hint);
  Value::Object diagnostic{{"range", range_of(own, span)},
                           {"severity", static_cast<int>(severity)},
                           {"source", "hag"},
                           {"message", grammar::printable(message)}};
  if (!related.empty()) diagnostic.emplace_back("relatedInformation", std::move(related));
  return diagnostic;
}

}  // namespace

Checked check(const Question& question) {
  Checked checked;
  const Result<std::vector<Settings>> settings =
      settings_file_for(question.document->path(), question.arguments).and_then([&](const auto& file) {
        return read_projects(question.arguments, file);
      });
  if (!settings)
    checked.errors.push_back({.message = settings.error().message, .hints = settings.error().hints});
  const stdlib::Library library = settings ? library_for(settings->front().run) : stdlib::library();
  if (auto program = question.workspace.load(*question.document, library)) {
    checked.program = std::move(*program);
  } else {
    std::ranges::move(program.error(), std::back_inserter(checked.errors));
  }
  return checked;
}

Findings diagnostics(const Question& question) {
  const Routes routes = routes_from(question);
  const Checked checked = check(question);
  Findings findings;
  for (const auto& route : routes) findings.imports.insert(route.first);
  for (const grammar::Diagnostic& error : checked.errors) {
    if (findings.diagnostics.size() >= max_diagnostics) break;
    findings.diagnostics.emplace_back(to_protocol(question, routes, error, Severity::error));
  }
  if (!checked.program) return findings;
  for (const grammar::Warning& warning : interpreter::find_warnings(checked.program->main())) {
    if (findings.diagnostics.size() >= max_diagnostics) break;
    Value::Object diagnostic = to_protocol(question, routes, warning, Severity::warning);
    diagnostic.emplace_back("code", warning.name);
    // The tag has the editor fade it.
    if (warning.name == "unused-name") diagnostic.emplace_back("tags", Value::List(1, Value(1)));
    findings.diagnostics.emplace_back(std::move(diagnostic));
  }
  return findings;
}

}  // namespace hag::cli::lsp
