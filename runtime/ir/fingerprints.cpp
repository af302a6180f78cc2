#include "runtime/ir/fingerprints.hpp"

#include "runtime/core/fingerprints.hpp"
#include "runtime/ir/term.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::ir {
namespace {

std::string with_openings_escaped(std::string text) {
  for (size_t at = text.find("${"); at != std::string::npos; at = text.find("${", at + 3))
    text.insert(at + 2, "}");
  return text;
}

}  // namespace

Value blank_fingerprint(const Value& seen, const Value::Object& variables, const Secrets& secrets) {
  std::vector<Known> known;
  known.reserve(variables.size());
  for (const auto& [name, value] : variables) known.push_back({name, conceal_value(secrets, value)});
  for (const std::string& name : secret_names(secrets)) known.push_back({name, stand_in(name), true});

  return rewrite_fingerprint(seen, [&](const std::string& shown) -> std::optional<std::string> {
    const std::string text = conceal_page_text(secrets, shown);
    if (text != shown && text.find("***") != std::string::npos) return std::nullopt;
    const Term term = term_of(text, known);
    if (const auto* whole = std::get_if<Variable>(&term.form)) return "${" + whole->name + "}";
    const auto* joined = std::get_if<Interpolation>(&term.form);
    if (joined == nullptr) return with_openings_escaped(text);
    std::string blanked;
    for (const auto& piece : joined->pieces) {
      const auto* variable = std::get_if<Variable>(&piece);
      blanked += variable != nullptr ? "${" + variable->name + "}"
                                     : with_openings_escaped(std::get<std::string>(piece));
    }
    return blanked;
  });
}

}  // namespace hag::ir
