#include "codegen/import/tidy.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

constexpr Duration usual_time_limit = std::chrono::seconds(10);
constexpr const char* merged_keystrokes = "merged keystrokes into the next";

bool takes(const Act& act, OperandRole role) {
  return operand_index(act.verb, role).has_value();
}

bool replaces_text(const Act& act) {
  return has_trait(act.verb, Trait::replaces) && takes(act, OperandRole::text);
}

bool enters_value(const Act& act) {
  return takes(act, OperandRole::text) || takes(act, OperandRole::choice);
}

// Whether it gives an element the focus and enters nothing, as a click does.
bool only_focuses(const Act& act) {
  return has_trait(act.verb, Trait::takes_focus) &&
         !has_trait(act.verb, Trait::replaces | Trait::strikes_keys);
}

// The element that the step acts on, as source; empty if there is none.
std::string subject_of(const Act& act) {
  const Term* target = operand_of(act, OperandRole::target);
  return target != nullptr && !target->is_null() ? hag_expression(*target) : "";
}

// The key or chord that the step presses and releases; empty if there is none, or it varies.
std::string key_struck_by(const Act& act) {
  const Term* key = has_trait(act.verb, Trait::strikes_keys) ? operand_of(act, OperandRole::key) : nullptr;
  return key != nullptr ? text_in(*key) : "";
}

bool reads_page(const Term& term) {
  return has_part(term, [](const Term& part) { return part.as<Read>() != nullptr; });
}

// What the step types, if that is all that it does.
std::optional<Term> typed_by(const Act& act) {
  if (!act.with.fields.empty() || !has_trait(act.verb, Trait::strikes_keys)) return std::nullopt;
  if (const Term* text = operand_of(act, OperandRole::text); text != nullptr && !reads_page(*text))
    return *text;
  const std::string name = key_struck_by(act);
  const bool is_character = code_points(name).size() == 1 && static_cast<unsigned char>(name[0]) >= ' ';
  return is_character ? std::optional(*operand_of(act, OperandRole::key)) : std::nullopt;
}

// The element whose coming the step waits for, as source.
std::string awaited_by(const Act& act) {
  if (!has_trait(act.verb, Trait::checks) || has_trait(act.verb, Trait::asserts)) return "";
  const auto* test = act.operands[0].as<Operation>();
  if (test != nullptr && test->op == "present") return hag_expression(test->operands[0]);
  const auto* read = act.operands[0].as<Read>();
  const bool is_readiness =
      read != nullptr && (read->kind == Query::Kind::visible || read->kind == Query::Kind::enabled);
  return is_readiness ? hag_expression(read->target[0]) : "";
}

// Whether the flow ends in keys that only changed the text of that field.
bool edits_field(const Flow& flow, const std::string& field) {
  static const RE2 editing_key(
      R"(Shift|CapsLock|(Shift\+|Control\+|Meta\+|Alt\+)*(Backspace|Delete|Arrow(Left|Right)|Home|End)|(Control|Meta)\+[avzAVZ]|Shift\+.)");
  constexpr size_t farthest = 200;
  for (size_t back = 1; back <= std::min(flow.size(), farthest); ++back) {
    const Act* act = flow[flow.size() - back].as<Act>();
    if (act == nullptr) return false;
    if (const std::string subject = subject_of(*act); !subject.empty()) return back > 1 && subject == field;
    if (!typed_by(*act) && !RE2::FullMatch(key_struck_by(*act), editing_key)) return false;
  }
  return false;
}

bool strikes_each_key(const Act& act) {
  return std::ranges::count(act.with.fields, "keys", &Field::name) > 0;
}

// Whether typing the text of `act` passes through that of `last`. Numbers may be the values of a select.
bool goes_on_from(const Act& last, const Act& act) {
  if (!replaces_text(last) || !replaces_text(act) || !strikes_each_key(act)) return false;
  const Term& earlier = *operand_of(last, OperandRole::text);
  const std::string& text = text_in(*operand_of(act, OperandRole::text));
  const bool may_be_choice = act.may_select && text.find_first_not_of("0123456789") == std::string::npos;
  return !text_in(earlier).empty() && text.starts_with(text_in(earlier)) && !may_be_choice;
}

class Tidier {
 public:
  explicit Tidier(Tidying tidying) : tidying_(tidying) {}

  void tidy(Flow& flow) {
    Flow kept;
    kept.reserve(flow.size());
    for (Statement& statement : flow) {
      for_each_flow(statement, [&](Flow& inner) { tidy(inner); });
      if (auto* act = std::get_if<Act>(&statement.form)) {
        const std::string subject = subject_of(*act);
        bool has_merged_keys = false;
        while (const char* reason = absorb(kept, *act, subject, has_merged_keys)) {
          has_merged_keys = reason == merged_keystrokes;
          origins_[reason].push_back(kept.back().origin);
          kept.pop_back();
        }
      }
      kept.push_back(std::move(statement));
    }
    flow = std::move(kept);
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> lines;
    lines.reserve(origins_.size());
    for (const auto& [reason, origins] : origins_) lines.push_back(listed(reason, origins));
    return lines;
  }

