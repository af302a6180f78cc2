// The public library, with a scripted model and a real browser.
#include <re2/re2.h>
#include <unistd.h>

#include <cstring>
#include <hag/codegen.hpp>
#include <hag/hag.hpp>
#include <set>
#include <stdexcept>
#include <thread>

#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/files.hpp"
#include "tests/unit/catch.hpp"

namespace hag {
namespace {

// Makes its calls in turn. In their arguments, <Name> stands for the reference of the element so named.
class Puppet final : public llm::Model {
 public:
  std::string name() const override { return "test/puppet"; }

  Result<llm::Reply> complete(const llm::Request& request, const Deadline& /*deadline*/) override {
    if (turn == calls.size()) return unavailable("the model was not expected to be called");
    auto [tool, arguments] = calls[turn++];
    seen += request.system;
    for (const llm::Part& part : request.parts) seen += std::get<llm::TextPart>(part).text;
    std::string element;
    std::string ref = "e999";
    if (RE2::PartialMatch(arguments, "<(.*)>", &element))
      RE2::PartialMatch(std::get<llm::TextPart>(request.parts.back()).text, element + R"(.* \[(e\d+)\])",
                        &ref);
    RE2::Replace(&arguments, "<.*>", ref);
    return llm::Reply{.calls = {{tool, parse_value(arguments)}}};
  }

  std::vector<std::pair<std::string, std::string>> calls;
  size_t turn = 0;
  std::string seen;
};

constexpr const char* greeting_form =
    "data:text/html,<h1>Greeter</h1><form onsubmit=\"o.textContent='Hello, '+n.value;return false\">"
    "<label>Name <input id=n></label><button id=greet>Greet</button></form><p id=o></p>";

struct LibraryFixture {
  LibraryFixture() { REQUIRE(page.open(greeting_form)); }

  static const Browser& shared_browser() {
    static const Browser one = Browser::start().value();
    return one;
  }

  void will_greet(const std::string& name, const std::string& body = "") {
    Value::Object ending{{"answer", "done"}};
    if (!body.empty()) ending.emplace_back("body", body);
    model->calls.insert(model->calls.end(), {{"fill", R"({"ref": "<Name>", "text": ")" + name + "\"}"},
                                             {"click", R"({"ref": "<button>"})"},
                                             {"done", dump_value(ending)}});
  }
  static std::string body_greeting(const std::string& name) {
    return "fill label \"Name\" with " + name + "\nclick button \"Greet\"\n" +
           R"(expect text of css "#o" == "Hello, " + )" + name;
  }
  std::string greeting() { return page.js("o.textContent").value().as_text(); }
  Task start_paused() {
    will_greet("Ada");
    const auto pause = [](const StepFinished& step, const Cancellation& task) {
      if (step.description.starts_with("fill")) task.pause();
    };
    Task task = agent.start(page, "greet Ada", {.on_step = pause});
    while (task.status() == Task::Status::running) std::this_thread::sleep_for(Duration(5));
    REQUIRE(task.status() == Task::Status::paused);
    return task;
  }

  std::vector<Event> events;
  Page page = shared_browser()
                  .new_page({.listener = [this](const Event& event) { events.push_back(event); }})
                  .value();
  std::shared_ptr<Puppet> model = std::make_shared<Puppet>();
  Agent agent{{.model = model}};
};

template <class T>
std::string message_of(const Result<T>& result) {
  return result ? "" : result.error().message;
}

struct Parcel {
  std::string label;
  std::vector<std::uint8_t> sizes;
  std::optional<bool> is_fragile;

  static auto fields() {
    return std::tuple(field("label", &Parcel::label, "As printed"), field("sizes", &Parcel::sizes),
                      field("fragile", &Parcel::is_fragile));
  }
};

}  // namespace

TEST_CASE("a struct has a schema, and takes only values that fit") {
  CHECK(dump_value(schema_of<Parcel>()) ==
        R"({"type":"object","properties":{"label":{"type":"string","description":"As printed"},)"
        R"("sizes":{"type":"array","items":{"type":"integer"}},"fragile":{"type":"boolean"}},)"
        R"("required":["label","sizes"],"additionalProperties":false})");
  const auto parcel = [](const char* json) { return value_as<Parcel>(parse_value(json).value()); };
  const Parcel read = parcel(R"({"label": "a", "sizes": [0, 255]})").value();
  CHECK((read.label == "a" && read.sizes == std::vector<std::uint8_t>{0, 255} && !read.is_fragile));
  CHECK(message_of(parcel(R"({"sizes": []})")) == "`value.label` must be text");
  for (const char* size : {"256", "-1", "1.5", "1e300"}) {
    CHECK(message_of(parcel((R"({"label": "a", "sizes": [1, )" + std::string(size) + "]}").c_str())) ==
          "`value.sizes[1]` must be a whole number that its type can hold");
  }
}

