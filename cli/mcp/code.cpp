#include "cli/mcp/code.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::mcp_server {

tl::expected<Code, grammar::Diagnostic> Code::read(const std::string& text) {
  // A name of the same length leaves each span as it is, and the parser then tells code from texts.
  static const RE2 reference(R"(@(e\d+\b))");
  std::string with_names = text;
  RE2::GlobalReplace(&with_names, reference, R"(_\1)");
  return Code(text,
              HAG_TRY(grammar::parse(std::make_shared<grammar::Source>("code", with_names), did_you_mean)));
}

int Code::line_of(const grammar::Statement& statement) const {
  return script_.source->position(statement.span.begin).line;
}

std::vector<const grammar::Expression*> Code::references_in(const grammar::Statement& statement) const {
  std::vector<const grammar::Expression*> found;
  grammar::walk(statement, {.expression = [&](const grammar::Expression& part) {
                  if (part.as<grammar::Variable>() != nullptr && text_[part.span.begin] == '@')
                    found.push_back(&part);
                  return true;
                }});
  std::ranges::sort(found, {}, [](const grammar::Expression* one) { return one->span.begin; });
  return found;
}

bool Code::has_references() const {
  return std::ranges::any_of(statements(), [&](const auto& one) { return !references_in(one).empty(); });
}

Result<std::string> Code::source_of(const grammar::Statement& statement, const Resolve& resolve) const {
  std::set<const grammar::Expression*> operands;
  grammar::walk(statement, {.statement = [&](const grammar::Statement& part) {
                  if (const auto* step = part.as<grammar::StepStatement>()) {
                    for (const grammar::Child& operand : step->operands) operands.insert(operand.get());
                  }
                  return true;
                }});
  std::string source;
  size_t done = statement.span.begin;
  for (const grammar::Expression* reference : references_in(statement)) {
    const auto [begin, end] = reference->span;
    const bool is_operand = operands.contains(reference);
    const Locator locator = HAG_TRY(resolve(text_.substr(begin, end - begin), is_operand));
    const bool needs_brackets = !is_operand && !locator.node().parts.empty();
    source += text_.substr(done, begin - done) +
              (needs_brackets ? "(" + to_string(locator) + ")" : to_string(locator));
    done = end;
  }
  const size_t end = std::max(statement.span.end, statement.within ? statement.within->span.end : 0);
  return source + text_.substr(done, end - done);
}

}  // namespace hag::cli::mcp_server
