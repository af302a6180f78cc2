#include "cli/repl/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grammar/format.hpp"
#include "grammar/walk.hpp"
#include "runtime/core/secrets.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::repl {
namespace {

// What a file can declare only once, as in "fn total". Empty for any other entry.
std::string declared_by(const interpreter::Module* entry) {
  if (entry == nullptr || entry->script.statements.size() != 1) return "";
  const grammar::Statement& statement = entry->script.statements.front();
  if (const auto* function = statement.as<grammar::Function>()) return "fn " + function->name.text;
  if (const auto* schema = statement.as<grammar::Schema>()) return "schema " + schema->name.text;
  if (const auto* server = statement.as<grammar::McpServer>()) return "mcp " + server->name.text;
  if (const auto* param = statement.as<grammar::Param>()) return "input " + param->name.text;
  if (const auto* secret = statement.as<grammar::Secret>()) return "input " + secret->name.text;
  if (const auto* import = statement.as<grammar::Import>()) return "import " + import->path.text;
  return "";
}

// Takes the secrets out of literals and comments. A name stays, even if it happens to spell one.
class Censor {
 public:
  Censor(const Secrets& secrets, const std::map<std::string_view, Value>& variables)
      : secrets_(secrets), variables_(variables) {}

  std::string text_of(const grammar::Script& script) {
    const grammar::Source& source = *script.source;
    std::map<std::uint32_t, std::pair<std::uint32_t, std::string>>
        edits;  // From where, up to where, to what.
    const auto mask = [&](grammar::Span span) {
      if (!holds_secret(secrets_, source.slice(span))) return;
      edits[span.begin] = {span.end, secrets_.mask(source.slice(span))};
      has_masked = true;
    };
    const auto has_secret = [&](const std::string& text) { return holds_secret(secrets_, text); };
    const auto visit = [&](const grammar::Expression& expression) {
      const grammar::Span span = expression.span;
      const auto* joined = expression.as<grammar::Interpolation>();
      if (const auto* text = expression.as<grammar::TextLiteral>();
          text != nullptr && has_secret(text->value)) {
        edits[span.begin] = {span.end, in_place_of(text->value)};
      } else if (const std::string digits(source.slice(span));
                 expression.as<grammar::NumberLiteral>() != nullptr && has_secret(digits)) {
        edits[span.begin] = {span.end, in_place_of(digits)};
      } else if (expression.as<grammar::PatternLiteral>() != nullptr ||
                 (joined != nullptr && std::ranges::any_of(joined->texts, has_secret))) {
        mask(span);
        return false;
      }
      return true;
    };
    for (const grammar::Statement& statement : script.statements)
      grammar::walk(statement, {.expression = visit});
    std::ranges::for_each(script.comments, mask);

    std::string censored;
    std::uint32_t done = 0;
    for (const auto& [begin, edit] : edits) {
      if (begin < done) continue;
      censored.append(source.slice({done, begin})).append(edit.second);
      done = edit.first;
    }
    return censored + source.text().substr(done);
  }

  std::map<std::string, std::string> names;  // By the secret.
  bool has_masked = false;

 private:
  std::string in_place_of(const std::string& text) {
    if (const std::string masked = secrets_.mask(text); masked != "***") {
      has_masked = true;
      return quote(masked);
    }
    if (!names.contains(text)) {
      std::string name = name_for(text);
      names[text] = std::move(name);
    }
    return names[text];
  }

  std::string name_for(const std::string& text) const {
    for (const auto& [name, value] : variables_) {
      if (value.is_secret() && value == Value(text) && conceal(secrets_, text) == stand_in(name))
        return std::string(name);
    }
    for (int number = 1;; ++number) {
      std::string name = number == 1 ? "password" : fmt::format("password_{}", number);
      const auto is_taken = [&](const auto& other) { return other.second == name; };
      if (!variables_.contains(name) && std::ranges::none_of(names, is_taken)) return name;
    }
  }

  const Secrets& secrets_;
  const std::map<std::string_view, Value>& variables_;
};

}  // namespace

bool only_looks(const interpreter::Module& entry) {
  if (entry.script.statements.size() != 1) return false;
  const auto* alone = entry.script.statements.front().as<grammar::ExpressionStatement>();
  if (alone == nullptr) return false;
  const grammar::Expression& value = *alone->expression;
  return value.as<grammar::Call>() == nullptr && value.as<grammar::JavaScript>() == nullptr &&
         value.as<grammar::Awaited>() == nullptr && value.as<grammar::AiStep>() == nullptr;
}

void Transcript::add(const interpreter::Module& entry) {
  const std::string declared = declared_by(&entry);
  const auto earlier = declared.empty() ? entries_.end() : std::ranges::find(entries_, declared, declared_by);
  if (earlier != entries_.end()) {
    *earlier = &entry;
  } else {
    entries_.push_back(&entry);
  }
}

Transcript::Script Transcript::script(const Secrets& secrets,
                                      const std::map<std::string_view, Value>& variables) const {
  Censor censor(secrets, variables);
  std::string body;
  for (const interpreter::Module* entry : entries_)
    body += (entry != nullptr ? censor.text_of(entry->script)
                              : "# Keys for a password field are left out here.") +
            "\n";

  Script made;
  for (const auto& secret : censor.names) {
    const std::string& name = secret.second;
    if (variables.contains(name)) continue;
    made.text += fmt::format("secret {}\n", name);
    std::string variable = "HAG_SECRET_" + name;
    std::ranges::transform(variable, variable.begin(),
                           [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    made.remarks.push_back(
        fmt::format("a secret that was typed in is now `secret {}`; set {}", name, variable));
  }
  if (censor.has_masked) made.remarks.emplace_back("text that has a secret in it is written with ***");
  if (std::ranges::count(entries_, nullptr) > 0)
    made.remarks.emplace_back("keys for a password field are left out");
  made.text = grammar::laid_out(made.text + (made.text.empty() ? "" : "\n") + body);
  return made;
}

}  // namespace hag::cli::repl
