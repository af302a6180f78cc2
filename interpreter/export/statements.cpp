// The exporter's statements and declarations.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/typed/outline.hpp"
#include "grammar/characters.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/export/exporter.hpp"
#include "interpreter/export/script_recording.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::interpreter {

using ir::Act;
using ir::Block;
using ir::CallTerm;

namespace {

void add_free_names(const ir::Flow& flow, std::set<std::string> declared, FreeNames& names) {
  for (const ir::Statement& statement : flow) {
    for_each_term(statement, [&](const ir::Term& term) {
      for (const std::string& name : ir::variables_in({{ir::Let{.value = term}}})) {
        if (!declared.contains(name) && name != "it" && name.find(' ') == std::string::npos)
          names.read.insert(name);
      }
    });
    const auto* let = statement.as<ir::Let>();
    const auto* block = statement.as<Block>();
    if (let != nullptr && !let->declares && !declared.contains(let->name)) names.assigned.insert(let->name);
    std::set<std::string> inside = declared;
    if (block != nullptr) inside.insert(block->name);
    if (const auto* attempt = statement.as<ir::Try>()) inside.insert(attempt->error);
    for_each_flow(statement, [&](const ir::Flow& inner) { add_free_names(inner, inside, names); });
    if (let != nullptr && let->declares) declared.insert(let->name);
    if (block != nullptr && block->kind >= Block::Kind::download) declared.insert(block->name);
  }
}

std::optional<Duration> written_limit(const std::optional<ir::Term>& limit) {
  const Value* value = limit ? limit->as<Value>() : nullptr;
  return value != nullptr && value->is(Value::Type::duration) ? std::optional(value->as_duration())
                                                              : std::nullopt;
}

}  // namespace

FreeNames free_names_of(const ir::Flow& flow, const std::set<std::string>& declared) {
  FreeNames names;
  add_free_names(flow, declared, names);
  return names;
}

codegen::Imported recording_of(const Program& program, const stdlib::Library& library, bool copies_paging) {
  return Exporter(program, library, copies_paging).run();
}

codegen::Imported Exporter::run() && {
  Flow flow;
  for (const auto& module : program_.modules) add_inputs(*module, flow);
  const Module& main = program_.main();
  move_to(main, 0);
  // The comment that opens the file describes it.
  std::string& description = imported_.recording.description;
  for (const grammar::Span comment : main.script.comments) {
    if (main.source().position(comment.begin).line != static_cast<int>(next_comment_) + 1 ||
        main.source().position(comment.begin).column != 1) {
      break;
    }
    description.append(" ").append(main.source().slice(comment).substr(1));
    ++next_comment_;
  }
  for (const grammar::Statement& statement : main.script.statements) {
    if (statement.as<grammar::Hook>() != nullptr) hooks_.push_back(&statement);
  }
  for (const grammar::Statement& statement : main.script.statements) {
    if (statement.as<grammar::Test>() != nullptr) {
      add_test(statement, flow);
    } else if (statement.as<grammar::TestsInOrder>() != nullptr) {
      imported_.recording.has_tests_in_order = true;
    } else if (statement.as<grammar::Function>() != nullptr || statement.as<grammar::Hook>() != nullptr) {
      move_to(main, statement.span.end);
    } else {
      add(statement, flow);
    }
  }
  add_hooks(grammar::Hook::When::after_all, flow);
  add_functions(flow);
  imported_.recording.flow = std::move(flow);
  return std::move(imported_);
}

// Comments before `offset` are passed over.
void Exporter::move_to(const Module& module, std::uint32_t offset) {
  module_ = &module;
  const std::vector<grammar::Span>& comments = module.script.comments;
  next_comment_ = static_cast<size_t>(std::ranges::lower_bound(comments, offset, {}, &grammar::Span::begin) -
                                      comments.begin());
  origin_ = fmt::format("{}:{}", module.source().name(), module.source().position(offset).line);
}

