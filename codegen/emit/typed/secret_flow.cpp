#include "codegen/emit/typed/secret_flow.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "codegen/emit/typed/forms.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// What a value may hold of a secret.
enum class Share { none, whole, part, part_in_locator };

class SecretFlow {
 public:
  explicit SecretFlow(const Recording& recording) : outline_(recording) {
    for (const Input& input : recording.inputs) {
      if (input.is_secret) variables_[input.name] = Share::whole;
    }
    for (has_grown_ = true; std::exchange(has_grown_, false);) follow(recording.flow, "");
  }

  Leaks leaks;

 private:
  void note_shown(Share share) {
    if (share >= Share::part) leaks.all.insert(origin_);
    if (share == Share::part_in_locator) leaks.in_locators.insert(origin_);
  }

  void raise(Share& known, Share found) {
    has_grown_ = has_grown_ || found > known;
    known = std::max(known, found);
  }

  void follow(const Flow& flow, const std::string& function) {
    static const std::set<std::string_view> showing = {"print", "output", "fail", "skip"};
    for (const Statement& statement : flow) {
      if (!statement.origin.empty()) origin_ = statement.origin;
      Share most = Share::none;
      if (const auto* call = statement.as<CallTerm>()) share_of(*call);
      for_each_term(statement, [&](const Term& term) { most = std::max(most, share_of(term)); });
      if (const auto* let = statement.as<Let>()) raise(variables_[let->name], most);
      if (const auto* block = statement.as<Block>(); block != nullptr && block->kind == Block::Kind::for_loop)
        raise(variables_[block->name], most);
      if (statement.as<Jump>() != nullptr) raise(results_[function], most);
      if (const auto* act = statement.as<Act>(); act != nullptr && showing.contains(act->verb))
        note_shown(most);
      if (const auto* act = statement.as<Act>(); act != nullptr && option_of(act->with, "message") != nullptr)
        note_shown(share_of(*option_of(act->with, "message")));
      const auto* defined = statement.as<Function>();
      for_each_flow(statement,
                    [&](const Flow& inner) { follow(inner, defined != nullptr ? defined->name : function); });
    }
  }

  Share most_in(const Term& term) {
    Share most = Share::none;
    if (term.as<Interpolation>() != nullptr) {
      for (const Term& piece : pieces_of(term)) most = std::max(most, share_of(piece));
    } else {
      for_each_child(term, [&](const Term& child) { most = std::max(most, share_of(child)); });
    }
    return most;
  }

  static Share cut(Share share) { return share == Share::whole ? Share::part : share; }

  Share share_of(const Term& term) {
    if (const auto* variable = term.as<Variable>()) return variables_[variable->name];
    if (const auto* call = term.as<CallTerm>()) return share_of(*call);
    const auto* operation = term.as<Operation>();
    if (operation != nullptr && (operation->op == "where" || operation->op == "map")) {
      const Share items = share_of(operation->operands[0]);
      const Share outer = std::exchange(variables_["it"], items);
      const Share made = share_of(operation->operands[1]);
      variables_["it"] = outer;
      return operation->op == "map" ? made : items;
    }
    const Share most = most_in(term);
    if (const auto* read = term.as<Read>())
      return read->kind == Query::Kind::script ? cut(most) : Share::none;
    if (term.as<LocatorTerm>() != nullptr && most == Share::part) return Share::part_in_locator;
    if (operation == nullptr) return most;
    if (outline_.shape_of(term) == Shape::boolean) return Share::none;
    const bool takes_letter = operation->op == "[]" &&
                              outline_.shape_of(operation->operands[1]) != Shape::text &&
                              outline_.shape_of(operation->operands[0]) != Shape::list;
    return takes_letter ? cut(most) : most;
  }

  Share share_of(const CallTerm& call) {
    // Masking finds a secret in what these make of it.
    static const std::set<std::string_view> keeping = {
        "append",  "base64_encode", "join", "lower", "merge",      "pluck",  "string",
        "to_json", "to_object",     "trim", "upper", "url_encode", "values", "with_query"};
    if (call.name == form::parallel) {
      variables_[form::given] = share_of(call.arguments[0]);
      const Share items = variables_[form::given];
      const Share results = share_of(call.arguments[2]);
      // A checkpoint has the results, and digests of the items and variables, which are easy to guess.
      if (call.arguments.size() > 4)
        note_shown(std::max({items, results, share_of(call.arguments[1]), share_of(call.arguments[4])}));
      return results;
    }
    const Function* function = outline_.function_named(call.name);
    Share most = Share::none;
    for (size_t at = 0; at < call.arguments.size(); ++at) {
      const Share given = share_of(call.arguments[at]);
      if (function != nullptr && at < function->parameters.size())
        raise(variables_[function->parameters[at]], given);
      most = std::max(most, given);
    }
    if (function != nullptr) return results_[call.name];
    const stdlib::Builtin* builtin = outline_.builtin_named(call.name);
    if (builtin == nullptr) return call.name.starts_with(model_call_mark) ? Share::none : most;
    if (builtin->reach == stdlib::Builtin::Reach::environment && !call.arguments.empty()) {
      const std::optional<Value> name = constant_of(call.arguments[0]);
      if (name && name->text_or_empty().starts_with("HAG_SECRET_")) return Share::whole;
    }
    using enum stdlib::Builtin::Effect;
    if (builtin->effect == writes) note_shown(most);
    if (builtin->effect == writes || builtin->effect == describes || builtin->needs_page())
      return Share::none;
    return keeping.contains(call.name) ? most : cut(most);
  }

  const Outline outline_;
  std::map<std::string, Share> variables_;
  std::map<std::string, Share> results_;
  std::string origin_;
  bool has_grown_ = false;
};

}  // namespace

Leaks leaks_in(const Recording& recording) {
  return SecretFlow(recording).leaks;
}

}  // namespace hag::codegen
