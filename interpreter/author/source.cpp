#include "interpreter/author/source.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "grammar/format.hpp"
#include "interpreter/author/value_flow.hpp"
#include "interpreter/lock/inlining.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {
namespace {

constexpr std::string_view guard_start = "expect not has_more_pages(";

// It has as many lines as the source.
std::string without_comments(const LockedCode& code) {
  std::vector<Edit> edits;
  edits.reserve(code.module.script.comments.size());
  for (const grammar::Span comment : code.module.script.comments) edits.push_back({comment, ""});
  return with_edits(code.module.source().text(), std::move(edits));
}

class GuardPlacer {
 public:
  GuardPlacer(const LockedCode& code, std::string guard)
      : code_(code), flow_(code), guard_(std::move(guard)) {}

  std::string run() {
    place_in(*code_.block, false);
    return with_edits(code_.module.source().text(), std::move(edits_));
  }

 private:
  // Gives whether the page is known to have no pager at the end of the block.
  bool place_in(const grammar::Block& block, bool is_guarded) {
    for (const grammar::Statement& statement : block.statements) {
      // One that comes from an old body knows that day's controls.
      if (is_page_guard(code_, statement)) {
        edits_.push_back({statement.span, guard_});
        is_guarded = true;
      }
      if (is_check(statement)) continue;
      const auto* loop = statement.as<grammar::For>();
      if (loop != nullptr && pages_in(*loop->items) != nullptr) continue;
      if (!is_guarded && reads_list(statement)) {
        edits_.push_back({{statement.span.begin, statement.span.begin}, guard_ + "\n"});
        is_guarded = true;
      }
      const bool before = is_guarded;
      grammar::walk(statement, {.block = [&](const grammar::Block& inner) {
                      is_guarded = place_in(inner, before) && is_guarded;
                      return false;
                    }});
      if (statement.as<grammar::StepStatement>() != nullptr) is_guarded = false;
    }
    return is_guarded;
  }

  // By itself, and not in its blocks.
  bool reads_list(const grammar::Statement& statement) const {
    const auto* loop = statement.as<grammar::For>();
    bool reads = loop != nullptr && flow_.may_be(*loop->items, is_locator_form);
    bool turns_pages = false;
    const auto is_row = [](const grammar::Expression& locator) {
      return has_part(locator, [](const grammar::Expression& part) {
        const auto* binary = part.as<grammar::Binary>();
        return binary != nullptr && binary->op == grammar::Operator::having;
      });
    };
    const auto note = [&](const grammar::Expression& part) {
      using What = grammar::Read::What;
      const auto* read = part.as<grammar::Read>();
      const auto* test = part.as<grammar::StateTest>();
      reads = reads || part.as<grammar::Each>() ||
              (test != nullptr && flow_.may_be(*test->locator, is_row)) ||
              (read != nullptr && (read->what == What::count || read->what == What::all));
      turns_pages = turns_pages || part.as<grammar::EveryPage>();
      return true;
    };
    grammar::walk(statement,
                  {.expression = note, .block = [](const grammar::Block& /*inner*/) { return false; }});
    return reads && !turns_pages;
  }

  const LockedCode& code_;
  ValueFlow flow_;
  std::string guard_;
  std::vector<Edit> edits_;
};

}  // namespace

Result<std::string> as_source(std::string code, const Secrets& secrets) {
  static const RE2 fence(R"(^\s*```\w*\n|```\s*$|\r)");
  RE2::GlobalReplace(&code, fence, "");
  for (const std::string& name : secret_names(secrets)) {
    RE2::GlobalReplace(&code, RE2::QuoteMeta(quote(stand_in(name))), name);
    if (code.find(stand_in(name)) != std::string::npos)
      return failure(fmt::format("in code, the secret {} is the variable `{}`", stand_in(name), name));
  }
  if (holds_secret(secrets, code)) return failure("the code spells out a secret");
  // Its lines could be taken for those of the lock file itself.
  if (code.find(R"(""")") != std::string::npos)
    return failure(R"(write \n for a line break, in one pair of quotes)");
  return code;
}

std::string tidied(const LockedCode& code) {
  std::string source;
  for (const codegen::LockLine& line : codegen::lines_of(without_comments(code))) {
    if (!trimmed(line.text).empty()) source += line.text + "\n";
  }
  return grammar::laid_out(std::move(source));
}

std::string with_page_guards(const LockedCode& code, const std::set<std::string>& controls) {
  const Value names = Value::List(controls.begin(), controls.end());
  return grammar::laid_out(GuardPlacer(code, fmt::format("{}{})", guard_start, to_string(names))).run());
}

bool is_page_guard(const LockedCode& code, const grammar::Statement& statement) {
  const auto* check = is_check(statement) ? statement.as<grammar::StepStatement>() : nullptr;
  return check != nullptr && check->operands[0]->as<grammar::Unary>() != nullptr &&
         code.module.source().slice(statement.span).starts_with(guard_start);
}

// Each comment goes above the line that it was on or above.
std::vector<std::string> carry_over(const codegen::LockBody& old, const LockedCode& old_code,
                                    codegen::LockBody& body) {
  const codegen::LockBody bare = codegen::lines_of(without_comments(old_code));
  std::vector<std::string> orphans;
  std::vector<std::string> comments;
  auto next = body.begin();
  for (size_t at = 0; at < old.size(); ++at) {
    const std::string_view code = trimmed(bare.at(at).text);
    if (old[at].text.size() > bare[at].text.size())
      comments.push_back(old[at].text.substr(bare[at].text.size()));
    if (code.empty()) continue;
    auto same = std::find_if(next, body.end(),
                             [&](const codegen::LockLine& line) { return trimmed(line.text) == code; });
    if (same == body.end()) {
      std::ranges::move(std::exchange(comments, {}), std::back_inserter(orphans));
      continue;
    }
    if (same->fingerprints.empty()) same->fingerprints = old[at].fingerprints;
    const std::string indent = same->text.substr(0, same->text.find_first_not_of(' '));
    for (const std::string& comment : std::exchange(comments, {}))
      same = body.insert(same, {indent + comment}) + 1;
    next = same + 1;
  }
  std::ranges::move(comments, std::back_inserter(orphans));
  return orphans;
}

std::string line_dropped(const LockedCode& old, size_t except, const codegen::LockBody& body) {
  const auto core_of = [](const std::string& text) {
    static const RE2 braces(R"(^[\s}]*(else\s*)?|[\s{]*$)");
    std::string core = text;
    RE2::GlobalReplace(&core, braces, "");
    return core;
  };
  const std::string source = codegen::source_of(body);
  const codegen::LockBody lines = codegen::lines_of(without_comments(old));
  for (size_t at = 0; at < lines.size(); ++at) {
    if (std::string core = core_of(lines[at].text);
        at != except && !core.starts_with(guard_start) && source.find(core) == std::string::npos)
      return core;
  }
  return "";
}

}  // namespace hag::interpreter
