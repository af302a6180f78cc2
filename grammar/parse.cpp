#include "grammar/parse.hpp"

#include "grammar/rules.hpp"

namespace hag::grammar {

tl::expected<Script, Diagnostic> parse(std::shared_ptr<const Source> source, Suggest suggest) {
  Script script{.source = std::move(source)};
  try {
    check_encoding(*script.source);
    Reader in(script, suggest);
    read<rules::script_start>(in);
    while (read<rules::line>(in)) {
      script.statements.push_back(build_statement(*script.source, in.matches.back()));
      in.matches.clear();
    }
    read<rules::script_end>(in);
  } catch (const SyntaxError& error) {
    return tl::unexpected(Diagnostic{error.message, script.source, error.span, error.hints});
  }
  return script;
}

}  // namespace hag::grammar
