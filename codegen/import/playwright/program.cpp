// The converter's statements, functions and tests.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "codegen/import/fields.hpp"
#include "codegen/import/formats.hpp"
#include "codegen/import/playwright/converter.hpp"
#include "codegen/import/playwright/locators.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace playwright {
namespace {

using namespace ir;

constexpr int deepest_call = 20;

bool is_function_binding(const Node& statement) {
  return statement.kind == Node::Kind::binding && statement.parts[0].kind == Node::Kind::function;
}

// Code that is commented out may have a password in it.
bool is_prose(const std::string& comment) {
  return !comment.empty() && comment.find_first_of("\"`(=") == std::string::npos;
}

}  // namespace

Result<Imported> Converter::convert(const std::vector<Node>& statements) && {
  Flow top;
  flow_ = &top;
  HAG_TRY(run(statements));
  if (tests_.size() > 1) start_url_.clear();
  if (std::ranges::any_of(tests_, &Test::is_only)) {
    for (Test& test : tests_) test.is_skipped = test.is_skipped || !test.is_only;
  }
  Flow flow;
  size_t lost = 0;
  // Beside tests, a line that cannot be converted may be one that makes more of them.
  for (Statement& statement : top) {
    const bool stands_apart = !tests_.empty() && statement.as<Fail>() != nullptr;
    lost += stands_apart ? 1 : 0;
    flow.push_back(stands_apart
                       ? Statement{Block{Block::Kind::test, "", literal(statement.origin), {statement}}}
                       : std::move(statement));
  }
  const bool is_whole_script = tests_.size() == 1 && lost == 0 && after_all_.empty();
  for (const Test& test : tests_) {
    Flow body = HAG_TRY(flow_of(test));
    if (is_whole_script) std::ranges::move(body, std::back_inserter(flow));
    if (!is_whole_script)
      flow.push_back({Block{Block::Kind::test, "", literal(test.title), std::move(body)}});
  }
  for (const Thing& hook : after_all_) flow.push_back(HAG_TRY(after_all(hook)));
  if (std::ranges::all_of(flow, [](const Statement& one) { return one.as<std::monostate>() != nullptr; }))
    return usage_error("the file has no tests or steps");
  if (has_usual_limit_)
    importer_.note("",
                   "a check first waits for what the step before set off, and has hag's time limit, so give "
                   "--timeout 5s for Playwright's usual one");
  const bool has_title = is_whole_script && tests_[0].title != "test" && tests_[0].title != "example";
  Imported imported = HAG_TRY(std::move(importer_).finish(
      std::move(flow), has_title ? tests_[0].title : "Converted from a Playwright file."));
  imported.recording.has_tests_in_order = is_serial_ && tests_.size() > 1;
  return imported;
}

Result<Statement> Converter::after_all(const Thing& hook) {
  Block block{Block::Kind::after_all};
  flow_ = &block.flow;
  tabs_ = {};
  HAG_TRY(call_with_fixtures(hook));
  return Statement{std::move(block)};
}

Result<Flow> Converter::flow_of(const Test& test) {
  Flow flow;
  if (test.is_skipped) flow.push_back({Act{"skip", {literal("it is skipped in Playwright")}}});
  flow_ = &flow;
  tabs_ = {};
  is_in_test_ = true;
  std::vector<const Suite*> suites;
  for (const Suite* suite = test.suite; suite != nullptr; suite = suite->outer) suites.push_back(suite);
  for (auto suite = suites.rbegin(); suite != suites.rend(); ++suite)
    flow.insert(flow.end(), (*suite)->opening.begin(), (*suite)->opening.end());
  work_ += flow.size();
  for (auto suite = suites.rbegin(); suite != suites.rend(); ++suite) {
    for (const Thing& hook : (*suite)->before) HAG_TRY(call_with_fixtures(hook));
  }
  HAG_TRY(call_with_fixtures(test.function));
  for (const Suite* suite : suites) {
    for (const Thing& hook : suite->after) HAG_TRY(call_with_fixtures(hook));
  }
  return flow;
}

