// Names what the public headers promise beyond program.cpp: the language's parts, and more locators and
// reads. It is given the site's address.
#include <hag/hag.hpp>
#include <iostream>

namespace {

using namespace std::chrono_literals;
using hag::css;
using hag::Page;
using hag::Result;
using hag::role;
using hag::Value;
namespace builtins = hag::builtins;

template <class... Parts>
void show(const Parts&... parts) {
  std::cout << hag::dump_value(Value::List{Value(parts)...}) << '\n';
}

Result<void> say(const char* text) {
  show(text);
  return {};
}

Result<void> use_values() {
  const Value id = Value::from_digits("9007199254740993");
  const hag::Number next = hag::Number::of(id) + 2;
  const hag::Number two = 2;
  show(id.is_long_integer(), id.is_plain_number(), hag::digits_of(next), next > two, two == 2,
       std::is_lt(hag::compare_numbers(id, next)), static_cast<int>(fmod(-two * 7 / two - 1, 5)));

  const builtins::Function<double> round{"round"};
  show(HAG_TRY(round(19.987, 2)), HAG_TRY(builtins::calculate<double>(7, "%", 4)),
       HAG_TRY(builtins::compare("abc", "contains", "b")), builtins::to_text(1.5),
       HAG_TRY(builtins::as<std::vector<std::string>>(Value::List{"a"})).at(0),
       HAG_TRY(builtins::param_like(1, "n", "5")));
  Value order = Value::Object{{"count", 1}};
  HAG_TRY(builtins::assign(order, Value::List{"count", 2}));
  const Value schema = Value::Object{{"type", "object"}, {"required", Value::List{"count"}}};
  show(HAG_TRY(builtins::item(order, "count")), HAG_TRY(builtins::fit_answer(order, schema, false)),
       builtins::check_arguments(Value::Object{}, schema).has_value());
  builtins::trust_host_of("http://127.0.0.1");

  using enum hag::ErrorCode;
  for (const hag::ErrorCode code : {other, refused, timed_out, gone, not_ready, no_element, enters_frame,
                                    null_value, skipped, ends_run, bad_encoding, too_large}) {
    if (hag::failure(code, "a", {"hint"}).value().code != code) return hag::failure("the code was lost");
  }
  using By = hag::AiStepDone::By;
  for (const By by : {By::lock, By::model_locking, By::model}) {
    const hag::Event done = hag::AiStepDone{.by = by, .step = "a", .place = {}, .body = "b", .reason = "c"};
    if (std::get<hag::AiStepDone>(done).by != by) return hag::failure("the event was changed");
  }
  const hag::Event compared =
      hag::ScreenshotCompared{.baseline = "a.png", .expected = "", .actual = "", .difference = ""};
  show(std::get<hag::ScreenshotCompared>(compared).baseline, hag::Cancellation().is_held_up());
  return {};
}

Result<void> use_marks(Page& page) {
  const hag::SecretMarks marks{hag::Secrets()};
  const Value pin = marks.declared("pin", "hunter2");
  Value own = "a";
  own.mark_secret();
  show(pin.is_secret(), own.is_secret(), marks.noticed("a hunter2").is_secret(),
       marks.shown(marks.joined(Value::List{"a ", pin})), marks.masked(HAG_TRY(marks.sum("b ", pin))),
       HAG_TRY(marks.js(page, "pin.length", {{"pin", pin}})).is_secret());
  return {};
}

Result<void> use_states(Page& page) {
  HAG_TRY(page.open("/states.html"));
  const hag::Locator tabs = role("tab");
  const hag::Locator square = hag::title("Square");
  show(HAG_TRY(page.is_selected(tabs.being("selected"))),
       HAG_TRY(page.is_selected(tabs.not_being("selected"))), HAG_TRY(page.is_expanded(css("#menu"))),
       HAG_TRY(page.is_pressed(css("#bold"))), HAG_TRY(page.is_in_viewport(css("footer"))),
       HAG_TRY(builtins::is_present(page, css("#ghost"))));
  show(HAG_TRY(page.box_of(square)), HAG_TRY(page.style_of(square, "position")).value_or(""),
       HAG_TRY(page.property_of(square, "id")));
  show(HAG_TRY(page.all(css("li").not_containing("Lamp").not_having(css("b")))).size(),
       HAG_TRY(page.all(hag::playwright(css("li")))).size());
  HAG_TRY(page.expect_looks_like("square.png", hag::LookOptions{.target = square,
                                                                .full_page = false,
                                                                .mask = {css("footer")},
                                                                .tolerance = 0,
                                                                .color_tolerance = 4,
                                                                .within = 20s}));
  return builtins::perform_optional(page, {.verb = "click", .operands = {css("#bold")}});
}

Result<void> use_lists(Page& page) {
  const builtins::Function<> requests{"requests"};
  requests.prepare(page);
  HAG_TRY(page.open("/books.html"));
  show(HAG_TRY(requests(page, "books.html")).as_list().size());
  const hag::Locator rows = role("row").having(hag::column("Title"));
  const auto read_row = [&](const Value& row) -> Result<Value> {
    return Value::Object{
        {"price", HAG_TRY(page.property_of(css("td").in(row.as_locator()).first(), "innerText"))}};
  };
  const std::vector<hag::Locator> items = HAG_TRY(page.all(rows));
  {
    const hag::ReadingLoop loop(page, items);
    show(HAG_TRY(builtins::with_limit(page, 20s, [&] { return read_row(items.at(1)); })));
    hag::ReadingLoop::read_afresh(page);
  }
  const auto find_items = [&]() -> Result<Value> { return Value::List(items.begin(), items.end()); };
  show(HAG_TRY(hag::read_each(page, find_items, hag::ReadRow(read_row), true, 20s)));
  HAG_TRY(builtins::every_page(page, rows, css("button"), Value(), [](const Value& matches) -> Result<bool> {
    show(matches.as_list().size());
    return false;
  }));
  show(HAG_TRY(
      builtins::map_pages(page, rows, css("button"), Value::Object{{"max_pages", 5}},
                          [](const Value& matches) -> Result<Value> { return matches.as_list().size(); })));
  return {};
}

Result<void> use_blocks(Page& page) {
  const builtins::ItemBody twice = [](Page&, const Value& item) -> Result<std::optional<Value>> {
    HAG_TRY(builtins::as_attempt([]() -> Result<void> { return {}; }));
    builtins::in_turn([item] { show(item); });
    return std::optional<Value>(item.as_number() * 2);
  };
  show(HAG_TRY(builtins::parallel_for(page, Value::List{1, 2}, Value::Object{{"workers", 1}}, twice,
                                      builtins::LoopBasis{.code = "1", .variables = {}})));
  const builtins::PageAction sign_in = [](Page&) { return say("signs in"); };
  HAG_TRY(builtins::session(page, "ada", sign_in));
  return builtins::with_fixtures(page, [&]() -> Result<void> {
    HAG_TRY(builtins::clean_up(page, [](Page&) { return say("clean up"); }));
    HAG_TRY(builtins::in_context(page, "bob", [](Page&) { return say("context"); }));
    return builtins::with_finally(
        page, [&] { return builtins::within(page, 20s, [] { return say("within"); }); },
        [] { return say("finally"); });
  });
}

Result<void> use_all(const std::string& site) {
  HAG_TRY(use_values());
  hag::Browser browser = HAG_TRY(hag::Browser::start({}));
  Page page = HAG_TRY(browser.new_page(
      {.base_url = site, .baselines = hag::Baselines{.folder = "scripts/screenshots", .updates = false}}));
  HAG_TRY(use_states(page));
  HAG_TRY(use_marks(page));
  HAG_TRY(use_lists(page));
  return use_blocks(page);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Result<void> done = argc == 2 ? use_all(argv[1]) : hag::usage_error("usage: builtins SITE");
  if (!done) std::cerr << "error: " << done.error().message << '\n';
  return done ? 0 : done.error().exit_status();
}
