// Reads hag's own recording. Writers print names and verbs as they are, so each is checked here.
#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/file.hpp"

namespace hag::ir {
namespace {

Result<Term> decode_term(const Value& value);
Result<Flow> decode_flow(const Value& steps);

Result<std::string> word_in(const Value& value, const RE2& allowed, std::string_view what) {
  if (RE2::FullMatch(value.text_or_empty(), allowed)) return value.text_or_empty();
  return usage_error(fmt::format("{} is not {}", to_string(value), what));
}

Result<std::string> optional_name(const Value& value) {
  static const RE2 name(R"(([A-Za-z_]\w*)?)");
  return word_in(value, name, "a name");
}

Result<std::string> decode_name(const Value& value) {
  if (value.text_or_empty().empty()) return usage_error("a name is missing");
  return optional_name(value);
}

// `last` is the enumeration's last member.
template <class Kind>
Result<Kind> decode_kind(const Value& value, Kind last, std::string_view what) {
  for (int index = 0; index <= static_cast<int>(last); ++index) {
    if (name_of(static_cast<Kind>(index)) == value.text_or_empty()) return static_cast<Kind>(index);
  }
  return usage_error(fmt::format("{} is not {}", to_string(value), what));
}

template <class Item>
Result<std::vector<Item>> decode_all(const Value& list, Result<Item> (*decode)(const Value&)) {
  if (!list.is_null() && !list.is(Value::Type::list))
    return usage_error(fmt::format("{:.60} is not a list", to_string(list)));
  std::vector<Item> items;
  for (const Value& item : list.list_or_empty()) items.push_back(HAG_TRY(decode(item)));
  return items;
}

Result<std::vector<Term>> one_or_none(const Value& object, std::string_view field) {
  const Value* found = object.find(field);
  return decode_all(found != nullptr ? Value(Value::List{*found}) : Value(), decode_term);
}

Result<std::optional<Duration>> decode_duration(const Value& value) {
  constexpr double a_year = 365 * 24 * 3600e3;
  if (value.is_null()) return std::nullopt;
  if (value.number_or(-1) < 0 || value.as_number() > a_year)
    return usage_error(to_string(value) + " is not a number of milliseconds");
  return Duration(std::llround(value.as_number()));
}

Result<ObjectTerm> decode_fields(const Value& object) {
  ObjectTerm term;
  if (object.is_null()) return term;
  if (!object.is(Value::Type::object))
    return usage_error(fmt::format("{:.60} is not an object", to_string(object)));
  for (const auto& [name, field] : object.as_object()) {
    Term value = HAG_TRY(decode_term(field));
    term.fields.push_back({name, std::move(value)});
  }
  return term;
}

Result<LocatorTerm> decode_locator(const Value& value) {
  using enum Locator::Kind;
  static const RE2 role_name("[a-z]+(-[a-z]+)*");
  static const RE2 state_name("checked|selected|expanded|pressed|enabled|disabled|focused|level [1-9][0-9]*");
  LocatorTerm locator;
  locator.kind = HAG_TRY(decode_kind(value["locator"], not_being, "a kind of locator"));
  if (locator.kind == role) locator.role = HAG_TRY(word_in(value["role"], role_name, "a role"));
  const bool has_state = locator.kind == being || locator.kind == not_being;
  if (has_state) locator.role = HAG_TRY(word_in(value["role"], state_name, "a state"));
  locator.index = static_cast<int>(std::clamp(value["index"].number_or(0), -1.0, 1e9));
  locator.text = HAG_TRY(one_or_none(value, "text"));
  locator.parts = HAG_TRY(decode_all(value["parts"], decode_locator));
  const bool has_two = locator.kind == inside || locator.kind == either || locator.kind == having ||
                       locator.kind == not_having;
  const size_t parts = has_two                                                                        ? 2
                       : is_filter(locator.kind) || locator.kind == nth || locator.kind == playwright ? 1
                                                                                                      : 0;
  const bool needs_text = !has_two && !has_state && locator.kind != role && locator.kind != playwright &&
                          (locator.kind != nth || locator.index == 0);
  if (locator.parts.size() != parts || (needs_text && locator.text.empty()))
    return usage_error(fmt::format("the `{}` locator lacks its text or its parts", name_of(locator.kind)));
  return locator;
}

Result<Term> decode_read(const Value& node) {
  using enum Query::Kind;
  Read read;
  read.kind = HAG_TRY(decode_kind(node["read"], script, "a read"));
  if (read.kind >= box && read.kind <= property)
    return usage_error(fmt::format("{} is not a read", to_string(node["read"])));
  read.target = HAG_TRY(one_or_none(node, "of"));
  read.argument = HAG_TRY(one_or_none(node, "argument"));
  read.bindings = HAG_TRY(decode_fields(node["using"]));
  if (read.target.empty() != (read.kind >= url) ||
      read.argument.empty() == (read.kind == attribute || read.kind == script))
    return usage_error(fmt::format("the `{}` read has the wrong fields", name_of(read.kind)));
  return Term{std::move(read)};
}

Result<Term> decode_operation(const Value& value) {
  static const RE2 unary("not|-|present");
  static const RE2 binary(R"(or|and|[=!]=|[<>]=?|contains|matches|[-+*/%]|\[\]|each|where|map|every page)");
  static const RE2 ternary("every page");
  Operation operation;
  operation.operands = HAG_TRY(decode_all(value["operands"], decode_term));
  const size_t count = operation.operands.size();
  if (count < 1 || count > 3) return usage_error("an operator takes from one to three operands");
  const RE2& allowed = count == 1 ? unary : count == 2 ? binary : ternary;
  operation.op = HAG_TRY(word_in(value["operator"], allowed, "an operator for these operands"));
  if (operation.op == "each" && operation.operands[1].as<ObjectTerm>() == nullptr)
    return usage_error("the second operand of `each` must be an object");
  return Term{std::move(operation)};
}

Result<CallTerm> decode_call(const Value& value) {
  static const RE2 callee(R"([A-Za-z_]\w*(\.[A-Za-z_]\w*)?)");
  CallTerm call;
  call.name = HAG_TRY(word_in(value["call"], callee, "a function's name"));
  call.arguments = HAG_TRY(decode_all(value["arguments"], decode_term));
  return call;
}

Result<Term> decode_pattern(const Value& value) {
  static const RE2 flags("[ims]*");
  static const RE2 source(R"((\\[^\r\n]|[^\\\r\n])+)");
  Pattern pattern;
  pattern.source = HAG_TRY(word_in(value["pattern"], source, "a pattern"));
  pattern.flags = HAG_TRY(word_in(value["flags"], flags, "a pattern's flags"));
  return Term{Value(std::move(pattern))};
}

template <class Form>
Result<Term> as_term(Result<Form> form) {
  return form.map([](Form& whole) { return Term{std::move(whole)}; });
}

Result<Term> decode_term(const Value& value) {
  const auto has = [&](std::string_view field) { return !value[field].is_null(); };
  if (value.is(Value::Type::list))
    return decode_all(value, decode_term).map([](std::vector<Term> items) {
      return Term{ListTerm{std::move(items)}};
    });
  if (!value.is(Value::Type::object)) return Term{value};
  if (has("locator")) return as_term(decode_locator(value));
  if (has("variable"))
    return decode_name(value["variable"]).map([](std::string name) {
      return Term{Variable{std::move(name)}};
    });
  if (has("join")) return decode_all(value["join"], decode_term).map(joined_text);
  if (has("object")) return as_term(decode_fields(value["object"]));
  if (has("milliseconds"))
    return decode_duration(value["milliseconds"]).map([](auto time) { return Term{Value(*time)}; });
  if (has("pattern")) return decode_pattern(value);
  if (has("read")) return decode_read(value);
  if (has("operator")) return decode_operation(value);
  if (has("call")) return as_term(decode_call(value));
  return usage_error(fmt::format("{:.60} is not a value", to_string(value)));
}

Result<Clues> decode_clues(const Value& value) {
  Clues clues{.fingerprint = value["fingerprint"].is(Value::Type::object) ? value["fingerprint"] : Value()};
  clues.fallbacks = HAG_TRY(decode_all(value["fallbacks"], decode_term));
  return clues;
}

Result<Act> decode_act(const Value& value) {
  Act act{.verb = value["verb"].text_or_empty(),
          .sentence = value["sentence"].text_or_empty(),
          .may_select = value["may_select"].is_true(),
          .is_optional = value["optional"].is_true()};
  act.operands = HAG_TRY(decode_all(value["operands"], decode_term));
  act.with = HAG_TRY(decode_fields(value["using"]));
  act.within = HAG_TRY(decode_duration(value["within"]));
  act.clues = HAG_TRY(decode_all(value["clues"], decode_clues));
  const browser::Verb* verb = browser::find_verb(act.verb);
  if (verb == nullptr && !has_trait(act.verb, Trait::script_only))
    return usage_error(to_string(value["verb"]) + " is not a step");
  bool fits = verb != nullptr ? act.operands.size() <= verb->operands.size() : act.operands.size() == 1;
  for (size_t at = 0; verb != nullptr && at < verb->operands.size(); ++at)
    fits = fits && (verb->operands[at].optional || (at < act.operands.size() && !act.operands[at].is_null()));
  if (!fits) return usage_error(fmt::format("`{}` has the wrong number of operands", act.verb));
  const Term* target = operand_of(act, OperandRole::target);
  if (act.is_optional && (target == nullptr || target->is_null()))
    return usage_error(fmt::format("this `{}` has no element, so it cannot be optional", act.verb));
  if (act.is_optional) act.clues.clear();
  return act;
}

Result<If::Branch> decode_branch(const Value& value) {
  If::Branch branch;
  if (!value["condition"].is_null()) branch.condition = HAG_TRY(decode_term(value["condition"]));
  branch.flow = HAG_TRY(decode_flow(value["steps"]));
  return branch;
}

Result<Statement> decode_statement(const Value& value) {
  static const RE2 jumps("break|continue|return");
  const auto has = [&](std::string_view field) { return !value[field].is_null(); };
  Statement statement{.comment = value["comment"].text_or_empty()};
  auto& form = statement.form;
  if (has("verb")) {
    form = HAG_TRY(decode_act(value));
  } else if (has("call")) {
    form = HAG_TRY(decode_call(value));
  } else if (has("fail")) {
    form = Fail{value["fail"].text_or_empty()};
  } else if (has("model")) {
    std::optional<AiStep> opened = ai_step_opening_with(value["model"].text_or_empty());
    if (!opened) return usage_error(to_string(value["model"]) + " is not an AI step");
    auto& step = form.emplace<AiStep>(std::move(*opened));
    step.instruction = HAG_TRY(decode_term(value["instruction"]));
    step.outputs_answer = value["output"].is_true();
  } else if (has("let") || has("assign")) {
    auto& let = form.emplace<Let>();
    let.declares = has("let");
    let.name = HAG_TRY(optional_name(value[let.declares ? "let" : "assign"]));
    let.value = HAG_TRY(decode_term(value["value"]));
    let.within = HAG_TRY(decode_duration(value["within"]));
  } else if (has("if")) {
    auto& branches = form.emplace<If>().branches;
    branches = HAG_TRY(decode_all(value["if"], decode_branch));
    const auto otherwise =
        std::ranges::find_if(branches, [](const If::Branch& one) { return !one.condition; });
    if (otherwise == branches.begin() || branches.end() - otherwise > 1)
      return usage_error("only a last branch that follows another may lack its `condition`");
  } else if (has("block")) {
    auto& block = form.emplace<Block>();
    block.kind = HAG_TRY(decode_kind(value["block"], Block::Kind::response, "a kind of block"));
    block.name = HAG_TRY((block.kind == Block::Kind::for_loop ? decode_name : optional_name)(value["name"]));
    block.head = HAG_TRY(decode_term(value["head"]));
    block.flow = HAG_TRY(decode_flow(value["steps"]));
  } else if (has("try")) {
    auto& attempt = form.emplace<Try>();
    attempt.flow = HAG_TRY(decode_flow(value["try"]));
    attempt.error = HAG_TRY(optional_name(value["name"]));
    attempt.handler = HAG_TRY(decode_flow(value["catch"]));
  } else if (has("jump")) {
    auto& jump = form.emplace<Jump>();
    jump.word = HAG_TRY(word_in(value["jump"], jumps, "break, continue or return"));
    jump.value = HAG_TRY(decode_term(value["value"]));
  } else if (has("fn")) {
    auto& function = form.emplace<Function>();
    function.name = HAG_TRY(decode_name(value["fn"]));
    function.parameters = HAG_TRY(decode_all(value["parameters"], decode_name));
    function.flow = HAG_TRY(decode_flow(value["steps"]));
  } else if (!has("comment") && value != Value(Value::Object())) {
    return usage_error("it has no `verb`");
  }
  return statement;
}

Result<Flow> decode_flow(const Value& steps) {
  if (!steps.is_null() && !steps.is(Value::Type::list)) return usage_error("`steps` must be a list");
  Flow flow;
  for (const Value& step : steps.list_or_empty()) {
    const std::string origin = fmt::format("step {}", flow.size() + 1);
    Result<Statement> statement = decode_statement(step);
    if (!statement) return usage_error(origin + ": " + statement.error().message);
    statement->origin = origin;
    flow.push_back(std::move(*statement));
  }
  return flow;
}

Result<Input> decode_input(const Value& value) {
  Input input{.is_secret = value.find("secret") != nullptr};
  input.name = HAG_TRY(decode_name(value[input.is_secret ? "secret" : "param"]));
  if (!input.is_secret && value.find("default") != nullptr)
    input.fallback = HAG_TRY(decode_term(value["default"]));
  return input;
}

}  // namespace

Result<Term> parse_term(const Value& value) {
  return decode_term(value);
}

bool is_hag_recording(const Value& file) {
  return file["format"].text_or_empty() == "hag recording";
}

Result<Recording> parse_recording(const Value& file) {
  const Value& version = file["version"];
  if (version.number_or(0) > newest_file_version) {
    return usage_error(fmt::format("this recording has version {}, which is newer than this hag can read",
                                   to_string(version)),
                       {"upgrade hag"});
  }
  bool is_known = false;
  for (int known = 1; known <= newest_file_version; ++known)
    is_known = is_known || version == Value(known) || version == Value(std::to_string(known));
  if (!is_known) return usage_error("the recording lacks its `version`");
  if (file["steps"].is_null()) return usage_error("the recording lacks its `steps`");
  Recording recording{.description = file["description"].text_or_empty()};
  Result<std::vector<Input>> inputs = decode_all(file["inputs"], decode_input);
  if (!inputs) return usage_error("`inputs`: " + inputs.error().message);
  recording.inputs = std::move(*inputs);
  recording.flow = HAG_TRY(decode_flow(file["steps"]));
  return recording;
}

}  // namespace hag::ir