TEST_CASE("a pause stops the clock of a deadline, and a child stops with its parent") {
  const Cancellation parent;
  const Cancellation child = parent.child();
  const Deadline deadline(std::chrono::hours(1), child);
  parent.pause();
  std::jthread resumer([&] {
    while (child.time_paused() < Duration(100)) std::this_thread::sleep_for(Duration(5));
    parent.resume();
  });
  const auto start = std::chrono::steady_clock::now();
  REQUIRE(child.wait_while_paused());
  const Duration used = std::chrono::hours(1) - deadline.remaining();
  CHECK(used + Duration(50) < std::chrono::steady_clock::now() - start);

  parent.child().cancel();
  CHECK_FALSE(parent.is_cancelled());
  parent.pause();
  parent.cancel();
  CHECK(child.wait_while_paused().error().kind == ErrorKind::interrupted);
}

TEST_CASE_METHOD(LibraryFixture, "each of a page's functions makes the step that it is named for") {
  const Locator a = css("a");
  const Locator b = css("b");
  // An unknown option stops the step once its verb and operands have been accepted.
  const StepOptions odd{.with = {{"odd", 1}}};
  const std::vector<Result<void>> results = {page.open("u", odd),
                                             page.back(odd),
                                             page.forward(odd),
                                             page.reload(odd),
                                             page.viewport(1, 2, odd),
                                             page.click(a, odd),
                                             page.click_at(1, 2, odd),
                                             page.doubleclick(a, odd),
                                             page.rightclick(a, odd),
                                             page.hover(a, odd),
                                             page.drag(a, b, odd),
                                             page.mouse_down(a, odd),
                                             page.mouse_up(a, odd),
                                             page.mouse_move(a, odd),
                                             page.fill(a, "t", odd),
                                             page.type("t", odd),
                                             page.type("t", a, odd),
                                             page.press("k", odd),
                                             page.press("k", a, odd),
                                             page.key_down("k", odd),
                                             page.key_up("k", odd),
                                             page.focus(a, odd),
                                             page.select("c", a, odd),
                                             page.check(a, odd),
                                             page.uncheck(a, odd),
                                             page.upload("f", a, odd),
                                             page.scroll_to(a, odd),
                                             page.scroll_down({}, odd),
                                             page.scroll_up(a, odd),
                                             page.scroll_top({}, odd),
                                             page.scroll_bottom(a, odd),
                                             page.new_tab("u", odd),
                                             page.switch_tab(1, odd),
                                             page.close_tab(odd),
                                             page.dialog_accept("t", odd),
                                             page.dialog_dismiss(odd),
                                             page.screenshot("p", a, odd),
                                             page.pdf("p", odd),
                                             page.save_session("p", odd),
                                             page.load_session("p", odd)};
  std::set<std::string> verbs = {"wait"};
  for (const Result<void>& result : results) {
    std::string verb;
    INFO(message_of(result));
    CHECK(RE2::FullMatch(message_of(result), "`(.*)` has no option `odd`", &verb));
    verbs.insert(verb);
  }
  for (const browser::Verb& verb : browser::verbs()) {
    INFO(verb.name);
    CHECK(verbs.contains(std::string(verb.name)));
  }
}

TEST_CASE_METHOD(LibraryFixture, "a check looks again, and says what it last saw") {
  REQUIRE(page.js("setTimeout(() => o.innerHTML = '<b title=t>late</b>', 100)"));
  CHECK(page.expect_text(css("b"), Pattern{"^la"}));
  CHECK(page.attribute_of("title", css("b")) == "t");
  CHECK(page.attribute_of("lang", css("b")).value() == std::nullopt);
  const Result<void> held = page.expect_text(css("b"), "early", Duration(300));
  CHECK(message_of(held) == R"(expected text of css "b" contains "early")");
  CHECK(held.error().hints == std::vector<std::string>{R"(css "b" gave "late")"});
  CHECK(message_of(page.expect_visible(css("i"), Duration(50))) == R"(expected css "i" is visible)");
}

