// When code does a step, when a model does, and what the lock then holds, with no Chromium.
#include "tests/unit/catch.hpp"
#include "tests/unit/script_fixture.hpp"

namespace hag::test {
namespace {

Value button_called(const char* name) {
  return Value::Object{{"role", "button"}, {"names", Value::List{name}}};
}

// Its elements are e1 and e2 to a model.
struct Checkout : ScriptFixture {
  Checkout() {
    site.elements = {{.locator = role("button", "Add"), .text = "Add", .fingerprint = button_called("Add")},
                     {.locator = role("button", "Pay"), .text = "Pay", .fingerprint = button_called("Pay")}};
  }

  // Only its locator stops matching.
  void move_pay() { site.elements[1].locator = testid("pay"); }
  // Its fingerprint does too.
  void replace_pay() {
    site.elements[1] = {
        .locator = role("button", "Finish"), .text = "Finish", .fingerprint = button_called("Finish")};
  }

  const std::string add = R"(click button "Add")";
  const std::string pay = R"(click button "Pay")";
  const std::string finish = R"(click button "Finish")";
  const std::string click_second = R"(click {"ref": "e2"})";
  const std::string done = R"(done {"answer": "done"})";
  const std::string second_is_it = R"({"found": true, "answer": "e2"})";
  const std::string buying = R"(ai "buy it"
  click button "Add"
  click button "Pay"
    @element {"role": "button", "names": ["Pay"]}
)";
};

}  // namespace

TEST_CASE_METHOD(Checkout, "a written body comes before the lock and the model") {
  set_lock(buying);
  replies = {done};
  CHECK(run(R"(ai "buy it" { click button "Pay" })") == Transcript{pay});
}

TEST_CASE_METHOD(Checkout, "a locked body comes before the model") {
  set_lock(buying);
  replies = {done};
  CHECK(run(R"(ai "buy it")") == Transcript{add, pay});
  CHECK(lock() == buying);
}

TEST_CASE_METHOD(Checkout, "a model that only points leaves no body") {
  replies = {click_second, done};
  CHECK(run(R"(ai "pay")") == Transcript{"model", pay, "model"});
  CHECK(lock() == "ai \"pay\"\n  @needs-model \"the model put no body forward\"\n");
}

TEST_CASE_METHOD(Checkout, "a frozen run calls no model") {
  settings.frozen = true;
  replies = {done};
  CHECK(run(R"(ai "buy it")") ==
        Transcript{"1: this `ai` step needs a model, and --frozen calls none",
                   "= script.hag.lock has no entry for it",
                   "= give it a body, or run with --update (--frozen is the default where CI is set)"});
  set_lock(buying);
  replace_pay();
  CHECK(run(R"(ai "buy it")") ==
        Transcript{
            add, R"(1: nothing matches button "Pay")", "= gave up after 200ms",
            R"(= in the body: click button "Pay")",
            "= the `ai` step at script.hag:1 now needs a model, and --frozen calls none; run with --update"});
  CHECK(lock() == buying);
}

TEST_CASE_METHOD(Checkout, "a locked step has its usual time, whatever the model was given") {
  settings.frozen = true;
  set_lock(buying);
  replace_pay();
  CHECK(run(R"(ai "buy it" within 20m)").at(2) == "= gave up after 200ms");
}

TEST_CASE_METHOD(Checkout, "a locked step may give itself more time") {
  settings.frozen = true;
  set_lock("ai \"buy it\"\n  click button \"Finish\" within 5m\n");
  const auto start = std::chrono::steady_clock::now();
  site.on_call = [&](const std::string& /*operation*/) -> Result<void> {
    if (std::chrono::steady_clock::now() - start > std::chrono::milliseconds(600)) replace_pay();
    return {};
  };
  CHECK(run(R"(ai "buy it" within 20m)") == Transcript{finish});
}

TEST_CASE_METHOD(Checkout, "a step that is marked as needing a model is asked for a body only by an update") {
  const std::string marked = "ai \"pay\"\n  @needs-model \"it judges\"\n";
  set_lock(marked);
  replies = {click_second, done};
  CHECK(run(R"(ai "pay")") == Transcript{"model", pay, "model"});
  CHECK(lock() == marked);
  CHECK(run(R"(ai "pay")") == Transcript{"1: no model is set"});

  settings.updates = true;
  replies = {click_second, done};
  CHECK(last_prompt.find("The answer is not used") == std::string::npos);
  CHECK(run(R"(ai "pay")") == Transcript{"model", pay, "model"});
  CHECK(last_prompt.find("The answer is not used") != std::string::npos);
}

TEST_CASE_METHOD(Checkout,
                 "a body that fails part way repeats no effect, and the model is told what was done") {
  set_lock(buying);
  replace_pay();
  const char* script =
      GENERATE(R"(ai "buy it")", "ai \"buy it\" {\n  click button \"Add\"\n  click button \"Pay\"\n}");
  replies = {click_second, done};
  CHECK(run(script) == Transcript{add, "model", finish, "model"});
  CHECK(last_prompt.find(add) != std::string::npos);
}

TEST_CASE_METHOD(Checkout, "a repair that leaves no body leaves the old one") {
  set_lock(buying);
  replace_pay();
  replies = {click_second, done};
  run(R"(ai "buy it")");
  CHECK(lock() == buying);
}

TEST_CASE_METHOD(Checkout,
                 "a locked line heals by its fingerprint, and is rewritten unless the run is frozen") {
  set_lock(buying);
  move_pay();
  const Transcript healing = {add, R"(click testid "pay")", R"(healed by fingerprint: testid "pay")"};
  settings.frozen = true;
  CHECK(run(R"(ai "buy it")") == healing);
  CHECK(lock() == buying);
  settings.frozen = false;
  CHECK(run(R"(ai "buy it")") == healing);
  CHECK(run(R"(ai "buy it")") == Transcript{add, R"(click testid "pay")"});
}

TEST_CASE_METHOD(Checkout, "a written locator heals by its fingerprint before any model is asked") {
  settings.heals = true;
  CHECK(run(pay) == Transcript{pay});
  move_pay();
  replies = {second_is_it};
  CHECK(run(pay) == Transcript{R"(click testid "pay")", R"(healed by fingerprint: testid "pay")"});
}

TEST_CASE_METHOD(Checkout, "a model is asked once for an element that is lost") {
  settings.heals = true;
  run(pay);
  replace_pay();
  replies = {second_is_it};
  CHECK(run(pay) == Transcript{"model", finish, R"(healed by model: button "Finish")"});
  CHECK(run(pay) == Transcript{finish, R"(healed by model: button "Finish")"});
}

TEST_CASE_METHOD(Checkout, "a model's choice is not acted on if the page cannot be guarded") {
  settings.heals = true;
  allowed_hosts = {"shop.test"};
  site.elements.push_back({label("Note")});
  const char* script = R"(try { click button "Pay" } catch error { print error.message }
                          fill label "Note" with "later")";
  run(script);
  replace_pay();
  site.on_apply = [](protocol::Setting /*setting*/) -> Result<void> {
    return failure("the browser refused");
  };
  replies = {second_is_it};
  CHECK(run(script) == Transcript{"model", "the browser refused", R"(enter "later" into label "Note")"});
}

}  // namespace hag::test
