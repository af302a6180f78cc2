// Reads a state map: a graph from agent-browser's mapper, or from `hag map`.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/mapper/own_actions.hpp"
#include "codegen/import/mapper/route.hpp"
#include "codegen/import/mapper/snapshot.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace mapper {
namespace {

using namespace ir;

constexpr int newest_map_version = 1;

class EdgeConverter {
 public:
  EdgeConverter(Importer& importer, bool is_own)
      : importer_(importer), own_actions_(importer), is_own_(is_own) {}

  Result<Flow> convert(const std::vector<Move>& moves) {
    for (const Move& move : moves) {
      move_ = &move;
      const Result<void> done = convert_move();
      if (!done && done.error().kind != ErrorKind::failure)
        return usage_error(move.origin + ": " + done.error().message);
      if (!done) flow_.push_back(importer_.cannot_convert(move.origin, done.error().message));
    }
    return std::exchange(flow_, {});
  }

 private:
  Result<void> convert_move() {
    const Value& action = *move_->action;
    const std::string type = folded(action["action_type"].text_or_empty());
    if (type.empty()) return usage_error("it has no `action_type`");
    if (is_own_ || move_->from == nullptr) {
      flow_.push_back(HAG_TRY(own_actions_.convert(action)));
      flow_.back().origin = move_->origin;
      return {};
    }

    // Edges that do not join up had something between them that was not recorded.
    if (here_ != nullptr && here_ != move_->from && type != "navigate") {
      importer_.note(move_->origin, "it starts in another state than the edge before it ended in");
      if ((*here_)["url"] != (*move_->from)["url"])
        add(Act{"open", {literal((*move_->from)["url"].text_or_empty())}});
    }
    if ((*move_->from)["url"] != page_url_) filled_.clear();
    page_url_ = (*move_->from)["url"];
    here_ = move_->to;

    if (type == "navigate") {
      importer_.note(move_->origin, "opens the URL of its state's first visit, since the edge has none");
      add(Act{"open", {literal((*move_->to)["url"].text_or_empty())}});
    } else if (type == "back" || type == "forward" || type == "reload") {
      add(Act{type});
    } else if (type == "fill" || type == "select") {
      Target field = target();
      const std::string name = action["selector"]["name"].text_or_empty();
      filled_.insert(name);
      Term value = value_for(name.empty() ? action["element"]["id"].text_or_empty() : name,
                             mentions_secret(action["selector"]["raw"].text_or_empty()));
      add(act_on(type, std::move(field), {std::move(value)}));
    } else if (type == "press") {
      fill_form(std::nullopt);
      importer_.note(move_->origin, "the key was not stored, so it is a param that is Enter by default");
      add(Act{"press", {importer_.add_input("key", false, literal("Enter"))}});
    } else if (type == "click" || type == "submit") {
      const bool is_button = folded(action["selector"]["role"].text_or_empty()) == "button";
      if (is_button || type == "submit")
        fill_form(is_button ? std::optional(action["selector"]["name"].text_or_empty()) : std::nullopt);
      Target element = target();
      if (type == "click" || is_button) {
        add(act_on("click", std::move(element)));
      } else {
        add(Let{"",
                javascript("form.closest('form').requestSubmit()", {{"form", std::move(element.locator)}})});
      }
    } else {
      return failure(fmt::format("`{}` has no equivalent", action["action_type"].as_text()));
    }
    return {};
  }

  void add(decltype(Statement::form) form) { flow_.push_back({std::move(form), "", move_->origin}); }

  const std::vector<Control>& controls_of(const Value* node) {
    const auto [entry, is_new] = controls_.try_emplace(node);
    if (is_new) entry->second = controls_in((*node)["snapshot"].text_or_empty());
    return entry->second;
  }

  const Control* control_in(const Value* node, const std::string& role_name, const std::string& name) {
    const std::vector<Control>& controls = controls_of(node);
    const auto found = std::ranges::find_if(controls, [&](const Control& one) {
      return one.name == name && (role_name.empty() ? !one.value.empty() : one.role == role_name);
    });
    return found != controls.end() ? &*found : nullptr;
  }

  static Scope scope_of(const Control* control) {
    return control != nullptr && control->is_framed ? Scope(located(css("iframe"))) : Scope();
  }

