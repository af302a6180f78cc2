// The converter's calls on browsers, pages and locators.
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "codegen/import/fields.hpp"
#include "codegen/import/playwright/converter.hpp"
#include "codegen/import/playwright/locators.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen::playwright {
namespace {

using namespace ir;

Term own_keys(Term keys) {
  static const RE2 either("ControlOrMeta");
  for_each_child(keys, [](Term& one) { one = own_keys(std::move(one)); });
  std::string text = text_in(keys);
  return RE2::GlobalReplace(&text, either, "Control") > 0 ? literal(text) : keys;
}

Result<Act> step_of(std::string verb, const std::vector<Result<Term>>& operands) {
  Act act{std::move(verb)};
  for (const Result<Term>& operand : operands) act.operands.push_back(HAG_TRY(operand));
  return act;
}

Result<Term> required_option(Arguments& arguments, const std::string& name) {
  return Arguments({arguments.option(name)}).data(0);
}

Result<Term> milliseconds(const Thing& given) {
  if (given.value().number_or(-1) < 0) return failure("its time is not a number");
  return literal(Duration(std::llround(given.value().as_number())));
}

// Of {x, y} or {width, height}.
Result<std::vector<Term>> pair_of(Arguments fields, const std::string& first, const std::string& second) {
  std::vector<Term> pair = {fields.option(first).term, fields.option(second).term};
  if (pair[0].is_null() || pair[1].is_null())
    return failure("it lacks its `" + first + "` or its `" + second + "`");
  return pair;
}

Result<Act> viewport_of(Arguments size) {
  std::vector<Term> sides = HAG_TRY(pair_of(std::move(size), "width", "height"));
  return Act{"viewport", std::move(sides)};
}

Result<Act> pointing(const std::string& method, const Term& target, Arguments& arguments) {
  const Value button = arguments.option("button").value();
  const double clicks = arguments.option("clickcount").value().number_or(method == "dblclick" ? 2 : 1);
  const bool is_plain = clicks == 1 && method == "click";
  if (clicks > 2 || (!is_plain && !button.is_null())) return no_equivalent();
  Act act{method == "hover"          ? "hover"
          : !is_plain                ? "doubleclick"
          : button == Value("right") ? "rightclick"
                                     : "click",
          {target}};
  std::vector<Field>& with = act.with.fields;
  if (button == Value("middle")) with.push_back({"button", literal(button)});
  if (const Term keys = HAG_TRY(term_in(arguments.option("modifiers"))); !keys.is_null())
    with.push_back({"modifiers", own_keys(keys)});
  if (arguments.has_option("position")) {
    std::vector<Term> point = HAG_TRY(pair_of(Arguments({arguments.option("position")}), "x", "y"));
    with.push_back({"position", {ListTerm{std::move(point)}}});
  }
  return act;
}

// A text, or a Date of one. JavaScript takes a date alone to be in UTC.
Result<Term> clock_time(const Thing& given) {
  const std::string& text = text_in(given.term);
  if (includes(text, Pattern{R"(^\d{4}-\d\d-\d\d$)"})) return literal(text + "T00:00:00Z");
  if (includes(text, Pattern{R"(^\d{4}-\d\d-\d\dT\d\d:\d\d)"})) return literal(text);
  return failure("its time is not written as 2026-03-01T09:00");
}

// Milliseconds, or "ss", "mm:ss" or "hh:mm:ss".
Result<Term> clock_ticks(const Thing& given) {
  static const RE2 sixties(R"((?:(?:(\d\d?):)?(\d\d?):)?(\d\d?))");
  std::string hours;
  std::string minutes;
  std::string seconds;
  if (!RE2::FullMatch(given.value().text_or_empty(), sixties, &hours, &minutes, &seconds))
    return milliseconds(given);
  return literal(
      Duration(1000 * ((std::stoi("0" + hours) * 60 + std::stoi("0" + minutes)) * 60 + std::stoi(seconds))));
}

Result<Act> choosing(const Term& target, Arguments& arguments) {
  for (const std::string by : {"label", "value"}) {
    if (arguments.has_option(by))
      return with_option(HAG_TRY(step_of("select", {required_option(arguments, by), target})), "by", by);
  }
  if (arguments.has_option("index")) {
    const double index = arguments.option("index").value().number_or(-1);
    const Term value = javascript("list.options[index].value", {{"list", target}, {"index", literal(index)}});
    return with_option({"select", {value, target}}, "by", "value");
  }
  return with_option(HAG_TRY(step_of("select", {arguments.data(0), target})), "by", "either");
}

}  // namespace