// Gives what is returned.
Result<Thing> Converter::run(const std::vector<Node>& statements, size_t first) {
  for (const Node& statement : statements) {
    if (is_function_binding(statement))
      names_->things[statement.name] = HAG_TRY(evaluate(statement.parts[0]));
  }
  for (size_t at = first; at < statements.size(); ++at) {
    const Node& statement = statements[at];
    const std::string origin = origin_ = fmt::format("line {}", statement.line);
    if (statement.kind == Node::Kind::name && statement.name == "yield") {
      if (at + 1 < statements.size())
        importer_.note(origin, "dropped what follows it, which cleans up after a test");
      break;
    }
    const bool returns = statement.kind == Node::Kind::returned;
    Result<Thing> done = returns ? evaluate(statement.parts[0]) : run(statement).map([] { return Thing(); });
    if (!done && done.error().kind != ErrorKind::failure) return done;
    if (!done) {
      const std::string problem = fmt::format("in `{}`, {}", outline_of(statement), done.error().message);
      flow_->push_back(importer_.cannot_convert(origin, problem));
    }
    if (returns) return done.value_or(global_named("?"));
  }
  return Thing();
}

Result<void> Converter::run(const Node& statement) {
  switch (statement.kind) {
    case Node::Kind::comment:
      if (is_prose(statement.name) && (is_in_test_ || call_depth_ > 0) && suite_ == &suites_.front())
        flow_->push_back({.comment = statement.name});
      return {};
    case Node::Kind::binding:
    case Node::Kind::assignment:
      return bind(statement);
    case Node::Kind::with:
      return enter(statement);
    case Node::Kind::group:
      if (statement.name.empty()) return run(statement.parts).map([](const Thing& /*returned*/) {});
      if (!statement.name.starts_with("Test")) return {};
      return in_suite(statement.name, [&] {
        if (!statement.decorator.empty())
          suite_->opening.push_back(importer_.cannot_convert(origin_, "its decorator has no equivalent"));
        return run(statement.parts);
      });
    default:
      break;
  }
  const Thing left = HAG_TRY(evaluate(statement));
  const bool is_awaited = statement.kind == Node::Kind::awaited;
  const Node& inner = is_awaited ? statement.parts[0] : statement;
  const bool is_call = inner.kind == Node::Kind::call ||
                       (is_awaited && inner.kind == Node::Kind::name && find(inner.name) != nullptr);
  // An assertion that is never made, or a promise that nothing awaits.
  if (!is_call || left.kind == Thing::Kind::subject || left.kind == Thing::Kind::event)
    return no_equivalent();
  return {};
}

// A value stays what the page had, however late or often it is used.
void Converter::read_now(Thing& thing, const std::string& name) {
  if (thing.kind == Thing::Kind::data && reads_page(thing.term)) {
    const std::string own = importer_.fresh_name(name);
    add(Let{own, std::exchange(thing.term, variable(own))});
  }
  if (thing.kind != Thing::Kind::list && thing.kind != Thing::Kind::object) return;
  for (Thing& item : thing.items) read_now(item, name);
}

Result<void> Converter::bind(const Node& statement) {
  const std::string& name = statement.name;
  if (is_function_binding(statement)) {
    const Thing& function = names_->things[name];
    const std::string& decorator = statement.decorator;
    if (decorator.find("autouse=True") != std::string::npos) suite_->before.push_back(function);
    if (!name.starts_with("test_") || is_in_test_) return {};
    const bool is_skipped = decorator.find("mark.skip") != std::string::npos;
    if (!is_skipped &&
        (decorator.find("xfail") != std::string::npos || decorator.find("fixtures") != std::string::npos ||
         decorator.find("_args") != std::string::npos))
      return failure("its decorator has no equivalent");
    tests_.push_back({suite_->title + name.substr(5), function, suite_, is_skipped});
    return {};
  }
  Result<Thing> value = evaluate(statement.parts[0]);
  if (!value && value.error().kind != ErrorKind::failure) return tl::unexpected(value.error());
  Thing thing = value.value_or(global_named("?"));
  read_now(thing, name);
  if (mentions_secret(name) &&
      !includes(name,
                Pattern{"field|input|label|selector|locator|button|link|url|path|error|message|text", "i"}))
    importer_.hide_password(thing.value().text_or_empty());
  for (size_t at = 0; at < statement.names.size(); ++at)
    names_->things[statement.names[at]] = at < thing.items.size() ? thing.items[at] : global_named("?");
  Thing* earlier = statement.kind == Node::Kind::assignment ? find(name) : nullptr;
  (earlier != nullptr ? *earlier : names_->things[name]) = std::move(thing);
  // Outside any function, only a use of it matters.
  if (value || (!is_in_test_ && call_depth_ == 0 && statement.parts[0].kind != Node::Kind::awaited))
    return {};
  return tl::unexpected(value.error());
}