void Exporter::add_inputs(const Module& module, Flow& flow) {
  std::vector<ir::Input>& inputs = imported_.recording.inputs;
  for (const grammar::Statement& statement : module.script.statements) {
    const auto* param = statement.as<grammar::Param>();
    const auto* secret = statement.as<grammar::Secret>();
    if (param == nullptr && secret == nullptr) continue;
    move_to(module, statement.span.begin);
    ir::Input input{param != nullptr ? param->name.text : secret->name.text, secret != nullptr, {}, origin_};
    if (&module != &program_.main() && !module.names_used_by_functions.contains(input.name)) continue;
    if (param != nullptr && param->fallback) input.fallback = term(*param->fallback);
    hides_page_ = hides_page_ || (input.name == "page" && &module == &program_.main());
    const auto namesake = std::ranges::find(inputs, input.name, &ir::Input::name);
    if (namesake == inputs.end()) {
      inputs.push_back(std::move(input));
    } else if (namesake->is_secret != input.is_secret || constant_of(namesake->fallback.value_or(Term())) !=
                                                             constant_of(input.fallback.value_or(Term()))) {
      append(flow, CallTerm{fmt::format("param {} (with two defaults)", input.name)});
    }
  }
}

void Exporter::add_hooks(grammar::Hook::When when, Flow& flow) {
  using enum grammar::Hook::When;
  const Module& main = program_.main();
  for (const grammar::Statement* statement : hooks_) {
    const auto* hook = statement->as<grammar::Hook>();
    if (hook->when != when) continue;
    move_to(main, statement->span.begin);
    append(flow, when != before_each
                     ? Block{when == after_all ? Block::Kind::after_all : Block::Kind::after_each,
                             "",
                             {},
                             flow_of(hook->block)}
                     : Block{Block::Kind::task, "", {Value("before each")}, flow_of(hook->block)});
  }
}

void Exporter::add_test(const grammar::Statement& statement, Flow& flow) {
  const grammar::Test& test = *statement.as<grammar::Test>();
  const Module& main = program_.main();
  move_to(main, statement.span.begin);
  const std::string origin = origin_;
  Block block{.kind = Block::Kind::test, .name = test.row.text, .head = term(*test.name)};
  std::vector<ir::Field>& settings = block.settings.fields;
  if (test.rows) settings.push_back({"rows", term(*test.rows)});
  if (test.within) settings.push_back({"within", term(*test.within)});
  const Term options = test.options ? term(*test.options) : Term{ir::ObjectTerm()};
  const auto* object = options.as<ir::ObjectTerm>();
  const Term* retries = object != nullptr ? codegen::option_of(*object, "retries") : nullptr;
  if (object == nullptr) {
    settings.push_back({"options", options});
  } else if (retries != nullptr && constant_of(*retries).value_or(Value()).number_or(-1) >= 0) {
    settings.push_back({"retries", *retries});
  } else if (retries != nullptr) {
    settings.push_back({"options", {ir::ObjectTerm{{{"retries", *retries}}}}});
  }
  Flow body = flow_of(test.block);
  const Act* first = body.empty() ? nullptr : body[0].as<Act>();
  const bool is_skipped =
      first != nullptr && has_trait(first->verb, Trait::skips) && first->operands[0].as<Value>() != nullptr;
  if (!is_skipped) add_hooks(grammar::Hook::When::before_each, block.flow);
  std::ranges::move(body, std::back_inserter(block.flow));
  if (!is_skipped) add_hooks(grammar::Hook::When::after_each, block.flow);
  move_to(main, statement.span.end);
  flow.push_back({std::move(block), "", origin});
}