Result<void> Converter::go_to(int page) {
  const auto place = std::ranges::find(tabs_.open, page);
  if (place == tabs_.open.end()) return failure("its page has been closed");
  if (std::exchange(tabs_.current, page) == page) return {};
  add(Act{"switch tab", {literal(place - tabs_.open.begin() + 1)}});
  // A listener is its page's, whereas hag's answers hold in all tabs.
  if (const auto own = tabs_.listeners.find(page); own != tabs_.listeners.end()) {
    add(own->second);
  } else if (!tabs_.listeners.empty()) {
    add(with_option(Act{"dialog dismiss"}, "always", true));
  }
  return {};
}

// The last tab closes when the script ends.
void Converter::close(int page) {
  if (tabs_.open.size() == 1 || !go_to(page)) return;
  add(Act{"close tab"});
  std::erase(tabs_.open, page);
  tabs_.current = tabs_.open.size() == 1 ? tabs_.open[0] : -1;
}

void Converter::add_waiting(Act act, Arguments& arguments) {
  const double limit = arguments.option("timeout").value().number_or(0);
  act.within = long_limit(limit, 0);
  add(std::move(act));
}

Term Converter::address(Term written) {
  const std::optional<net::Url> base = net::parse_url(base_url_);
  const std::string& text = text_in(written);
  if (!base || written.as<Value>() == nullptr || net::parse_url(text)) return written;
  return literal(net::resolve_url(*base, text).value_or(*base).text());
}

// The options of a context, or of `test.use`.
Result<void> Converter::configure(Arguments& arguments) {
  for (const char* harmless : {"headless", "channel", "slowmo", "trace", "video", "screenshot",
                               "acceptdownloads", "executablepath", "devtools", "timeout"})
    arguments.option(harmless);
  if (const Value base = arguments.option("baseurl").value(); base_url_.empty())
    base_url_ = base.text_or_empty();
  if (arguments.has_option("viewport")) add(HAG_TRY(viewport_of(Arguments({arguments.option("viewport")}))));
  if (arguments.has_option("storagestate"))
    add(HAG_TRY(step_of("load session", {required_option(arguments, "storagestate")})));
  return {};
}

Result<Thing> Converter::call_on_browser(const std::string& path, Arguments& arguments) {
  static const RE2 launch(R"((.*\.)?(chromium|firefox|webkit)\.launch)");
  const bool makes_context = path == "browser.newcontext" || path == "browser.newpage";
  if (makes_context && tabs_.is_first_taken) return failure("a second context has no equivalent");
  if (makes_context || RE2::FullMatch(path, launch)) {
    // The lines that follow still have their browser.
    const Result<void> done =
        configure(arguments).and_then([&] { return arguments.require_no_other_options(); });
    if (!done) flow_->push_back(importer_.cannot_convert(origin_, done.error().message));
    arguments = Arguments({});
  }
  if (RE2::FullMatch(path, launch)) return global_named("browser");
  if (path == "browser.newcontext") return global_named("context");
  if (path == "browser.close" || path == "context.close") return Thing();
  if (path == "browser.newpage" || path == "context.newpage") {
    if (!std::exchange(tabs_.is_first_taken, true)) return Thing{Thing::Kind::page};
    add(Act{"new tab"});
    tabs_.open.push_back(tabs_.current = ++tabs_.last);
    return Thing{.kind = Thing::Kind::page, .page = tabs_.last};
  }
  if (path == "context.expectpage" ||
      (path == "context.waitforevent" && arguments[0].value() == Value("page")))
    return Thing{.kind = Thing::Kind::event, .path = "popup"};
  if (path == "context.storagestate") {
    add(HAG_TRY(step_of("save session", {required_option(arguments, "path")})));
  } else if (path == "dialog.dismiss") {
    add(Act{"dialog dismiss"});
  } else if (path == "dialog.accept") {
    const Term text = HAG_TRY(term_in(arguments.count() > 0 ? arguments[0] : arguments.option("prompttext")));
    // With no text, hag would give a prompt its default.
    add(Act{"dialog accept", {text.is_null() ? literal("") : text}});
  } else {
    return no_equivalent();
  }
  return Thing();
}