 private:
  // Why `act`, which this may change, makes the last step of `kept` needless; nullptr if it does not.
  const char* absorb(Flow& kept, Act& act, const std::string& subject, bool has_merged_keys) const {
    Act* last = kept.empty() ? nullptr : std::get_if<Act>(&kept.back().form);
    if (last == nullptr || last->is_optional || act.is_optional) return nullptr;
    if (outwaits(*last, act, subject)) return "dropped waits, since the next step waits for its element";
    if (replaces_text(act) && (edits_field(kept, subject) ||
                               (has_merged_keys && replaces_text(*last) && subject_of(*last) == subject)))
      return merged_keystrokes;
    if (subject != subject_of(*last) || std::ranges::any_of(act.operands, reads_page)) return nullptr;

    if (typed_by(act) && typed_by(*last) && act.within == last->within) {
      act.operands[0] = joined_text({std::move(last->operands[0]), std::move(act.operands[0])});
      act.verb = "type";
      return merged_keystrokes;
    }
    const bool is_live = tidying_ == Tidying::live;
    if (goes_on_from(*last, act) ||
        (is_live && act.verb == last->verb && has_trait(act.verb, Trait::replaces)))
      return "merged changes into the next";
    if (subject.empty()) return nullptr;
    const bool is_plain = last->with.fields.empty();
    if (is_plain && takes(act, OperandRole::input_file) && only_focuses(*last))
      return "dropped clicks that only opened a file chooser";
    // A double click selects a word, which typing then replaces.
    if (is_live && is_plain && enters_value(act) &&
        (only_focuses(*last) || (has_trait(last->verb, Trait::selects_text) && replaces_text(act))))
      return "dropped clicks that only gave focus";
    if (is_plain && has_trait(last->verb, Trait::points) && has_trait(act.verb, Trait::clicks))
      return "dropped moves to an element that is then clicked";
    return nullptr;
  }

  // If `act` waits for what `last` waits for, gives it that time too.
  static bool outwaits(const Act& last, Act& act, const std::string& subject) {
    if (subject.empty() || has_trait(act.verb, Trait::scrolls | Trait::takes_picture)) return false;
    const std::string awaited = awaited_by(last);
    if (awaited != subject && awaited + " first" != subject) return false;
    // A short wait fails where the step would not.
    if (last.within && last.within < act.within.value_or(usual_time_limit)) return false;
    if (last.within > act.within.value_or(usual_time_limit)) act.within = last.within;
    return true;
  }

  Tidying tidying_;
  std::map<std::string, std::vector<std::string>> origins_;  // By reason.
};

// Puts `base` for the origin, if it is the first or the same.
void name_origin(Term& address, std::string& origin) {
  static const RE2 web(R"((?s)(https?://[^/?#@]+)([/?#].*|))");
  if (auto* call = std::get_if<CallTerm>(&address.form); call != nullptr && call->name == "resolve_url")
    return name_origin(call->arguments.at(0), origin);
  std::vector<Term> pieces = pieces_of(address);
  const auto* start = pieces.empty() ? nullptr : pieces[0].as<Value>();
  std::string found;
  std::string rest;
  if (start == nullptr || !RE2::FullMatch(start->text_or_empty(), web, &found, &rest)) return;
  // A variable may go on with the host's name.
  if (rest.empty() && pieces.size() > 1) return;
  if (origin.empty()) origin = found;
  if (found != origin) return;
  pieces[0] = {Value(rest)};
  pieces.insert(pieces.begin(), Term{Variable{"base"}});
  address = rest.empty() ? pieces[0] : joined_text(std::move(pieces));
}

// What the step opens, or what it compares the page's address with.
Term* address_in(Act& act) {
  auto* test =
      has_trait(act.verb, Trait::checks) ? std::get_if<Operation>(&act.operands.at(0).form) : nullptr;
  if (test == nullptr) return operand_of(act, OperandRole::address);
  const auto* read = test->operands.front().as<Read>();
  return read != nullptr && read->kind == Query::Kind::url ? &test->operands.back() : nullptr;
}

void name_origin(Flow& flow, std::string& origin) {
  for (Statement& statement : flow) {
    for_each_flow(statement, [&](Flow& inner) { name_origin(inner, origin); });
    auto* act = std::get_if<Act>(&statement.form);
    if (Term* address = act != nullptr ? address_in(*act) : nullptr) name_origin(*address, origin);
  }
}

bool declares_base(const Flow& flow) {
  return std::ranges::any_of(flow, [](const Statement& statement) {
    bool found = statement.as<Let>() != nullptr && statement.as<Let>()->name == "base";
    for_each_flow(statement, [&](const Flow& inner) { found = found || declares_base(inner); });
    return found;
  });
}

}  // namespace

std::string listed(const std::string& reason, std::vector<std::string> origins) {
  constexpr size_t most_shown = 20;
  std::erase(origins, "");
  const size_t more = origins.size() - std::min(origins.size(), most_shown);
  origins.resize(origins.size() - more);
  return fmt::format("{}{}{}{}", reason, origins.empty() ? "" : ": ", fmt::join(origins, ", "),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<std::string> tidy(Recording& recording, Tidying tidying) {
  Tidier tidier(tidying);
  tidier.tidy(recording.flow);
  if (std::ranges::count(recording.inputs, "base", &Input::name) == 0 && !declares_base(recording.flow)) {
    std::string origin;
    name_origin(recording.flow, origin);
    if (!origin.empty())
      recording.inputs.insert(recording.inputs.begin(), {.name = "base", .fallback = Term{Value(origin)}});
  }
  return tidier.notes();
}

}  // namespace hag::codegen