// Only those that are called, which may call more.
void Exporter::add_functions(Flow& flow) {
  // The list grows as the functions in it call others.
  for (size_t done = 0; done < called_.size();) {
    const auto [called, given] = called_[done++];
    const auto [declared, module] = called;
    move_to(*module, declared->name.span.begin);
    if (is_in_standard_module()) origin_ = standard_calls_.at(declared);
    ir::Function function{names_.at({declared, given})};
    for (const grammar::TypeField& parameter : std::span(declared->parameters).first(given))
      function.parameters.push_back(parameter.name.text);
    const Override own_names(hides_page_, (hides_page_ && module == &program_.main()) ||
                                              std::ranges::count(function.parameters, "page") > 0);
    if (declared->is_action && !is_for_recording_)
      append(function.flow, ir::Let{"", check_of({declared, module})});
    std::ranges::move(
        given < declared->parameters.size() ? flow_with_defaults(called, given) : flow_of(declared->block),
        std::back_inserter(function.flow));
    if (module != &program_.main()) {
      std::set<std::string> known(function.parameters.begin(), function.parameters.end());
      for (const ir::Input& input : imported_.recording.inputs) known.insert(input.name);
      for (const std::string& name : free_names_of(function.flow, known).read)
        append(function.flow, CallTerm{name + " (which an import never sets)"});
    }
    append(flow, std::move(function));
  }
  std::ranges::move(std::exchange(bodies_, {}), std::back_inserter(flow));
}

ir::Flow Exporter::flow_with_defaults(const Declared<grammar::Function>& function, size_t given) {
  Flow flow;
  std::vector<Term> arguments;
  for (const grammar::TypeField& parameter : function.declaration->parameters) {
    if (arguments.size() >= given) add_value(parameter.name.text, true, *parameter.fallback, flow);
    arguments.push_back({ir::Variable{parameter.name.text}});
  }
  append(flow, ir::Jump{"return", call_to(function, std::move(arguments))});
  return flow;
}

ir::Flow Exporter::flow_of(const grammar::Block& block) {
  const Override origin(origin_, origin_);
  const Override names(hides_page_, hides_page_);
  Flow flow;
  for (const grammar::Statement& statement : block.statements) add(statement, flow);
  return flow;
}

void Exporter::add_comments(std::uint32_t before, Flow& flow) {
  const std::vector<grammar::Span>& comments = module_->script.comments;
  for (; next_comment_ < comments.size() && comments[next_comment_].begin < before; ++next_comment_)
    flow.push_back(
        {std::monostate(), std::string(module_->source().slice(comments[next_comment_]).substr(1))});
}

ir::Term Exporter::limited(Term value) const {
  if (!within_ || is_for_recording_) return value;
  return {CallTerm{codegen::form::within, {*within_, std::move(value)}}};
}

void Exporter::add(const grammar::Statement& statement, Flow& flow) {
  if (locked_ == nullptr) {
    const grammar::Source& source = module_->source();
    const int line = source.position(statement.span.begin).line;
    add_comments(source.line(line).end, flow);
    if (!is_in_standard_module()) origin_ = fmt::format("{}:{}", source.name(), line);
  }
  const Override before(before_, nullptr);
  const Override outer(outer_, &flow);
  const Override within(within_, statement.within ? std::optional(term(*statement.within)) : std::nullopt);
  if (within_ && is_for_recording_ && !written_limit(within_)) append(flow, CallTerm{"within (…)"});
  const Override reads(has_read_, false);
  const Override check(is_in_check_, false);
  add_form(statement, flow);
}

