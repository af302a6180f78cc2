// The converter's pass over the commands, which nests Selenium's flat control flow.
#include <fmt/format.h>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/fields.hpp"
#include "codegen/import/selenium/converter.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen::selenium {

using namespace ir;

std::string source_of(const std::vector<LocatorTerm>& frames) {
  return frames.empty() ? "" : hag_expression({frames.back()});
}

Result<Flow> Converter::convert() && {
  for (index_ = 0; index_ < commands_.size(); ++index_) {
    const Command& current = command();
    comment_ = current.comment;
    const Result<void> done = convert_command();
    if (!done && done.error().kind != ErrorKind::failure)
      return usage_error(current.origin + ": " + done.error().message);
    if (!done)
      blocks_.back().flow.push_back(run_.importer.cannot_convert(current.origin, done.error().message));
    if (!comment_.empty()) add(std::monostate());
    if (current.opened_window && !current.name.empty()) {
      here_.windows.push_back(++here_.last_window);
      here_.handles[*current.opened_window] = here_.last_window;
    }
  }
  if (const Command* opener = blocks_.back().command) {
    return usage_error(fmt::format("{}: `{}` has no `{}`", opener->origin, opener->written,
                                   opener->name == "do" ? "repeatIf" : "end"));
  }
  return std::move(blocks_.back().flow);
}

Result<void> Converter::convert_command() {
  const Command& current = command();
  if (current.name.empty()) {
    if (collapsed(current.written).empty()) return {};
    // What it would have typed or stored may be a password.
    const bool shows_target = !current.target.empty() && current.written.find("store") == std::string::npos;
    const std::string name = collapsed(
        current.written.substr(std::min(current.written.size(), current.written.find_first_not_of("/ "))));
    const bool is_prose = current.target.empty() && name.find(' ') != std::string::npos;
    comment_ = fmt::format("{}{}{} {}", is_prose ? "" : "Disabled: ", name,
                           shows_target ? " " + current.target : "", comment_);
    if (!is_prose) run_.importer.note(current.origin, "kept as a comment, since it is disabled");
    return {};
  }
  for (const auto part : {&Converter::convert_control, &Converter::convert_mouse, &Converter::convert_entry,
                          &Converter::convert_store, &Converter::convert_window, &Converter::convert_dialog,
                          &Converter::convert_other, &Converter::convert_check}) {
    if (HAG_TRY((this->*part)())) return {};
  }
  return failure(fmt::format("`{}` is not one of Selenium IDE's own commands", current.written));
}

void Converter::add(Form form) {
  blocks_.back().flow.push_back({std::move(form), std::exchange(comment_, ""), command().origin});
}

void Converter::drop(const std::string& reason) {
  run_.importer.note(command().origin, fmt::format("dropped `{}`, since {}", command().written, reason));
}

const Command& Converter::ahead(int places) const {
  static const Command blank;
  const size_t at = index_ + static_cast<size_t>(places);
  return at < commands_.size() ? commands_[at] : blank;
}

Result<bool> Converter::convert_control() {
  const Command& current = command();
  const std::string& name = current.name;
  Variables& variables = run_.variables;
  if (name == "if") {
    Term test = HAG_TRY(condition());
    HAG_TRY(open_block(If{{{std::move(test)}}}));
  } else if (name == "elseif" || name == "else") {
    HAG_TRY(add_branch());
  } else if (name == "while" || name == "do") {
    Term test = name == "do" ? literal(true) : HAG_TRY(condition());
    HAG_TRY(open_block(Block{Block::Kind::while_loop, "", std::move(test)}));
  } else if (name == "times") {
    const std::optional<double> count = plain_number(current.target);
    if (!count && current.target.find("${") == std::string::npos)
      return usage_error("`times` needs a number");
    const Term rounds = count ? literal(*count) : Term{CallTerm{"number", {variables.text(current.target)}}};
    HAG_TRY(open_block(
        Block{Block::Kind::for_loop, run_.importer.fresh_name("round"), {CallTerm{"range", {rounds}}}}));
  } else if (name == "foreach") {
    if (current.target.empty() || current.value.empty())
      return usage_error("`forEach` needs the names of two variables");
    const bool is_wrapped = current.target.starts_with("${") && current.target.ends_with('}');
    const Term items =
        variables.reference(is_wrapped ? current.target.substr(2, current.target.size() - 3) : current.target)
            .term;
    HAG_TRY(open_block(Block{Block::Kind::for_loop, variables.name_for(current.value), items}));
  } else if (name == "end" || name == "repeatif") {
    HAG_TRY(close_block());
  } else if (name == "run") {
    std::string function = HAG_TRY(run_.function_for(current.target));
    add(CallTerm{std::move(function)});
  } else {
    return false;
  }
  return true;
}

