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
// Before `every page`, a list may go on only by the control that is named there.
constexpr std::string_view paging_guard_middle = " is visible or not has_more_pages(";

// It has as many lines as the source.
std::string without_comments(const LockedCode& code) {
  std::vector<Edit> edits;
  edits.reserve(code.module.script.comments.size());
  for (const grammar::Span comment : code.module.script.comments) edits.push_back({comment, ""});
  return with_edits(code.module.source().text(), std::move(edits));
}

std::string without_blank_lines(const std::string& code) {
  std::string source;
  for (const codegen::LockLine& line : codegen::lines_of(code)) {
    if (!trimmed(line.text).empty()) source += line.text + "\n";
  }
  return grammar::laid_out(std::move(source));
}

class GuardPlacer {
 public:
  GuardPlacer(const LockedCode& code, std::string controls, const std::vector<codegen::Claim>& claims)
      : code_(code),
        flow_(code),
        controls_(std::move(controls)),
        guard_(fmt::format("{}{})", guard_start, controls_)),
        claims_(claims) {}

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
        const bool is_plain = code_.module.source().slice(statement.span).starts_with(guard_start);
        edits_.push_back({statement.span, is_plain ? guard_ : ""});
        is_guarded = is_guarded || is_plain;
      }
      if (is_check(statement)) continue;
      guard_paging(statement);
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

  void guard_paging(const grammar::Statement& statement) {
    const auto note = [&](const grammar::Expression& part) {
      if (const auto* pages = part.as<grammar::EveryPage>()) {
        const std::string control = grammar::on_one_line(code_.module.script, *pages->control);
        const bool is_bare =
            pages->control->as<grammar::Selector>() || pages->control->as<grammar::Parenthesized>();
        edits_.push_back({{statement.span.begin, statement.span.begin},
                          fmt::format("expect {}{}{})\n", is_bare ? control : "(" + control + ")",
                                      paging_guard_middle, controls_)});
      }
      return true;
    };
    grammar::walk(statement,
                  {.expression = note, .block = [](const grammar::Block& /*inner*/) { return false; }});
  }

  // Whether it names a record, which may be on another page.
  bool is_record(const grammar::Expression& part) const {
    const auto* binary = part.as<grammar::Binary>();
    const auto* variable = part.as<grammar::Variable>();
    const auto* text = part.as<grammar::TextLiteral>();
    return (binary != nullptr &&
            (binary->op == grammar::Operator::having || binary->op == grammar::Operator::not_having)) ||
           (variable != nullptr && code_.free_names.contains(variable->name)) ||
           (text != nullptr && std::ranges::count(claims_, codegen::Claim{"sought", text->value}) > 0);
  }

  // By itself, and not in its blocks.
  bool reads_list(const grammar::Statement& statement) const {
    const auto* loop = statement.as<grammar::For>();
    bool reads = loop != nullptr && flow_.may_be(*loop->items, is_locator_form);
    bool turns_pages = false;
    const auto names_record = [&](const grammar::Expression& part) { return is_record(part); };
    const auto note = [&](const grammar::Expression& part) {
      using What = grammar::Read::What;
      const auto* read = part.as<grammar::Read>();
      const auto* test = part.as<grammar::StateTest>();
      reads = reads || part.as<grammar::Each>() ||
              (test != nullptr && flow_.rests_on(*test->locator, names_record)) ||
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
  std::string controls_;
  std::string guard_;
  const std::vector<codegen::Claim>& claims_;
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
  return without_blank_lines(without_comments(code));
}

std::string with_page_guards(const LockedCode& code, const std::set<std::string>& controls,
                             const std::vector<codegen::Claim>& claims) {
  const Value names = Value::List(controls.begin(), controls.end());
  return without_blank_lines(GuardPlacer(code, to_string(names), claims).run());
}

bool is_page_guard(const LockedCode& code, const grammar::Statement& statement) {
  const auto* check = is_check(statement) ? statement.as<grammar::StepStatement>() : nullptr;
  if (check == nullptr) return false;
  const std::string_view source = code.module.source().slice(statement.span);
  return check->operands[0]->as<grammar::Unary>() != nullptr
             ? source.starts_with(guard_start)
             : source.find(paging_guard_middle) != std::string::npos && source.ends_with("])");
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
    if (std::string core = core_of(lines[at].text); at != except && !core.starts_with(guard_start) &&
                                                    core.find(paging_guard_middle) == std::string::npos &&
                                                    source.find(core) == std::string::npos)
      return core;
  }
  return "";
}

}  // namespace hag::interpreter
