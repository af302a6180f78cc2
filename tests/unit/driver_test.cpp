// What the driver decides for itself: when to try again, what an error's code is, and what is a password.
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/heal_request.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/logs.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/fake_browser.hpp"

namespace hag::test::driver {

using Lines = std::vector<std::string>;

struct Passwords final : browser::StepObserver {
  void on_password(const Step& /*step*/, const PasswordEntry& entry) override {
    (entry.goes_on ? learnt.back() : learnt.emplace_back()) = entry.whole;
  }

  Lines learnt;
};

struct Fixture {
  Fixture() { page.context().observer = passwords; }

  std::shared_ptr<Passwords> passwords = std::make_shared<Passwords>();
  FakeBrowser browser;
  FakeSite& site = browser.site();
  Lines shown;  // The steps, as a log would have them.
  Page page = browser.new_page({.timeout = Duration(100), .listener = [this](const Event& event) {
                                  shown.push_back(std::get<StepFinished>(event).description);
                                }});
  Locator pay = role("button", "Pay");
  Locator password = label("Password");
};

TEST_CASE_METHOD(Fixture, "a step waits for its element, and acts once") {
  int looks = 0;
  site.on_call = [&](const std::string& operation) -> Result<void> {
    if (operation == "aim" && ++looks == 3) site.elements = {{pay}};
    return {};
  };
  REQUIRE(page.click(pay, {.within = std::chrono::minutes(1)}));
  CHECK(site.log == Lines{R"(click button "Pay")"});
}

TEST_CASE_METHOD(Fixture, "a page that goes away before the input is tried again, and a refusal is not") {
  site.elements = {{pay}};
  const ErrorCode code = GENERATE(ErrorCode::gone, ErrorCode::refused);
  int looks = 0;
  site.on_call = [&](const std::string& operation) {
    return operation == "aim" && ++looks == 1 ? failure(code, "no") : Result<void>();
  };
  CHECK(page.click(pay, {.within = std::chrono::minutes(1)}).has_value() == (code == ErrorCode::gone));
  CHECK(site.log.size() == (code == ErrorCode::gone ? 1 : 0));
}

TEST_CASE_METHOD(Fixture, "a step that runs out of time says which element it lacked") {
  site.elements = {{role("button", "Pay now")}};
  browser::HealRequests heals = {{0, {}}, {1, {}}};
  const Error error = browser::perform(page, {"drag", {role("button", "Pay now"), pay}}, heals).error();
  CHECK(error.code == ErrorCode::no_element);
  CHECK(error.message == R"(nothing matches button "Pay")");
  CHECK(error.hints == Lines{"gave up after 100ms"});
  CHECK(!heals[0].is_lost);
  CHECK(heals[1].is_lost);
}

TEST_CASE_METHOD(Fixture, "a guard that cannot be set is not left armed") {
  site.on_apply = [](protocol::Setting) -> Result<void> { return failure(ErrorCode::timed_out, "late"); };
  const auto held = std::make_shared<int>();
  CHECK(
      !browser::set_guard(page, {[held](const std::string&) { return true; },
                                 [held](const std::string&, const std::string&) { return Result<void>(); }}));
  CHECK(held.use_count() == 1);
}

TEST_CASE("a step that the browser is not capable of is refused") {
  FakeBrowser browser;
  browser.site().capabilities = {.name = "Plain", .has_layout = false, .has_tabs = false};
  Page page = browser.new_page();
  CHECK(page.hover(css("a")).error().message == "`hover` needs layout, which Plain does not have");
  CHECK(page.new_tab().error().message == "`new tab` needs more than one tab, which Plain does not have");
}

TEST_CASE_METHOD(Fixture, "a password is shown in no step, and is learnt as the field has it") {
  site.elements = {{label("Name")}, {.locator = password, .is_password = true}};
  REQUIRE(page.type("a", password));
  for (const char* key : {"Shift+b", "Digit1", "x", "Backspace", "Space", "Shift+Digit2"})
    REQUIRE(page.press(key));
  REQUIRE(page.fill(label("Name"), "Ada"));
  CHECK(passwords->learnt == Lines{"aB1 @"});
  CHECK(shown == Lines{R"(type *** into label "Password")", "press ***", "press ***", "press ***",
                       "press ***", "press ***", "press ***", R"(fill label "Name" with "Ada")"});
}

TEST_CASE_METHOD(Fixture, "a password that its step failed to enter is not shown either") {
  site.elements = {{.locator = password, .is_password = true}};
  site.on_call = [](const std::string& operation) {
    return operation == "prepareKeys" ? failure("it is disabled") : Result<void>();
  };
  CHECK(!page.fill(password, "hunter2"));
  CHECK(shown == Lines{R"(fill label "Password" with ***)"});
}

TEST_CASE_METHOD(Fixture, "a password that an interrupted step was to enter is not shown") {
  site.elements = {{.locator = password, .is_password = true}};
  site.on_call = [](const std::string& operation) {
    return operation == "prepareKeys" ? interrupted() : Result<void>();
  };
  CHECK(!page.fill(password, "hunter2"));
  CHECK(shown == Lines{R"(fill label "Password" with ***)"});
  CHECK(passwords->learnt == Lines{"hunter2"});
}

TEST_CASE_METHOD(Fixture, "requests are not listed once the log has dropped one") {
  browser::keep_logs(page, {.network = true});
  protocol::Logs& logs = *page.context().state().logs;
  for (size_t at = 0; at < protocol::max_log_entries; ++at)
    logs.add(std::to_string(at), protocol::NetworkEntry{.url = at == 0 ? "/pay" : "/other"});
  CHECK(browser::requests_to(page, "/pay").value().size() == 1);
  logs.add("last", protocol::NetworkEntry{.url = "/other"});
  CHECK(!browser::requests_to(page, "/pay"));
}

}  // namespace hag::test::driver