void Exporter::add_form(const grammar::Statement& statement, Flow& flow) {
  const auto add_block = [&](Block::Kind kind, std::string name, Term head, const grammar::Block& block) {
    append(flow, Block{kind, std::move(name), std::move(head), flow_of(block)});
  };
  if (const auto* step = statement.as<grammar::StepStatement>()) {
    add_step(*step, flow);
  } else if (const auto* alone = statement.as<grammar::ExpressionStatement>()) {
    add_value("", true, *alone->expression, flow);
  } else if (const auto* let = statement.as<grammar::Let>()) {
    add_value(let->name.text, true, *let->value, flow);
  } else if (const auto* assignment = statement.as<grammar::Assignment>()) {
    add_change(*assignment, flow);
  } else if (const auto* choice = statement.as<grammar::If>()) {
    ir::If branches;
    for (const auto& [condition, block] : choice->branches) {
      std::optional<Term> test;
      if (condition) test = branches.branches.empty() ? term_after(flow, *condition) : term(*condition);
      branches.branches.push_back({std::move(test), flow_of(block)});
    }
    append(flow, std::move(branches));
  } else if (const auto* loop = statement.as<grammar::For>()) {
    add_loop(*loop, flow);
  } else if (const auto* repeat = statement.as<grammar::While>()) {
    add_block(Block::Kind::while_loop, "", term(*repeat->condition), repeat->block);
  } else if (const auto* retry = statement.as<grammar::Retry>()) {
    add_block(Block::Kind::retry, "", term(*retry->attempts), retry->block);
  } else if (const auto* task = statement.as<grammar::Task>()) {
    add_block(Block::Kind::task, "", term(*task->name), task->block);
  } else if (const auto* session = statement.as<grammar::Session>()) {
    add_block(Block::Kind::session, "", term(*session->name), session->block);
  } else if (const auto* context = statement.as<grammar::Context>()) {
    add_block(Block::Kind::context, "", term(*context->name), context->block);
  } else if (const auto* clean_up = statement.as<grammar::CleanUp>()) {
    add_block(Block::Kind::clean_up, "", {}, clean_up->block);
  } else if (const auto* attempt = statement.as<grammar::Try>()) {
    add_try(*attempt, flow);
  } else if (const auto* given = statement.as<grammar::Return>()) {
    append(flow, ir::Jump{"return", given->value ? limited(term_after(flow, *given->value)) : Term()});
  } else if (statement.as<grammar::Break>() != nullptr || statement.as<grammar::Continue>() != nullptr) {
    append(flow, ir::Jump{statement.as<grammar::Break>() != nullptr ? "break" : "continue"});
  } else if (!statement.as<grammar::Param>() && !statement.as<grammar::Secret>() &&
             !statement.as<grammar::Import>() && !statement.as<grammar::Schema>() &&
             !statement.as<grammar::McpServer>()) {
    append(flow, CallTerm{std::string(grammar::leading_word(module_->source().slice(statement.span)))});
  }
}

void Exporter::add_try(const grammar::Try& attempt, Flow& flow) {
  Flow tried = flow_of(attempt.block);
  if (attempt.catches) {
    Flow caught;
    append(caught, ir::Try{std::move(tried), attempt.error.text, flow_of(attempt.handler)});
    tried = std::move(caught);
  }
  if (attempt.finally) {
    append(flow, ir::Try{.flow = std::move(tried), .finally = flow_of(*attempt.finally)});
  } else {
    flow.push_back(std::move(tried.front()));
  }
}

void Exporter::add_loop(const grammar::For& loop, Flow& flow) {
  Term head = term_after(flow, *loop.items);
  if (head.as<ir::LocatorTerm>() != nullptr) head = scoped(std::move(head));
  std::set<std::string> items = items_;
  // A list that is written out may hold locators that are not yet tied to an element.
  if (head.as<ir::ListTerm>() == nullptr) items.insert(loop.name.text);
  const Override in_loop(items_, std::move(items));
  const Override names(hides_page_, hides_page_ || loop.name.text == "page");
  append(flow, Block{Block::Kind::for_loop, loop.name.text, std::move(head), flow_of(loop.block)});
}

void Exporter::add_awaited(const std::string& name, const grammar::Awaited& awaited, Flow& flow) {
  append(flow, Block{awaited.url ? Block::Kind::response : Block::Kind::download, name,
                     awaited.url ? term(*awaited.url) : Term(), flow_of(awaited.block)});
}

void Exporter::add_value(const std::string& name, bool declares, const Expression& value, Flow& flow) {
  if (const auto* awaited = value.as<grammar::Awaited>(); awaited != nullptr && declares)
    return add_awaited(name, *awaited, flow);
  Term result = term_after(flow, value);
  hides_page_ = hides_page_ || name == "page";
  if (name.empty() && result.is_null()) return;
  const bool is_ai = value.as<grammar::AiStep>() != nullptr;
  append(flow, ir::Let{name, is_ai ? std::move(result) : limited(std::move(result)), declares,
                       is_for_recording_ && !is_ai ? written_limit(within_) : std::nullopt});
}

