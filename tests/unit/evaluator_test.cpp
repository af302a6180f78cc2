// The evaluator's steps, checks, retries and time limits, with no Chromium.
#include "tests/unit/catch.hpp"
#include "tests/unit/script_fixture.hpp"

namespace hag::test {

TEST_CASE_METHOD(ScriptFixture, "what a script reads decides what it does") {
  site.elements = {{testid("stock"), "2 left"}, {label("Count")}, {role("button", "Order")}};
  CHECK(run(R"(let left = number(text of testid "stock")
               if left < 5 {
                 fill label "Count" with 5 - left
                 click button "Order"
               }
               print value of label "Count")") ==
        Transcript{R"(enter "3" into label "Count")", R"(click button "Order")", "3"});
}

TEST_CASE_METHOD(ScriptFixture, "a script that uses no page opens none") {
  CHECK(run("for n in [1, 2] { print n * 2 }") == Transcript{"2", "4"});
  CHECK(site.contexts_opened == 0);
}

TEST_CASE_METHOD(ScriptFixture, "an error is at its own line, and names its callers") {
  CHECK(run("fn pay() {\n  click button \"Pay\"\n}\npay()") ==
        Transcript{R"(2: nothing matches button "Pay")", "= gave up after 200ms",
                   "= in `pay`, called at script.hag:4:1"});
}

TEST_CASE_METHOD(ScriptFixture, "only a failure is caught") {
  CHECK(run(R"(try { fail "sold out" } catch error { print error.message })") == Transcript{"sold out"});
  CHECK(run(R"(try { skip "not today" } catch { print "caught" })") == Transcript{"1: not today"});
  CHECK(run(R"(try { click null } catch { print "caught" })") == Transcript{"1: `click` cannot take null"});
}

TEST_CASE_METHOD(ScriptFixture, "a check looks again until it holds") {
  site.elements = {{testid("state"), "Saving"}};
  int reads = 0;
  site.on_call = [&](const std::string& operation) -> Result<void> {
    if (operation == "read" && ++reads == 3) site.at(testid("state")).text = "Saved";
    return {};
  };
  CHECK(run(R"(expect text of testid "state" == "Saved" within 1m
               print "held")") == Transcript{"held"});
  CHECK(reads == 3);
}

TEST_CASE_METHOD(ScriptFixture, "a soft check lets the script go on, and fails it at the end") {
  CHECK(run("expect false using {soft: true}\nexpect false using {soft: true}\nprint \"went on\"") ==
        Transcript{"went on", "1: expected false", "= 2 soft checks failed in all"});
}

TEST_CASE_METHOD(ScriptFixture, "a later failure names the soft ones") {
  CHECK(run("expect false using {soft: true}\nfail \"no\"") ==
        Transcript{"2: no", "= a soft check failed before that: expected false"});
}

TEST_CASE_METHOD(ScriptFixture, "`retry` stops at the first success, or at its last failure") {
  int clicks = 0;
  site.elements = {{.locator = role("button", "Load"), .on_click = [&] {
                      if (++clicks == 2) site.elements.push_back({testid("rows")});
                    }}};
  CHECK(run(R"(retry 5 {
                 click button "Load"
                 if count of testid "rows" == 0 { fail "no rows" }
               })") == Transcript(2, R"(click button "Load")"));
  CHECK(run("retry 2 {\n  print \"trying\"\n  fail \"no\"\n}") == Transcript{"trying", "trying", "3: no"});
}

TEST_CASE_METHOD(ScriptFixture, "`within` limits a whole call, and cannot be extended inside it") {
  CHECK(run("fn spin() {\n  while true { }\n}\nspin() within 300ms") ==
        Transcript{"2: the time limit of 300ms is up", "= in `spin`, called at script.hag:4:1"});
  CHECK(run("fn rest() {\n  wait 60m within 90m\n}\nrest() within 300ms") ==
        Transcript{"2: the time limit of 300ms is up", "= in `rest`, called at script.hag:4:1"});
}

}  // namespace hag::test