Result<Term> Converter::condition() {
  if (collapsed(command().target).empty())
    return usage_error(fmt::format("`{}` has no condition", command().written));
  return run_.variables.condition(command().target, scope());
}

Result<void> Converter::open_block(Form form) {
  constexpr size_t deepest = 50;
  if (blocks_.size() > deepest) return usage_error(fmt::format("blocks may nest at most {} deep", deepest));
  comment_.clear();
  blocks_.push_back({&command(), std::move(form), {}, here_.frames, here_.window});
  return {};
}

Result<void> Converter::add_branch() {
  Opening& block = blocks_.back();
  auto* choice = std::get_if<If>(&block.form);
  if (choice == nullptr || block.has_else)
    return usage_error(fmt::format("`{}` follows no `if`", command().written));
  note_move(block);
  here_.frames = block.frames;
  block.has_else = command().name == "else";
  choice->branches.back().flow = std::exchange(block.flow, {});
  choice->branches.emplace_back();
  if (!block.has_else) choice->branches.back().condition = HAG_TRY(condition());
  return {};
}

Result<void> Converter::close_block() {
  const bool repeats = command().name == "repeatif";
  const Command* opener = blocks_.back().command;
  if (opener == nullptr || repeats != (opener->name == "do"))
    return usage_error(fmt::format("`{}` closes no `{}`", command().written,
                                   repeats ? "do" : "if`, `while`, `times` or `forEach"));
  if (repeats) {
    Term is_over = negated(HAG_TRY(condition()));
    add(If{{{std::move(is_over), {{Jump{"break"}}}}}});
  }
  Opening block = std::move(blocks_.back());
  blocks_.pop_back();
  note_move(block);
  if (auto* choice = std::get_if<If>(&block.form)) {
    choice->branches.back().flow = std::move(block.flow);
  } else {
    if (repeats || opener->name == "while")
      limit_rounds(block, repeats && opener->value.empty() ? command().value : opener->value);
    std::get<Block>(block.form).flow = std::move(block.flow);
  }
  blocks_.back().flow.push_back({std::move(block.form), opener->comment, opener->origin});
  return {};
}

// Frames and windows are followed in the order of the text.
void Converter::note_move(const Opening& block) {
  if (block.window == here_.window && source_of(block.frames) == source_of(here_.frames)) return;
  run_.importer.note(block.command->origin,
                     "its block ends in another frame or window, so check where the steps after it go");
}

void Converter::limit_rounds(Opening& loop, const std::string& limit) {
  const std::optional<double> most = plain_number(limit);
  if (!most)
    return run_.importer.note(loop.command->origin,
                              "has no limit, where the IDE would fail after 1,000 rounds");
  const std::string name = run_.importer.fresh_name("rounds");
  blocks_.back().flow.push_back({Let{name, literal(0)}});
  const Statement count{Let{name, operation(variable(name), "+", literal(1))}};
  const Statement give_up{Fail{fmt::format("the loop went past its limit of {} rounds", *most)}};
  loop.flow.insert(loop.flow.begin(),
                   {count, {If{{{operation(variable(name), ">", literal(*most)), {give_up}}}}}});
}

}  // namespace hag::codegen::selenium