// A listener that only answers a dialog.
Result<void> Converter::listen(const std::string& method, Arguments& arguments) {
  if (arguments[0].value() != Value("dialog")) return no_equivalent();
  Flow steps;
  Flow* outer = std::exchange(flow_, &steps);
  const Result<Thing> done = call_function(arguments[1], {global_named("dialog")});
  flow_ = outer;
  HAG_TRY(done);
  std::erase_if(steps, [](const Statement& one) { return one.as<std::monostate>() != nullptr; });
  const Act* answer = steps.size() == 1 ? steps[0].as<Act>() : nullptr;
  if (answer == nullptr || !has_trait(answer->verb, Trait::answers_dialog))
    return failure("its listener does more than answer");
  add(method == "on" ? (tabs_.listeners[tabs_.current] = with_option(*answer, "always", true)) : *answer);
  return {};
}

Result<Thing> Converter::await(const Thing& thing) {
  if (thing.kind != Thing::Kind::event) return thing;
  if (thing.path == "popup") {
    tabs_.open.push_back(++tabs_.last);
    HAG_TRY(go_to(tabs_.last));
    return Thing{.kind = Thing::Kind::page, .page = tabs_.last};
  }
  if (thing.start >= flow_->size()) return failure("no step comes between the wait and its end");
  const auto start = flow_->begin() + static_cast<std::ptrdiff_t>(thing.start);
  if (thing.path == "navigation") {
    const std::string before = importer_.fresh_name("page_before");
    flow_->insert(start, {Let{before, page_identity()}, "", origin_});
    add(Act{"wait until", {operation(page_identity(), "!=", variable(before))}});
    return Thing();
  }
  Block block{thing.path == "download" ? Block::Kind::download : Block::Kind::response,
              "",
              thing.term,
              {start, flow_->end()}};
  if (any_statement(block.flow, [](const Statement& one) {
        return one.as<Block>() != nullptr || one.as<Let>() != nullptr;
      }))
    return no_equivalent();
  flow_->erase(start, flow_->end());
  add(std::move(block));
  return global_named(thing.path);
}

Result<void> Converter::call_on_clock(const std::string& method, Arguments& arguments) {
  const auto flag = [](const char* name) { return Term{ObjectTerm{{{name, literal(true)}}}}; };
  if (method == "install") {
    if (!arguments.has_option("time")) return {};
    const Term time = HAG_TRY(clock_time(arguments.option("time")));
    add(CallTerm{"set_clock", {time}});
  } else if (method == "setsystemtime" || method == "setfixedtime") {
    CallTerm call{"set_clock"};
    call.arguments.push_back(HAG_TRY(clock_time(arguments[0])));
    if (method == "setfixedtime") call.arguments.push_back(flag("fixed"));
    add(std::move(call));
  } else if (method == "runfor" || method == "fastforward") {
    CallTerm call{"advance_clock"};
    call.arguments.push_back(HAG_TRY(clock_ticks(arguments[0])));
    if (method == "fastforward") call.arguments.push_back(flag("jump"));
    add(std::move(call));
  } else {
    return no_equivalent();
  }
  return {};
}