TEST_CASE_METHOD(LibraryFixture, "a paused task does nothing until it is resumed") {
  const Task task = start_paused();
  std::this_thread::sleep_for(Duration(400));
  CHECK(task.status() == Task::Status::paused);
  CHECK(model->turn == 1);
  task.resume();
  CHECK(task.wait().value().answer == "done");
  CHECK(task.status() == Task::Status::completed);
  CHECK(greeting() == "Hello, Ada");
}

TEST_CASE_METHOD(LibraryFixture, "a cancelled task leaves its page usable") {
  const Task task = start_paused();
  task.cancel();
  CHECK(task.wait().error().kind == ErrorKind::interrupted);
  CHECK(task.status() == Task::Status::cancelled);
  CHECK(greeting().empty());
  CHECK(page.open(greeting_form));
  CHECK(page.click(role("button", "Greet")));
}

TEST_CASE_METHOD(LibraryFixture, "a task that is dropped ends, and what an action throws reaches wait()") {
  start_paused();
  CHECK(greeting().empty());

  REQUIRE(agent.add_action({"burst"},
                           [](Page&, const Value&) -> Result<Value> { throw std::runtime_error("bang"); }));
  model->calls.resize(model->turn);
  model->calls.emplace_back("burst", "{}");
  const Task task = agent.start(page, "burst");
  CHECK_THROWS_WITH(task.wait(), "bang");
  CHECK(task.status() == Task::Status::failed);
  CHECK(page.open(greeting_form));
}

TEST_CASE_METHOD(LibraryFixture, "a task that ends in an exception takes its guard off the page") {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("hag-unguarded-" + std::to_string(::getpid()) + ".html");
  REQUIRE(write_file(file, "<input aria-label=Name>"));
  will_greet("Ada");
  const auto burst = [](const StepFinished&, const Cancellation&) { throw std::runtime_error("bang"); };
  CHECK_THROWS_WITH(agent.ai(page, "greet Ada", {.on_step = burst}), "bang");

  // The model could not have opened this.
  const Result<void> opened = page.open("file://" + file.string());
  std::filesystem::remove(file);
  REQUIRE(message_of(opened).empty());
  CHECK(page.fill(label("Name"), "Grace"));
}

TEST_CASE_METHOD(LibraryFixture, "a recording leaves a name alone that has a variable's value by chance") {
  REQUIRE(
      page.js(R"(document.body.innerHTML = '<input aria-label=Quantity id=q><p id=o></p>' + [1, 2].map(n =>
      `<button onclick="o.textContent = q.value + ' of lamp ${n}'">Lamp ${n}</button>`).join(''))"));
  const std::string body = R"(fill label "Quantity" with n
                              click button "Lamp 1"
                              expect text of css "#o" == "${n} of lamp 1")";
  model->calls = {{"fill", R"({"ref": "<Quantity>", "text": "1"})"},
                  {"click", R"({"ref": "<Lamp 1>"})"},
                  {"done", dump_value(Value::Object{{"answer", "done"}, {"body", body}})}};
  const Recording made =
      agent.ai(page, "buy 1 of the first lamp", {.variables = {{"n", 1}}}).value().recording;
  const std::string script = codegen::to_source(made).value();
  INFO(script);
  CHECK(includes(script, R"(click button "Lamp 1")"));
  CHECK_THAT(message_of(agent.replay(page, made, {.variables = {{"n", 2}}, .starts_here = true})),
             Catch::Equals(""));
  CHECK(greeting() == "2 of lamp 1");
}

TEST_CASE_METHOD(LibraryFixture, "a replay takes new values, heals, and never acts on another control") {
  will_greet("Ada", body_greeting("who"));
  const Recording made = agent.ai(page, "greet Ada", {.variables = {{"who", "Ada"}}}).value().recording;
  const Recording kept = codegen::read(codegen::to_json(made)).value();
  CHECK(message_of(agent.replay(page, kept, {.variables = {{"who", "Grace"}}})).empty());
  CHECK(greeting() == "Hello, Grace");
  CHECK(message_of(agent.replay(page, kept, {.variables = {{"whom", "x"}}})) ==
        "this recording has no param `whom`");

  REQUIRE(page.js("greet.textContent = 'Greet (1)'"));
  CHECK(message_of(agent.replay(page, kept, {.starts_here = true})).empty());
  CHECK(greeting() == "Hello, Ada");
  CHECK(std::ranges::count_if(events, [](const Event& one) { return std::holds_alternative<Healed>(one); }) ==
        1);

  Page hasty = shared_browser().new_page({.timeout = std::chrono::seconds(2)}).value();
  REQUIRE(hasty.open(greeting_form));
  REQUIRE(hasty.js("greet.outerHTML = '<button id=wipe>Delete account</button>'"));
  CHECK_FALSE(agent.replay(hasty, kept, {.starts_here = true}));
  CHECK(hasty.js("o.textContent") == Value(""));
}

