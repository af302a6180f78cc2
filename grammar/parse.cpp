#include "grammar/parse.hpp"

#include <fmt/format.h>

#include "grammar/rules.hpp"

namespace hag::grammar {

namespace {

constexpr size_t max_script_bytes = 64 << 20;  // Its tree takes many times as much.

// Throws the error that ends the reading. With `skipped`, that is the first which it cannot get past.
void read_script(Script& script, Suggest suggest, std::vector<SyntaxError>* skipped) {
  if (script.source->text().size() > max_script_bytes)
    throw SyntaxError{fmt::format("this script is over {} MiB", max_script_bytes >> 20), {}};
  check_encoding(*script.source);
  Reader in(script, suggest);
  in.skipped = skipped;
  read<rules::script_start>(in);
  for (; read<rules::line>(in); in.matches.clear()) {
    try {
      if (!in.matches.empty())
        script.statements.push_back(build_statement(*script.source, in.matches.back()));
    } catch (SyntaxError& error) {
      if (skipped == nullptr || skipped->size() >= max_syntax_errors) throw;
      skipped->push_back(std::move(error));
    }
  }
  read<rules::script_end>(in);
}

}  // namespace

tl::expected<Script, Diagnostic> parse(std::shared_ptr<const Source> source, Suggest suggest) {
  Script script{.source = std::move(source)};
  try {
    read_script(script, suggest, nullptr);
  } catch (const SyntaxError& error) {
    return tl::unexpected(Diagnostic{error.message, script.source, error.span, error.hints});
  }
  return script;
}

std::vector<Diagnostic> find_syntax_errors(std::shared_ptr<const Source> source, Suggest suggest) {
  Script script{.source = std::move(source)};
  std::vector<SyntaxError> errors;
  try {
    read_script(script, suggest, &errors);
  } catch (const SyntaxError& error) {
    errors.push_back(error);
  }
  std::ranges::stable_sort(errors, {}, [](const SyntaxError& error) { return error.span.begin; });
  std::vector<Diagnostic> found;
  found.reserve(errors.size());
  for (const SyntaxError& error : errors)
    found.push_back({error.message, script.source, error.span, error.hints});
  return found;
}

}  // namespace hag::grammar