Result<void> Converter::enter(const Node& with) {
  Thing entered = HAG_TRY(evaluate(with.parts[0]));
  if (entered.kind != Thing::Kind::event) names_->things[with.name] = entered;
  const std::string origin = origin_;
  HAG_TRY(run(with.parts, 1));
  origin_ = origin;
  if (entered.kind != Thing::Kind::event) return {};
  const Thing value = HAG_TRY(await(entered));
  names_->things[with.name] = {.kind = Thing::Kind::object, .items = {value}, .keys = {"value"}};
  return {};
}

Result<void> Converter::in_suite(const std::string& title,
                                 const std::function<Result<Thing>()>& declare_inside) {
  Suite* outer = suite_;
  suite_ = &suites_.emplace_back(Suite{outer, title.empty() ? outer->title : outer->title + title + ": "});
  const Result<Thing> done = declare_inside();
  suite_ = outer;
  return done.map([](const Thing& /*returned*/) {});
}

Thing* Converter::find(const std::string& name) {
  for (Names* names = names_; names != nullptr; names = names->outer) {
    if (const auto found = names->things.find(name); found != names->things.end()) return &found->second;
  }
  return nullptr;
}

Result<Thing> Converter::call_function(const Thing& function, const std::vector<Thing>& arguments) {
  if (function.kind != Thing::Kind::function) return no_equivalent();
  if (call_depth_ == deepest_call)
    return usage_error(fmt::format("{}: calls are nested more than {} deep", origin_, deepest_call));
  Names* outer = std::exchange(names_, &all_names_.emplace_back(Names{function.names}));
  const std::vector<std::string>& parameters = function.function->names;
  for (size_t at = 0; at < parameters.size(); ++at)
    names_->things[parameters[at]] = at < arguments.size() ? arguments[at] : global_named("?");
  const std::string origin = origin_;
  ++call_depth_;
  Result<Thing> result = run(function.function->parts);
  --call_depth_;
  origin_ = origin;
  names_ = outer;
  return result;
}

Result<Thing> Converter::call_with_fixtures(const Thing& function) {
  std::vector<Thing> fixtures;
  for (const std::string& name : function.function->names) {
    tabs_.is_first_taken = tabs_.is_first_taken || name == "page";
    fixtures.push_back(name == "page" ? Thing{Thing::Kind::page} : global_named(folded(name)));
    const bool is_playwrights =
        includes(name, Pattern{"^(page|context|browser|playwright|request|testInfo|browserName)$"});
    if (!is_playwrights)
      flow_->push_back(
          importer_.cannot_convert(fmt::format("the fixture `{}`", name), "its code is not in reach"));
  }
  return call_function(function, fixtures);
}

// The parts of `test` that make tests, or say how they run.
Result<Thing> Converter::declare(const std::string& path, Arguments& arguments) {
  const std::string title = arguments[0].value().text_or_empty();
  const Thing& function = arguments[arguments.count() - 1];
  const bool has_function = function.kind == Thing::Kind::function;
  const bool declares = has_function && !is_in_test_;
  const bool is_skipped = path.ends_with(".skip") || path.ends_with(".fixme");
  const bool is_serial =
      path.starts_with("test.describe.serial") ||
      (path == "test.describe.configure" && arguments.option("mode").value() == Value("serial"));
  is_serial_ = is_serial_ || is_serial;
  if (path == "test.use") {
    Flow* outer = std::exchange(flow_, &suite_->opening);
    const Result<void> done =
        configure(arguments).and_then([&] { return arguments.require_no_other_options(); });
    if (!done)
      flow_->push_back(importer_.cannot_convert(origin_, "in `test.use(…)`, " + done.error().message));
    flow_ = outer;
    arguments = Arguments({});
  } else if (path == "test.describe.configure" || path == "test.settimeout" || path == "test.slow") {
    if (!is_serial) importer_.note(origin_, "dropped, since it only says how Playwright runs its tests");
    arguments = Arguments({});
  } else if (declares && path.starts_with("test.describe")) {
    const size_t first = tests_.size();
    HAG_TRY(in_suite(title, [&] { return call_function(function, {}); }));
    const std::span<Test> inside = std::span(tests_).subspan(first);
    const bool is_only = path.ends_with(".only") && std::ranges::none_of(inside, &Test::is_only);
    for (Test& test : inside) {
      test.is_skipped = test.is_skipped || is_skipped;
      test.is_only = test.is_only || is_only;
    }
  } else if (declares && (path == "test.beforeeach" || path == "test.aftereach")) {
    (path == "test.beforeeach" ? suite_->before : suite_->after).push_back(function);
    if (path == "test.aftereach")
      importer_.note(origin_, "its steps end each test, and so do not follow a failure");
  } else if (declares && path == "test.afterall") {
    after_all_.push_back(function);
    if (suite_->outer != nullptr)
      importer_.note(origin_, "its steps follow the last test of the file, and not of its group");
  } else if (declares && path == "test.beforeall") {
    suite_->opening.push_back(importer_.cannot_convert(origin_, "a hook before all tests has no equivalent"));
  } else if (declares && (path == "test" || path == "test.only" || is_skipped) && arguments.count() > 1) {
    tests_.push_back({suite_->title + (title.empty() ? origin_ : title), function, suite_, is_skipped,
                      path == "test.only"});
  } else {
    return no_equivalent();
  }
  return Thing();
}

