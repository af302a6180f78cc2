#include "interpreter/lock/inlining.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/format.hpp"
#include "grammar/walk.hpp"

namespace hag::interpreter {
namespace {

std::vector<const grammar::Expression*> heads_of(const grammar::Statement& statement) {
  std::vector<const grammar::Expression*> heads;
  if (const auto* choice = statement.as<grammar::If>()) {
    for (const grammar::If::Branch& branch : choice->branches) {
      if (branch.condition) heads.push_back(branch.condition.get());
    }
  }
  if (const auto* loop = statement.as<grammar::While>()) heads.push_back(loop->condition.get());
  if (const auto* loop = statement.as<grammar::For>()) heads.push_back(loop->items.get());
  if (const auto* retry = statement.as<grammar::Retry>()) heads.push_back(retry->attempts.get());
  return heads;
}

// A locked body looks inside its step's scope by itself, and a written one has to say so.
// `name` is the variable that holds the scope.
std::string inside_scope(const LockedCode& code, const std::string& name) {
  std::vector<Edit> edits;
  const auto enclose = [&](const grammar::Expression& locator) {
    // One that is, or is in, a variable or an item is there already, or was put there where it was made.
    const grammar::Expression* outermost = &locator;
    for (const grammar::Binary* binary = nullptr;
         (binary = outermost->as<grammar::Binary>()) != nullptr && binary->op == grammar::Operator::inside;)
      outermost = binary->right.get();
    if (outermost->as<grammar::Variable>() != nullptr) return;
    const std::string_view source = code.module.source().slice(locator.span);
    const auto* binary = locator.as<grammar::Binary>();
    const bool is_loose = binary != nullptr && binary->op == grammar::Operator::either;
    edits.push_back({locator.span, is_loose ? fmt::format("({}) in {}", source, name)
                                            : fmt::format("{} in {}", source, name)});
  };
  const auto find_locator = [&](const grammar::Expression& part) {
    const auto* each = part.as<grammar::Each>();
    if (each != nullptr || is_locator_form(part)) enclose(each != nullptr ? *each->locator : part);
    return each == nullptr && !is_locator_form(part);
  };
  for (const grammar::Statement& statement : code.block->statements)
    grammar::walk(statement, {.expression = find_locator});
  return with_edits(code.module.source().text(), std::move(edits));
}

}  // namespace

std::string with_edits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  std::string edited;
  size_t done = 0;
  for (const Edit& edit : edits) {
    edited.append(text.substr(done, edit.span.begin - done)).append(edit.text);
    done = edit.span.end;
  }
  return edited.append(text.substr(done));
}

Inliner::Inliner(const Module& module, const stdlib::Library& library) : module_(module), library_(library) {
  const auto note_step = [&](const grammar::Expression& part) {
    if (const auto* step = part.as<grammar::AiStep>()) in_heads_.insert(step);
    return part.as<grammar::Parenthesized>() == nullptr;
  };
  const auto note_statement = [&](const grammar::Statement& statement) {
    if (const auto* secret = statement.as<grammar::Secret>()) declared_secrets_.insert(secret->name.text);
    for (const grammar::Expression* head : heads_of(statement))
      grammar::walk(*head, {.expression = note_step});
    return true;
  };
  for (const grammar::Statement& statement : module.script.statements)
    grammar::walk(statement, {note_statement});
}

std::string Inliner::with_line_breaks(std::string_view text, std::string_view indent) const {
  const bool has_crlf = module_.source().text().substr(module_.source().line(1).end, 2) == "\r\n";
  std::string changed;
  for (const char c : text)
    c == '\n' ? changed.append(has_crlf ? "\r\n" : "\n").append(indent) : changed += c;
  return changed;
}

// Each line has a line break before it.
Result<std::string> Inliner::body_for(const AiAnchor& anchor, const LockEntry& entry) {
  const LockedCode& code = *HAG_TRY(module_.lock->code(codegen::source_of(entry.body), library_));
  if (anchor.gives_answer && !code.answers) return failure("the lock has no way to read its answer");
  std::set<std::string> free = code.free_names;
  // In `where` and `map`, `it` is the item.
  const std::string scope = code.has_list_operation ? "step_scope" : "it";
  std::string lines;
  for (const std::string& comment : entry.comments) lines += "\n" + comment;
  for (const codegen::Claim& claim : entry.claims)
    lines += fmt::format("\n# {}: {}", claim.kind, quote(claim.text));
  for (const codegen::LockLine& line :
       anchor.step->scope ? codegen::lines_of(inside_scope(code, scope)) : entry.body)
    lines += "\n" + line.text;

  std::string lets;
  for (const Placeholder& placeholder : anchor.placeholders) {
    const std::string source = grammar::on_one_line(module_.script, *placeholder.expression);
    if (free.erase(placeholder.name) > 0 && source != placeholder.name)
      lets += fmt::format("\nlet {} = {}", placeholder.name, source);
  }
  if (anchor.step->scope) lets += "\nlet it = " + grammar::on_one_line(module_.script, *anchor.step->scope);
  if (anchor.step->scope && scope != "it") lets += fmt::format("\nlet {} = it", scope);
  std::ranges::set_difference(free, declared_secrets_,
                              std::inserter(missing_secrets_, missing_secrets_.end()));
  return lets + lines;
}

Result<void> Inliner::add(const AiAnchor& anchor) {
  if (anchor.key.is_computed) return failure("its instruction is not a literal");
  const std::vector<Locked> entries = module_.lock->find_all(anchor.key);
  if (entries.empty()) return failure("it has no entry yet");
  if (!entries.back().key.values.empty()) return failure("its body holds only for some values");
  const LockEntry& entry = entries.front().entry;
  if (!entry.needs_model.empty()) return failure("it needs a model: " + entry.needs_model);
  if (entry.is_unconfirmed) return failure("its body has not been confirmed; see `hag lock show`");

  const grammar::Source& source = module_.source();
  const grammar::Span head = anchor.step->head;
  const std::string_view line = source.slice(source.line(source.position(head.begin).line));
  const std::string indent(line.substr(0, line.find_first_not_of(" \t")));
  const std::string body = with_line_breaks(HAG_TRY(body_for(anchor, entry)), indent + "  ");
  const bool is_in_head = in_heads_.contains(anchor.step);
  if (is_in_head) edits_.push_back({{head.begin, head.begin}, "("});
  edits_.push_back(
      {{head.end, head.end}, " {" + body + with_line_breaks("\n}", indent) + (is_in_head ? ")" : "")});
  return {};
}

std::vector<Edit> Inliner::edits() const {
  std::vector<Edit> all;
  for (const std::string& name : missing_secrets_) {
    const std::uint32_t first = module_.script.statements.front().span.begin;
    all.push_back({{first, first}, with_line_breaks("secret " + name + "\n", "")});
  }
  all.insert(all.end(), edits_.begin(), edits_.end());
  return all;
}

}  // namespace hag::interpreter