  Target target() {
    static const RE2 live_count(R"((.+?) \(?[\d.,]+[km]?\+?\)?)");
    static const RE2 prefixed("(?s)(xpath=|text=|css=|)(.*)");
    const Value& selector = (*move_->action)["selector"];
    const std::string role_name = folded(selector["role"].text_or_empty());
    const std::string name = collapsed(selector["name"].text_or_empty());
    const std::string& raw = selector["raw"].text_or_empty();
    std::vector<Selector> alternatives;
    if (grammar::is_aria_role(role_name) && role_name != "generic") {
      alternatives.push_back(name.empty() ? Selector{located(role(role_name)), Grade::positional}
                                          : Selector{located(role(role_name, name)), Grade::named});
    } else if (!name.empty()) {
      alternatives.push_back({located(text(name) | label(name)), Grade::named});
    }
    if (std::string stem; (role_name == "link" || role_name == "tab") &&
                          name.find_first_of("(+", name.rfind(' ')) != std::string::npos &&
                          RE2::FullMatch(name, live_count, &stem))
      alternatives.insert(alternatives.begin(),
                          {located(role(role_name, Pattern{"^" + pattern_for(stem).source +
                                                           R"(( \(?[\d.,]+[km]?\+?\)?)?$)"})),
                           Grade::named});
    if (std::string kind, rest; !raw.empty() && !raw.starts_with('@') && raw != "navigation" &&
                                RE2::FullMatch(raw, prefixed, &kind, &rest)) {
      alternatives.push_back(kind == "text=" ? Selector{located(text(rest)), Grade::named}
                             : kind == "xpath=" || rest.starts_with('/') ? xpath_selector(rest)
                                                                         : css_selector(rest));
    }
    if (const std::string& id = (*move_->action)["element"]["id"].text_or_empty(); !id.empty())
      alternatives.push_back(attribute_selector("id", id));
    if (!alternatives.empty())
      return choose_target(std::move(alternatives), scope_of(control_in(move_->from, role_name, name)));
    const Term param = importer_.add_input("selector");
    importer_.note(move_->origin,
                   fmt::format("its element was not stored, so the param `{}` takes a CSS selector",
                               param.as<Variable>()->name));
    return {{located(Locator::Kind::css, param)}};
  }

  // The next snapshot may show what was entered.
  Term value_for(const std::string& name, bool is_secret = false) {
    const Control* shown = control_in(move_->to, "", name);
    const std::optional<Term> seen = shown != nullptr ? std::optional(literal(shown->value)) : std::nullopt;
    const auto [entry, is_new] = inputs_.try_emplace({name, seen ? text_in(*seen) : ""});
    if (!is_new) return entry->second;
    is_secret = is_secret || mentions_secret(name);
    entry->second = importer_.add_input(
        is_secret && includes(lower_ascii(name), "password") ? "password" : name, is_secret, seen);
    importer_.note(move_->origin,
                   fmt::format("what was entered into “{}” was not stored, so it is the {} `{}`", name,
                               is_secret ? "secret" : "param", entry->second.as<Variable>()->name));
    return entry->second;
  }

  // Typing changes no state, so it leaves no edge. Without a button's name, takes the page's first form.
  void fill_form(const std::optional<std::string>& button) {
    const std::vector<Control>& controls = controls_of(move_->from);
    const auto start = button ? controls.begin() : std::ranges::find_if(controls, &Control::takes_text);
    const auto last = std::find_if(start, controls.end(), [&](const Control& one) {
      return one.role == "button" && one.name == button.value_or(one.name);
    });
    if (start == controls.end() || (button && last == controls.end())) return;
    for (const Control* field : fields_before(controls, static_cast<size_t>(last - controls.begin()))) {
      const Control* later = control_in(move_->to, field->role, field->name);
      // A field that is the same afterwards was left alone.
      if ((later != nullptr ? later->value == field->value : !field->value.empty()) ||
          !filled_.insert(field->name).second)
        continue;
      Target target = choose_target({{located(label(field->name)), Grade::named},
                                     {located(role(field->role, field->name)), Grade::named}},
                                    scope_of(field));
      add(act_on("fill", std::move(target), {value_for(field->name)}));
    }
  }

  Importer& importer_;
  OwnActions own_actions_;
  bool is_own_;
  Flow flow_;
  const Move* move_ = nullptr;
  const Value* here_ = nullptr;
  Value page_url_;
  std::set<std::string> filled_;  // On that page.
  std::map<const Value*, std::vector<Control>> controls_;
  std::map<std::pair<std::string, std::string>, Term> inputs_;  // By field, and by the value seen in it.
};

}  // namespace
}  // namespace mapper

bool is_state_map(const Value& file) {
  return file["edges"].is(Value::Type::list) && file.find("nodes") != nullptr;
}

Result<Imported> read_state_map(const Value& file, const ReadOptions& options) {
  using namespace ir;
  const double version = HAG_TRY(number_field(file, "version", 0));
  if (version > mapper::newest_map_version)
    return usage_error(fmt::format("this map has version {}, which is newer than this hag can read", version),
                       {"upgrade hag"});
  const mapper::Route route = HAG_TRY(mapper::find_route(file, options));
  if (route.moves.empty() && route.start_url.empty()) return usage_error("the map has no edges");
  Importer importer;
  mapper::EdgeConverter converter(importer, version > 0);
  Flow flow = {importer.missing_start({options.start_url.empty() ? route.start_url : options.start_url})};
  if (!route.lead_in.empty()) {
    Flow lead_in = HAG_TRY(converter.convert(route.lead_in));
    flow.push_back({Block{Block::Kind::task, "", literal("get to the start"), std::move(lead_in)}});
  }
  std::ranges::move(HAG_TRY(converter.convert(route.moves)), std::back_inserter(flow));
  const std::string& site = file["site"].text_or_empty();
  return std::move(importer).finish(std::move(flow), !options.task.empty() ? options.task
                                                     : site.empty()
                                                         ? "Converted from a state map."
                                                         : "Converted from the state map of " + site + ".");
}

}  // namespace hag::codegen