// hag turns the wheel over an element.
Result<void> Converter::turn_wheel(const Arguments& arguments) {
  const Term across = HAG_TRY(arguments.data(0));
  const Term down = HAG_TRY(arguments.data(1));
  const Term by{ListTerm{{across, down}}};
  Act* last = flow_->empty() ? nullptr : std::get_if<Act>(&flow_->back().form);
  if (last == nullptr || !has_trait(last->verb, Trait::points) || has_trait(last->verb, Trait::scrolls))
    return failure("the step before it is no `hover`");
  last->verb = "mouse move";
  last->with.fields.push_back({"wheel", by});
  return {};
}

Result<void> Converter::call_on_device(const std::string& method, Arguments& arguments) {
  static const std::map<std::string, std::string> verbs = {{"keyboard.press", "press"},
                                                           {"keyboard.down", "key down"},
                                                           {"keyboard.up", "key up"},
                                                           {"keyboard.type", "type"},
                                                           {"mouse.click", "click at"}};
  if (method.starts_with("clock.")) return call_on_clock(method.substr(method.find('.') + 1), arguments);
  if (method == "mouse.wheel") return turn_wheel(arguments);
  if (method == "keyboard.inserttext") {
    const Term text = HAG_TRY(arguments.data(0));
    add(Let{"", javascript("document.execCommand('insertText', false, text)", {{"text", text}})});
    return {};
  }
  const auto verb = verbs.find(method);
  if (verb == verbs.end()) return no_equivalent();
  Act act = HAG_TRY(step_of(verb->second, {arguments.data(0)}));
  if (has_trait(act.verb, Trait::by_coordinates)) act.operands.push_back(HAG_TRY(arguments.data(1)));
  if (Term* keys = operand_of(act, OperandRole::key)) *keys = own_keys(*keys);
  arguments.option("delay");
  add_waiting(std::move(act), arguments);
  return {};
}

Result<Thing> Converter::call_on_page(const Thing& page, const std::string& method, Arguments& arguments) {
  static const std::map<std::string, std::string> moves = {
      {"goback", "back"}, {"goforward", "forward"}, {"reload", "reload"}};
  static const RE2 takes_selector(
      "(dbl)?click|fill|press|(un)?check|hover|focus|type|selectoption|setinputfiles|waitforselector");
  static const RE2 event("(?:expect|waitfor)(popup|download|navigation|response|event)");
  if (std::optional<Thing> locator = HAG_TRY(located_by(page, method, arguments, importer_))) return *locator;
  if (method == "context") return global_named("context");
  if (method == "close") {
    close(page.page);
    return Thing();
  }
  HAG_TRY(go_to(page.page));
  if (std::string kind; RE2::FullMatch(method, event, &kind)) {
    if (kind == "event") kind = arguments[0].value().text_or_empty();
    const Term url = kind == "response" ? HAG_TRY(address_pattern(HAG_TRY(arguments.data(0)))) : Term();
    if (kind != "popup" && kind != "download" && kind != "navigation" && kind != "response")
      return no_equivalent();
    return Thing{.kind = Thing::Kind::event, .term = url, .path = kind, .start = flow_->size()};
  }
  if (page.path.empty() && RE2::FullMatch(method, takes_selector) && arguments.count() > 0) {
    // These older forms take the first match.
    Arguments selector({arguments[0]});
    arguments.drop_first();
    const Thing first = HAG_TRY(ranked(*HAG_TRY(located_by(page, "locator", selector, importer_)), 0));
    return call_on_locator(first, method == "waitforselector" ? "waitfor" : method, arguments);
  }
  if (method == "url" || method == "title")
    return data_of({Read{method == "url" ? Query::Kind::url : Query::Kind::title}});
  arguments.option("waituntil");
  if (!page.path.empty()) {
    HAG_TRY(call_on_device(page.path + "." + method, arguments));
  } else if (method == "goto") {
    const Term url =
        start_url_.empty() ? address(HAG_TRY(arguments.data(0))) : literal(std::exchange(start_url_, ""));
    if (text_in(url).starts_with('/'))
      importer_.note(origin_, "its address is a path, so give --url, or run the script with --base-url");
    add_waiting({"open", {url}}, arguments);
  } else if (moves.contains(method)) {
    add_waiting({moves.at(method)}, arguments);
  } else if (method == "waitfortimeout") {
    add(HAG_TRY(step_of("wait", {milliseconds(arguments[0])})));
  } else if (method == "waitforurl") {
    add_waiting(HAG_TRY(step_of("wait until", {address_condition(arguments[0], true)})), arguments);
  } else if (method == "waitforloadstate" || method == "pause" || method == "bringtofront") {
    arguments.option("timeout");
    importer_.note(origin_, "dropped, since each step waits for its page");
  } else if (method == "setviewportsize") {
    add(HAG_TRY(viewport_of(std::exchange(arguments, Arguments({})))));
  } else if (method == "screenshot") {
    const Act shot = HAG_TRY(step_of("screenshot", {required_option(arguments, "path")}));
    add(arguments.option("fullpage").value().is_true() ? with_option(shot, "full_page", true) : shot);
  } else if (method == "on" || method == "once") {
    HAG_TRY(listen(method, arguments));
  } else {
    return no_equivalent();
  }
  return Thing();
}