void Exporter::add_change(const grammar::Assignment& change, Flow& flow) {
  if (!change.part) return add_value(change.name.text, false, *change.value, flow);
  if (is_for_recording_) return append(flow, CallTerm{change.name.text + "… = …"});
  ir::ListTerm parts;
  const Term place = term(*change.part);
  for (const auto* item = place.as<ir::Operation>(); item != nullptr;
       item = item->operands[0].as<ir::Operation>())
    parts.items.insert(parts.items.begin(), item->operands[1]);
  parts.items.push_back(term_after(flow, *change.value));
  const Term variable{ir::Variable{change.name.text}};
  append(flow, ir::Let{change.name.text,
                       {CallTerm{codegen::form::assign, {limited({std::move(parts)}), variable}}},
                       false});
}

void Exporter::add_step(const grammar::StepStatement& step, Flow& flow) {
  Act act{.verb = std::string(step.step->verb),
          .within = written_limit(within_),
          .is_optional = step.is_optional};
  is_in_check_ = has_trait(act.verb, Trait::checks);
  for (const grammar::Child& operand : step.operands)
    act.operands.push_back(!operand ? Term() : is_in_check_ ? term(*operand) : term_after(flow, *operand));
  if (step.options) {
    const Term options = term(*step.options);
    if (const auto* object = options.as<ir::ObjectTerm>()) act.with = *object;
    if (options.as<ir::ObjectTerm>() == nullptr) append(flow, CallTerm{"using (…)"});
  }
  if (has_trait(act.verb, Trait::writes_result)) {
    act.operands[0] = limited(std::move(act.operands[0]));
  } else if (within_ && !act.within && !is_for_recording_) {
    act.with.fields.push_back({"within", *within_});
  }
  for (const size_t at : locator_operands(act.verb)) {
    if (!step.operands[at]) continue;
    act.clues.resize(at + 1);
    if (locked_ == nullptr) add_clues(*step.operands[at], at, act, flow);
    if (locked_ != nullptr)
      act.clues[at].fingerprint = locked_->code->fingerprint_in(locked_->lines, *step.operands[at]);
    act.operands[at] = scoped(std::move(act.operands[at]));
  }
  if (act.is_optional) act.clues.clear();
  append(flow, std::move(act));
}

// Only from an entry that holds whenever the step is reached.
void Exporter::add_clues(const Expression& locator, size_t operand, Act& act, Flow& flow) {
  if (!module_->lock || act.is_optional) return;
  const LocatorAnchor& anchor = module_->lock->anchors().of(locator);
  const std::vector<Locked> found = module_->lock->find_all(anchor.key);
  if (found.empty()) return;
  const LockEntry& entry = found[0].entry;
  if (std::ranges::any_of(found,
                          [&](const Locked& one) { return !one.key.values.empty() || one.entry != entry; })) {
    imported_.notes.push_back(origin_ +
                              ": the fingerprints are left out, since each is for some occasions only");
    return;
  }
  // A fingerprint finds its variables by name.
  for (const Placeholder& placeholder : anchor.placeholders) {
    const auto* variable = placeholder.expression->as<grammar::Variable>();
    if (variable == nullptr || variable->name != placeholder.name)
      append(flow, ir::Let{placeholder.name, term(*placeholder.expression)});
  }
  act.clues[operand].fingerprint = entry.fingerprint;
  if (entry.fingerprint.is_null()) act.sentence = entry.sentence;
  if (!entry.replacement.empty())
    act.operands[operand] = locked_locator(entry.replacement).value_or(act.operands[operand]);
  for (const std::string& source : entry.fallbacks) {
    if (std::optional<Term> fallback = locked_locator(source))
      act.clues[operand].fallbacks.push_back(std::move(*fallback));
  }
}

}  // namespace hag::interpreter
