#include "interpreter/lock/placeholders.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "codegen/lock/lock.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

bool is_typed(const Value& value) {
  return !value.text_or_empty().empty() || value.is(Value::Type::number);
}

bool joins_word(std::string_view text, size_t at) {
  const auto is_in_word = [&](size_t index) {
    return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
  };
  return at > 0 && is_in_word(at - 1) && is_in_word(at);
}

// What stands between the quotes of `text`'s literal.
std::string escaped(std::string_view text) {
  const std::string literal = quote(text);
  return literal.substr(1, literal.size() - 2);
}

class LocatorBlanker {
 public:
  explicit LocatorBlanker(const Variables& variables) {
    for (const auto& [name, value] : variables) {
      if (is_typed(value)) texts_.emplace_back(name, spelling_of(value));
    }
    std::ranges::stable_sort(texts_, std::greater(), [](const auto& one) { return one.second.size(); });
  }

  bool has_used(const std::string& name) const { return used_.contains(name); }

  // Each text of the locator is printed as a marker, which then gives way to the text's source.
  std::string source_of(const Locator& locator) {
    std::string source = to_string(numbered(locator));
    size_t end = source.size();
    for (size_t index = literals_.size(); index-- > 0;) {
      const std::string number = quote(marker(index));
      end = source.rfind(number, end);
      source.replace(end, number.size(), literals_[index]);
    }
    return source;
  }

 private:
  static std::string marker(size_t index) { return "\x01" + std::to_string(index); }

  Locator numbered(const Locator& locator) {
    Locator::Node node = locator.node();
    for (Locator& part : node.parts) part = numbered(part);
    if (const auto* text = node.text ? std::get_if<std::string>(&*node.text) : nullptr) {
      const bool is_selector = node.kind == Locator::Kind::css || node.kind == Locator::Kind::xpath;
      literals_.push_back(is_selector ? quote(*text) : literal_for(*text));
      node.text = marker(literals_.size() - 1);
    }
    return Locator(std::move(node));
  }

  std::string literal_for(std::string_view text) {
    std::string literal = "\"";
    size_t done = 0;
    for (size_t at = 0; at < text.size();) {
      const auto found = std::ranges::find_if(texts_, [&](const auto& one) {
        return text.substr(at).starts_with(one.second) && !joins_word(text, at) &&
               !joins_word(text, at + one.second.size());
      });
      if (found == texts_.end()) {
        ++at;
        continue;
      }
      used_.insert(found->first);
      literal += escaped(text.substr(done, at - done)) + "${" + found->first + "}";
      done = at += found->second.size();
    }
    return literal + escaped(text.substr(done)) + '"';
  }

  std::vector<std::pair<std::string, std::string>> texts_;  // The longest first.
  std::vector<std::string> literals_;
  std::set<std::string> used_;
};

}  // namespace

Variables with_secrets(Variables variables, const Secrets& secrets) {
  for (const std::string& name : secret_names(secrets)) {
    if (std::ranges::find(variables, name, &Variables::value_type::first) == variables.end())
      variables.emplace_back(name, reveal(secrets, stand_in(name)));
  }
  return variables;
}

std::vector<std::string> texts_that_vary(const Variables& variables) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : variables) {
    if (is_typed(value)) texts.push_back(spelling_of(value));
  }
  return texts;
}

std::optional<std::string> values_key(const Variables& values, const Secrets& secrets) {
  if (values.empty()) return "";
  Value::Object shown;
  for (const auto& [name, value] : values) {
    const Value plain =
        value.is(Value::Type::locator) && !value.is_secret() ? Value(to_string(value)) : value;
    shown.emplace_back(name, conceal_value(secrets, plain));
    const bool is_changed = holds_secret(plain) || !(shown.back().second == plain);
    if (is_changed && codegen::lock_json(shown.back().second).find("***") != std::string::npos)
      return std::nullopt;
  }
  return codegen::lock_json(shown);
}

std::optional<std::string> locator_source(const Locator& locator, const Variables& variables,
                                          const std::vector<std::string>& needed, const Secrets& secrets) {
  LocatorBlanker blanker(variables);
  std::string source = blanker.source_of(locator);
  const bool has_all =
      std::ranges::all_of(needed, [&](const std::string& name) { return blanker.has_used(name); });
  if (!has_all || holds_secret(secrets, source)) return std::nullopt;
  return source;
}

}  // namespace hag::interpreter