TEST_CASE_METHOD(LibraryFixture, "a replay calls an action again, and passes its new result on") {
  std::string name = "Ada Byron";
  REQUIRE(agent.add_action({"lookup"}, [&](Page&, const Value&) -> Result<Value> {
    return Value::Object{{"name", name}};
  }));
  model->calls = {{"lookup", "{}"}};
  will_greet(name, "let customer = lookup()\n" + body_greeting("customer.name"));
  const Recording made = agent.ai(page, "greet the customer").value().recording;
  name = "Grace Hopper";
  CHECK(message_of(agent.replay(page, made)).empty());
  CHECK(greeting() == "Hello, Grace Hopper");
  CHECK(message_of(Agent().replay(page, made)) ==
        "this recording uses `lookup`, which the agent does not have");
}

TEST_CASE_METHOD(LibraryFixture, "a secret reaches the page, and neither the model nor the recording") {
  const Agent guarded({.model = model,
                       .system_message = [](const std::string&) { return "Mind hunter22."; },
                       .snapshot = [](Page&, const std::string& lines) -> Result<std::string> {
                         return "hunter22\n" + lines;
                       }});
  page.options().secrets.add("pin", "hunter22");
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("hag-greeter-" + std::to_string(::getpid()) + ".html");
  REQUIRE(write_file(file, std::string(greeting_form).substr(std::strlen("data:text/html,")) +
                               "<script>onclick = () => document.title = 'Greeted'</script>"));
  REQUIRE(page.open("file://" + file.string()));
  will_greet("{{pin}}", R"(fill label "Name" with pin
                           click button "Greet"
                           expect page.title == "Greeted")");
  const Result<TaskResult> done = guarded.ai(page, "greet hunter22");
  REQUIRE(message_of(done).empty());
  CHECK_THAT(message_of(guarded.replay(page, done->recording)), Catch::Equals(""));
  CHECK(greeting() == "Hello, hunter22");
  std::filesystem::remove(file);

  CHECK(model->seen.starts_with("Mind {{pin}}."));
  const std::string script = codegen::to_source(done->recording).value();
  CHECK(includes(script, "secret pin\n"));
  CHECK_FALSE(includes(model->seen + script + codegen::to_json(done->recording), "hunter22"));
  Page other = shared_browser().new_page().value();
  CHECK(message_of(agent.replay(other, done->recording)) == "this recording needs a value for `pin`");
}

TEST_CASE_METHOD(LibraryFixture, "a model can act only on what a replaced snapshot shows") {
  const auto without_button = [](Page&, std::string lines) -> Result<std::string> {
    RE2::Replace(&lines, "textbox \"Name\"", "the field called Name");
    RE2::Replace(&lines, "button.*\n", "");
    return lines;
  };
  will_greet("Ada");
  REQUIRE(Agent({.model = model, .snapshot = without_button}).ai(page, "greet Ada"));
  CHECK(includes(model->seen, "the field called Name [e"));
  CHECK(page.value_of(label("Name")) == "Ada");
  CHECK(greeting().empty());
}

TEST_CASE_METHOD(LibraryFixture, "wrong use of the agent is refused by name") {
  const auto nothing = [](Page&, const Parcel&) -> Result<Value> { return Value(); };
  CHECK(message_of(agent.add_action<Parcel>("a b", "", nothing)) ==
        R"("a b" cannot be the name of an action)");
  REQUIRE(agent.add_action<Parcel>("send", "", nothing));
  CHECK(message_of(agent.add_action<Parcel>("send", "", nothing)) == "there is an action `send` already");
  CHECK(includes(message_of(agent.call(page, "send", {{"label", 3}})), "label"));
  CHECK(message_of(agent.call(page, "sned")) == "there is no tool `sned`");
  CHECK(agent.connect("gone", {{"command", "/no/such/program"}}).error().kind == ErrorKind::unavailable);
  CHECK_FALSE(agent.disconnect("gone"));
  CHECK(message_of(agent.ai(page, "")) == "the instruction is empty");
  CHECK(message_of(codegen::to_source({}, "cobol")) == "there is no target `cobol`");
  CHECK_FALSE(codegen::read("{"));
  CHECK(page.click(css("a"), {.fingerprints = {{"["}}}).error().kind == ErrorKind::usage);
}

}  // namespace hag
