// How often the runner tries a test, and for how long, with no Chromium.
#include <fmt/format.h>

#include "interpreter/runner/runner.hpp"
#include "runtime/core/temporary.hpp"
#include "stdlib/builtins.hpp"
#include "tests/unit/catch.hpp"
#include "tests/unit/script_fixture.hpp"

namespace hag::test {
namespace {

struct RunnerFixture : interpreter::Reporter {
  // What the tests printed and did to the page, and each one's verdict.
  Transcript run(std::string script) {
    const auto program = interpreter::load_program("tests", std::move(script), stdlib::library());
    if (!program) FAIL(program.error().front().message);
    options.page.results_folder = make_temporary_folder().value();
    options.write_line = [this](std::string_view line) -> Result<void> {
      site.log.emplace_back(line);
      return {};
    };
    options.adjust_host = [this](interpreter::Host& host, const interpreter::TestCase& /*test*/) {
      host.new_page = [this, &host]() -> Result<Page> { return browser.new_page(host.page_options); };
    };
    interpreter::run_programs({&*program, 1}, stdlib::library(), options, *this);
    remove_folder(options.page.results_folder);
    return site.log;
  }

  void on_verdict(int /*lane*/, const interpreter::Verdict& verdict) override {
    constexpr std::array statuses = {"passed", "flaky", "failed", "skipped", "interrupted", "not run"};
    site.log.push_back(fmt::format("{} {} after {}{}", verdict.test.name,
                                   statuses.at(static_cast<size_t>(verdict.status)), verdict.attempts.size(),
                                   verdict.problems.empty() ? "" : ": " + verdict.problems.front().message));
  }

  FakeBrowser browser;
  FakeSite& site = browser.site();
  // With no browser of that name, the runner starts none ahead of time.
  interpreter::RunOptions options{.browser = {.executable = "/no/such/browser"}};
};

}  // namespace

TEST_CASE_METHOD(RunnerFixture,
                 "a test that passes on a retry is flaky, and each attempt has a new context") {
  options.retries = 3;
  site.elements = {{testid("tries")}, {.locator = role("button", "Go"), .on_click = [&] {
                                         site.at(testid("tries")).text += "x";
                                       }}};
  CHECK(run(R"(test "go" {
                 click button "Go"
                 if text of testid "tries" != "xx" { fail "not yet" }
               })") == Transcript{R"(click button "Go")", R"(click button "Go")", "go flaky after 2"});
  CHECK(site.contexts_opened == 2);
}

TEST_CASE_METHOD(RunnerFixture, "a failure is retried, and a mistake or a skip is not") {
  options.retries = 2;
  CHECK(run(R"(test "fails" { fail "no" }
               test "own count" using {retries: 1} { fail "no" }
               test "mistake" { click null }
               test "skips" { if true { skip "later" } })") ==
        Transcript{"fails failed after 3: no", "own count failed after 2: no",
                   "mistake failed after 1: `click` cannot take null", "skips skipped after 1"});
}

TEST_CASE_METHOD(RunnerFixture, "a test cannot catch its time limit, and is cleaned up after") {
  CHECK(run(R"(after each { print "cleaned up" }
               test "spins" within 300ms {
                 try { while true { } } catch { print "caught" }
               })") ==
        Transcript{"cleaned up", "spins failed after 1: the test's time limit of 300ms is up"});
}

}  // namespace hag::test
