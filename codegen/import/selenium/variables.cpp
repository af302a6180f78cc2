#include "codegen/import/selenium/variables.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "codegen/import/scripts.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/json.hpp"

namespace hag::codegen::selenium {
namespace {

using namespace ir;

bool stores(const Command& command) {
  return !command.value.empty() && command.name != "storewindowhandle" &&
         (command.name.starts_with("store") || command.name.starts_with("execute") ||
          command.name == "foreach");
}

Type common_type(const Value::List& values) {
  const auto all_are = [&](Value::Type type) {
    return std::ranges::all_of(values, [&](const Value& one) { return one.is(type); });
  };
  return all_are(Value::Type::text)      ? Type::text
         : all_are(Value::Type::number)  ? Type::number
         : all_are(Value::Type::boolean) ? Type::boolean
                                         : Type::unknown;
}

// What follows `return`, if that is all there is to the function.
std::optional<std::string> returned_by(const std::string& code) {
  static const RE2 lone_return(R"(\s*return\b[^;\n]*[;\s]*)");
  return RE2::FullMatch(code, lone_return) ? std::optional(bare_expression(code)) : std::nullopt;
}

// Where the `${name}` that starts here ends, or 0 if none does.
size_t reference_end(const std::string& text, size_t at) {
  if (text.compare(at, 2, "${") != 0) return 0;
  const size_t end = text.find_first_of("{}\n", at + 2);
  return end != std::string::npos && text[end] == '}' && end > at + 2 ? end + 1 : 0;
}

std::set<std::string> words_in(std::string code) {
  static const RE2 no_names(R"(\$\{[^{}]*\}|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\.[\w$]+)");
  static const RE2 word(R"(([\w$]+))");
  RE2::GlobalReplace(&code, no_names, " ");
  std::set<std::string> words;
  re2::StringPiece rest(code);
  for (std::string found; RE2::FindAndConsume(&rest, word, &found);) words.insert(found);
  return words;
}

bool is_javascript_word(const std::string& name) {
  static const RE2 words(
      "arguments|await|case|class|const|debugger|default|delete|do|enum|eval|export|extends|finally|function|"
      "import|"
      "instanceof|new|super|switch|this|throw|typeof|undefined|var|void|yield|in_frame");
  return RE2::FullMatch(name, words);
}

}  // namespace

Variables::Variables(const Project& project, Importer& importer) : importer_(importer) {
  for (const Test& test : project.tests) {
    for (const Command& command : test.commands) {
      if (stores(command)) stored_.insert(collapsed(command.value));
    }
  }
}

void Variables::study(const std::vector<const Test*>& tests) {
  types_.clear();
  values_.clear();
  std::vector<const Command*> assignments;
  std::map<std::string, int> counts;
  for (const Test* test : tests) {
    for (const Command& command : test->commands) {
      if (!stores(command)) continue;
      assignments.push_back(&command);
      ++counts[collapsed(command.value)];
    }
  }
  for (const Command* command : assignments) {
    const std::string name = collapsed(command->value);
    if (counts[name] == 1 && command->target.find("${") == std::string::npos) {
      const auto list = values_.find(collapsed(command->target));
      if (command->name == "store") values_[name] = {command->target};
      if (command->name == "storejson") values_[name] = {parse_value(command->target).value_or(Value())};
      if (command->name == "foreach" && list != values_.end() && list->second.size() == 1)
        values_[name] = list->second[0].list_or_empty();
    }
    types_.emplace(name, type_stored_by(*command));
  }

  // A type holds if every assignment keeps to it.
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    bool is_settled = true;
    for (const Command* command : assignments) {
      Type& type = types_[collapsed(command->value)];
      if (type == Type::unknown || type == type_stored_by(*command)) continue;
      type = Type::unknown;
      is_settled = false;
    }
    if (is_settled) return;
  }
  for (auto& entry : types_) entry.second = Type::unknown;
}

Type Variables::type_stored_by(const Command& command) {
  if (const auto known = values_.find(collapsed(command.value)); known != values_.end())
    return common_type(known->second);
  if (command.name == "storeelementcount") return Type::number;
  if (command.name == "store" || command.name == "storetext" || command.name == "storevalue" ||
      command.name == "storetitle")
    return Type::text;
  const auto expression = command.name.starts_with("execute") ? returned_by(command.target) : std::nullopt;
  const auto typed = expression ? translated(*expression) : std::nullopt;
  return typed ? typed->type : Type::unknown;
}

const std::string& Variables::name_for(const std::string& written) {
  const auto [entry, is_new] = names_.try_emplace(collapsed(written));
  // That name is for the secret that it will be given.
  const bool is_kept = folded(written) == "password" && stored_.contains(entry->first);
  if (is_new) entry->second = importer_.fresh_name(is_kept ? "stored_password" : written);
  return entry->second;
}

Typed Variables::reference(const std::string& written) {
  constexpr size_t longest_path = 200;
  static const RE2 key(R"([.\[]([^.\[\]]+)\]?)");
  const std::string whole = collapsed(written);
  const std::string root = whole.substr(0, whole.find_first_of(".["));
  if (stored_.contains(whole) || !stored_.contains(root) || whole.size() > longest_path) {
    const auto type = types_.find(whole);
    return {variable(name_for(whole)), type != types_.end()      ? type->second
                                       : stored_.contains(whole) ? Type::unknown
                                                                 : Type::text};
  }
  Term term = variable(name_for(root));
  re2::StringPiece rest(whole);
  rest.remove_prefix(root.size());
  for (std::string name; RE2::Consume(&rest, key, &name);) {
    const std::optional<double> index = plain_number(name);
    term = name == "length" ? Term{CallTerm{"len", {std::move(term)}}}
                            : operation(std::move(term), "[]", index ? literal(*index) : literal(name));
  }
  return {std::move(term)};
}