Result<Act> Converter::step_on(const Thing& locator, const std::string& method, Arguments& arguments) {
  const Term target = target_of(locator);
  if (method == "click" || method == "dblclick" || method == "hover")
    return pointing(method, target, arguments);
  if (method == "check" || method == "uncheck" || method == "focus") return Act{method, {target}};
  if (method == "setchecked" && arguments[0].value().is(Value::Type::boolean))
    return Act{arguments[0].value().is_true() ? "check" : "uncheck", {target}};
  if (method == "fill") return step_of("fill", {target, arguments.data(0)});
  if (method == "clear") return Act{"fill", {target, literal("")}};
  if (method == "press") return step_of("press", {arguments.data(0).map(own_keys), target});
  if (method == "presssequentially" || method == "type") {
    // `type … into` would move the caret to the end.
    const Act act = HAG_TRY(step_of("type", {arguments.data(0)}));
    add(Act{"focus", {target}});
    if (!arguments.has_option("delay")) return act;
    return with_option(act, "delay", *HAG_TRY(milliseconds(arguments.option("delay"))).as<Value>());
  }
  if (method == "selectoption") return choosing(target, arguments);
  if (method == "setinputfiles") {
    importer_.note(origin_, "its files are looked for beside the script");
    return step_of("upload", {arguments.data(0), target});
  }
  if (method == "scrollintoviewifneeded") return Act{"scroll to", {target}};
  if (method == "dragto" && arguments[0].kind == Thing::Kind::locator)
    return Act{"drag", {target, target_of(arguments[0])}};
  if (method != "waitfor") return no_equivalent();
  const std::string state = arguments.option("state").value().text_or_empty();
  const Term holds = state.ends_with("tached") ? is_present(target) : read_of(Query::Kind::visible, target);
  return Act{"wait until", {state == "hidden" || state == "detached" ? negated(holds) : holds}};
}

Result<Thing> Converter::call_on_locator(const Thing& locator, const std::string& method,
                                         Arguments& arguments) {
  if (std::optional<Thing> inner = HAG_TRY(located_by(locator, method, arguments, importer_))) return *inner;
  HAG_TRY(go_to(locator.page));
  if (const std::optional<Term> value = read(locator, method, arguments))
    return Thing{.term = *value, .size = locator.size};
  if (arguments.option("force").value().is_true())
    importer_.note(origin_, "dropped `force`: the step waits until its element can be reached, or fails");
  arguments.option("nowaitafter");
  add_waiting(HAG_TRY(step_on(locator, method, arguments)), arguments);
  return Thing();
}

}  // namespace hag::codegen::playwright