Result<Thing> Converter::call_global(const std::string& path, Arguments& arguments) {
  if (path == "expect" || path == "expect.soft") {
    if (arguments.count() == 0) return no_equivalent();
    return Thing{
        .kind = Thing::Kind::subject, .path = path, .items = {arguments[0]}, .size = arguments[0].size};
  }
  if (path == "test.step") {
    // A variable may be used after the step, so the step is no block.
    flow_->push_back({.comment = arguments[0].value().text_or_empty()});
    return call_function(arguments[1], {});
  }
  if (path == "test" || path.starts_with("test.")) return declare(path, arguments);
  if (path == "promise.all") {
    Thing all = arguments[0];
    for (Thing& item : all.items) item = HAG_TRY(await(item));
    return all;
  }
  if ((path == "re.compile" || path == "regexp") && arguments[0].value().is(Value::Type::text)) {
    const bool ignores_case = arguments[1].path == "re.ignorecase" || arguments[1].path == "re.i";
    if (arguments.count() > 1 && !ignores_case && !arguments[1].value().is(Value::Type::text))
      return no_equivalent();
    return data_of(literal(HAG_TRY(own_pattern(
        {arguments[0].value().as_text(), ignores_case ? "i" : arguments[1].value().text_or_empty()}))));
  }
  if ((path == "os.getenv" || path == "os.environ.get") && !arguments[0].value().text_or_empty().empty())
    return setting(arguments[0].value().as_text());
  if (path == "time.sleep" && arguments[0].value().number_or(0) > 0) {
    add(Act{"wait", {literal(Duration(std::llround(arguments[0].value().as_number() * 1000)))}});
    return Thing();
  }
  if (path == "date" && arguments.count() == 1)
    return Thing{.kind = Thing::Kind::global, .term = arguments[0].term, .path = "date"};
  if (path == "syncplaywright" || path == "asyncplaywright") return global_named("playwright");
  if (path == "asyncio.run") return Thing();
  return call_on_browser(path, arguments);
}

}  // namespace playwright

bool is_playwright_source(std::string_view text) {
  static const RE2 names_it(
      R"((?m)(from|require\s*\()\s*["'](@playwright/test|playwright(-core|/test)?)["']|^\s*(from|import)\s+playwright\b)");
  static const RE2 uses_it(R"((?m)^\s*(await\s+)?(expect\()?page\d*\.(getBy[A-Z]|get_by_))");
  static const RE2 other_language(R"(com\.microsoft\.playwright|Microsoft\.Playwright|puppeteer|(?m:^```))");
  const re2::StringPiece source(text.data(), text.size());
  return (RE2::PartialMatch(source, names_it) || RE2::PartialMatch(source, uses_it)) &&
         !RE2::PartialMatch(source, other_language);
}

Result<Imported> read_playwright_source(std::string text, const ReadOptions& options) {
  using playwright::Language;
  static const RE2 python(
      R"((?m)^\s*((from|import)\s+playwright\b|(async\s+)?def\s+\w+\(|(await\s+)?page\d*\.get_by_))");
  static const RE2 line_end("\r\n?");
  static const RE2 odd_space(R"((?m)^\x{feff}|\x{a0}$)");
  RE2::GlobalReplace(&text, line_end, "\n");
  RE2::GlobalReplace(&text, odd_space, "");
  const Language language = RE2::PartialMatch(text, python) ? Language::python : Language::javascript;
  const std::vector<playwright::Token> tokens = HAG_TRY(playwright::tokens_of(text, language));
  return playwright::Converter(options).convert(playwright::statements_of(tokens, language));
}

}  // namespace hag::codegen