std::string Variables::constant(const std::string& written) const {
  const auto known = values_.find(written);
  return known != values_.end() && known->second.size() == 1 ? known->second[0].text_or_empty() : "";
}

Term Variables::text(const std::string& written) {
  std::vector<Term> pieces;
  size_t taken = 0;
  for (size_t at = written.find("${"); at != std::string::npos; at = written.find("${", at + 2)) {
    const size_t end = reference_end(written, at);
    if (end == 0) continue;
    Typed value = reference(written.substr(at + 2, end - at - 3));
    if (end - at == written.size() && value.type == Type::text) return std::move(value.term);
    pieces.push_back(literal(written.substr(taken, at - taken)));
    pieces.push_back(std::move(value.term));
    taken = end;
  }
  pieces.push_back(literal(written.substr(taken)));
  return joined_text(std::move(pieces));
}

Term Variables::json(const std::string& written) {
  const Result<Value> value = parse_value(written);
  if (!value)
    return {Read{Query::Kind::script, {}, {literal("JSON.parse(json)")}, {{{"json", text(written)}}}}};
  const std::function<void(Term&)> fill_in = [&](Term& term) {
    if (text_in(term).empty()) {
      for_each_child(term, fill_in);
    } else {
      term = text(std::string(text_in(term)));
    }
  };
  Term term = term_of(*value);
  fill_in(term);
  return term;
}

std::optional<Typed> Variables::translated(const std::string& expression) {
  return translate(expression,
                   [&](const std::string& name, const std::string& field) -> std::optional<Typed> {
                     if (field.empty()) return reference(name);
                     // A field that is missing would be `undefined` there, and a failure here.
                     const auto known = values_.find(name);
                     if (known == values_.end()) return std::nullopt;
                     Value::List fields;
                     for (const Value& object : known->second) {
                       if (object.find(field) == nullptr) return std::nullopt;
                       fields.push_back(object[field]);
                     }
                     return Typed{operation(reference(name).term, "[]", literal(field)), common_type(fields)};
                   });
}

// Values go to the script as bindings, never as source.
Term Variables::bound(const std::string& code, const Scope& scope) {
  const std::set<std::string> words = words_in(code);
  std::map<std::string, std::string> bindings;
  std::string source;
  char quote = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    const size_t end = reference_end(code, at);
    const std::string written = end > 0 ? collapsed(code.substr(at + 2, end - at - 3)) : "";
    const std::string root =
        stored_.contains(written) ? written : written.substr(0, written.find_first_of(".["));
    if (end > 0 && (quote != '`' || stored_.contains(root))) {
      std::string binding = name_for(root);
      while (words.contains(binding) || is_javascript_word(binding)) binding += '_';
      bindings[binding] = name_for(root);
      static const RE2 dotted_index(R"(\.(\d+))");
      std::string path = written.substr(root.size());
      RE2::GlobalReplace(&path, dotted_index, R"([\1])");
      source += fmt::format(fmt::runtime(quote == 0     ? "{0}"
                                         : quote == '`' ? "${{{0}}}"
                                                        : "{1} + {0} + {1}"),
                            binding + path, quote);
      at = end - 1;
      continue;
    }
    const char c = code[at];
    source += c;
    if (c == '\\' && at + 1 < code.size()) {
      source += code[++at];
    } else if (c == quote || (c == '\n' && quote != '`')) {
      quote = 0;
    } else if (quote == 0 && (c == '"' || c == '\'' || c == '`')) {
      quote = c;
    }
  }
  std::vector<Field> fields;
  fields.reserve(bindings.size());
  for (const auto& [binding, name] : bindings) fields.push_back({binding, variable(name)});
  return scoped_script(javascript(std::move(source), std::move(fields)), scope);
}

Term Variables::condition(const std::string& code, const Scope& scope) {
  static const RE2 references(R"(\$\{[^{}]*\})");
  const std::string expression = bare_expression(code);
  if (std::optional<Typed> typed = translated(expression); typed && typed->type == Type::boolean)
    return std::move(typed->term);
  std::string outline = expression;
  RE2::GlobalReplace(&outline, references, "_");
  return bound(is_comparison(outline) ? expression : "Boolean(" + expression + ")", scope);
}

Term Variables::script(const std::string& code, bool gives_value, const Scope& scope) {
  // Other code may end in a value that cannot leave the page, such as a window.
  static const RE2 gives_plain_data(
      R"(\s*([^;\n=]+= ?(("[^"]*"|'[^']*'|\$\{\w+\}|\d+)[ +]*)+|([^;\n]*\.)?(scroll\w*|click|focus|setItem|removeItem|clear|log|alert|setAttribute)\([^;\n()]*\))[;\s]*)");
  static const RE2 needs_function(R"(^(\{|function\b|class\b)|\bawait\b|\barguments\b)");
  const std::optional<std::string> expression = returned_by(code);
  if (std::optional<Typed> typed = expression && gives_value ? translated(*expression) : std::nullopt)
    return std::move(typed->term);
  if (expression && gives_value && !RE2::PartialMatch(*expression, needs_function))
    return bound(*expression, scope);
  if (!gives_value && RE2::FullMatch(code, gives_plain_data)) return bound(bare_expression(code), scope);
  // WebDriver's own form, which calls its last argument.
  if (code.find("arguments[arguments.length") != std::string::npos)
    return bound("new Promise(done => (function () { " + code + "\n})(done))", scope);
  const bool waits = code.find("await") != std::string::npos;
  return bound(fmt::format("({}function () {{ {}{}}})()", waits ? "async " : "", code,
                           code.find("//") != std::string::npos ? '\n' : ' '),
               scope);
}

}  // namespace hag::codegen::selenium
