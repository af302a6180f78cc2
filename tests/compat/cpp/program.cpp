// Names all that the public headers promise. It is given the site's address and the MCP server's path.
#include <hag/codegen.hpp>
#include <hag/hag.hpp>
#include <iostream>
#include <sstream>

namespace {

using namespace std::chrono_literals;
using hag::css;
using hag::label;
using hag::Result;
using hag::role;
using hag::Value;
namespace llm = hag::llm;

template <class... Parts>
void show(const Parts&... parts) {
  std::cout << hag::dump_value(Value::List{Value(parts)...}) << '\n';
}

Result<void> use_values() {
  Value value = HAG_TRY(hag::parse_value(R"({"list": [1], "text": "a", /* c */ "yes": true})", true));
  value.edit_object().emplace_back("none", nullptr);
  Value list = value["list"];
  list.edit_list().emplace_back(2.5);
  Value text = *value.find("text");
  text.edit_text() += "b";
  show(value.as_object().size(), list.as_list()[1].as_number(), text.as_text(), value["yes"].as_boolean());
  show(text.is_true(), text.number_or(7), list.text_or_empty(), text.list_or_empty(), value["no"].is_null());
  const hag::Pattern digits{.source = R"((\d+))", .flags = "i"};
  show(Value(hag::Duration(5)).as_duration() == 5ms, Value(digits).as_pattern() == digits,
       Value(css("a")).as_locator() == css("a"), list.type() == Value::Type::list, text.is(Value::Type::text),
       text == "ab", hag::to_string(list), hag::dump_value(list, 1));
  show(hag::number("$1,299.50").value(), hag::capture("No. 17", digits).value(),
       hag::replace("a1", digits, "<$1>").value(), hag::trim(" a "), hag::lower("Á"), hag::url_encode("a b"),
       hag::includes("abc", hag::Text("b")));
  show(hag::to_string(role("row").containing("a").nth(2).in(hag::xpath("//b").first()) |
                      hag::alt("c").last()));
  show(hag::to_string(hag::Step{
      .verb = "fill", .operands = {hag::testid("a"), "b"}, .options = {}, .place = {"a.hag", 1, 2}}));

  for (const Result<void>& failed :
       {Result<void>(hag::failure("a", {"hint"})), Result<void>(hag::usage_error("b")),
        Result<void>(hag::unavailable("c")), Result<void>(hag::interrupted())}) {
    const hag::Error& error = failed.error();
    show(error.exit_status(), error.message, error.hints.size(), error.kind == hag::ErrorKind::failure);
  }
  const hag::Cancellation whole;
  const hag::Deadline deadline(1h, whole.child());
  whole.pause();
  show(whole.is_paused(), deadline.limit() == 1h, deadline.remaining() > 1min, deadline.is_over());
  whole.resume();
  HAG_TRY(whole.wait_while_paused());
  whole.cancel();
  show(deadline.cancellation().is_cancelled(), deadline.is_cancelled(), deadline.sleep().has_value());
  return {};
}

Result<void> use_steps(hag::Page& page) {
  const hag::StepOptions options{
      .with = {{"modifiers", Value::List{"Shift"}}}, .within = 30s, .fingerprints = {}};
  const hag::Locator pad = hag::text("pad");
  HAG_TRY(page.open("/controls.html"));
  HAG_TRY(page.viewport(900, 700));
  HAG_TRY(page.click_at(5, 6));
  HAG_TRY(page.doubleclick(pad));
  HAG_TRY(page.rightclick(pad));
  HAG_TRY(page.hover(pad));
  HAG_TRY(page.mouse_down(pad));
  HAG_TRY(page.mouse_move(pad));
  HAG_TRY(page.mouse_up(pad));
  HAG_TRY(page.click(pad, options));
  HAG_TRY(page.drag(css("#grip"), css("#bin")));
  HAG_TRY(page.expect_text(css("#answer"), "dropped", 30s));
  HAG_TRY(page.fill(label("Name"), "a"));
  HAG_TRY(page.type("b"));
  HAG_TRY(page.type("c", label("Name")));
  HAG_TRY(page.press("d"));
  HAG_TRY(page.press("e", label("Name")));
  HAG_TRY(page.key_down("f"));
  HAG_TRY(page.key_up("f"));
  HAG_TRY(page.select("Large", label("Size")));
  HAG_TRY(page.check(label("Gift")));
  HAG_TRY(page.expect(
      "a tick", [&] { return page.is_checked(label("Gift")); }, 30s));
  HAG_TRY(page.uncheck(label("Gift")));
  HAG_TRY(page.focus(hag::placeholder("Keys")));
  HAG_TRY(page.scroll_down());
  HAG_TRY(page.scroll_up());
  HAG_TRY(page.scroll_bottom(css("#panel")));
  HAG_TRY(page.scroll_top(css("#panel")));
  HAG_TRY(page.scroll_to(css("h1")));
  HAG_TRY(page.dialog_dismiss());
  HAG_TRY(page.click(hag::testid("asker")));
  HAG_TRY(page.dialog_accept("Grace"));
  HAG_TRY(page.perform({.verb = "click", .operands = {role("button", "Ask")}}));
  HAG_TRY(page.screenshot("heading.png", css("h1")));
  HAG_TRY(page.pdf("page.pdf"));
  HAG_TRY(page.upload("page.pdf", css("#file")));
  HAG_TRY(page.save_session("session.json"));
  HAG_TRY(page.load_session("session.json"));
  HAG_TRY(page.wait(1ms));
  return page.expect_visible(pad, 30s);
}

Result<void> use_reads_and_tabs(hag::Page& page) {
  show(page.text_of(css("#answer")).value(), page.value_of(label("Name")).value(),
       page.html_of(css("h1")).value(), page.attribute_of("data-kind", css("h1")).value().value_or(""),
       page.last_dialog().value().value_or(""));
  show(page.is_enabled(role("button", "Later")).value(), page.is_focused(css("h1")).value(),
       page.is_visible(css("#ghost")).value(), page.count_of(css("li")).value(),
       page.all(css("li")).value().size());
  show(HAG_TRY(page.js("seen.click[3] && n", {{"n", 2}})));
  show(HAG_TRY(page.read({.kind = hag::Query::Kind::attribute,
                          .target = css("#nothing"),
                          .argument = "id",
                          .bindings = {},
                          .if_missing = hag::Query::IfMissing::give_null,
                          .within = 30s})));
  const hag::Page::Action save = [&] { return page.click(role("link", "Save")); };
  show(HAG_TRY(page.download(save, 30s))["name"]);
  const hag::Page::Action fetch = [&] { return page.click(role("button", "Fetch")); };
  show(HAG_TRY(page.response("answer", fetch, 30s))["body"]);

  HAG_TRY(page.new_tab("/other.html"));
  for (const hag::Tab& tab : HAG_TRY(page.tabs()))
    show(tab.title, tab.is_current, tab.url.ends_with(".html"));
  HAG_TRY(page.switch_tab("Elsewhere"));
  HAG_TRY(page.close_tab());
  HAG_TRY(page.open("/other.html"));
  HAG_TRY(page.back());
  HAG_TRY(page.forward());
  HAG_TRY(page.reload());
  show(page.title().value(), page.url().value() == page.options().base_url + "/other.html");
  return {};
}

struct Order {
  std::string city;
  std::optional<int> count;
  std::vector<double> prices;
  bool is_paid = false;

  static auto fields() {
    return std::tuple(hag::field("city", &Order::city, "Where it goes"), hag::field("count", &Order::count),
                      hag::field("prices", &Order::prices), hag::field("paid", &Order::is_paid));
  }
};

// Gives the reply that it was told to.
class Parrot : public llm::Model {
 public:
  std::string name() const override { return "local/parrot"; }

  Result<llm::Reply> complete(const llm::Request& request, const hag::Deadline& /*deadline*/) override {
    const auto& part = std::get<llm::TextPart>(request.parts.at(0));
    if (request.system.empty() || part.text.empty() || request.max_output_tokens <= 0)
      return hag::unavailable("odd");
    llm::Reply reply{.stop = llm::Reply::Stop::done,
                     .text = "",
                     .calls = {},
                     .usage = {.input_tokens = 3, .cached_tokens = 2, .output_tokens = 1}};
    if (request.reply_schema) reply.text = json;
    if (!request.tools.empty()) reply.calls.push_back({.name = "done", .arguments = hag::parse_value(json)});
    return reply;
  }

  std::string json;
};

Result<void> use_agent(hag::Page& page, const std::string& server) {
  const auto model = std::make_shared<Parrot>();
  const hag::Agent agent(hag::AgentOptions{
      .model = model,
      .system_message = [](const std::string& built_in) { return built_in; },
      .snapshot = [](hag::Page& /*page*/, const std::string& built_in) -> Result<std::string> {
        return built_in;
      },
      .allowed_hosts = {"127.0.0.1"},
      .debug_folder = "debug",
      .max_steps = 5,
      .max_tokens = 1000});
  const hag::TaskOptions options{
      .scope = css("body"),
      .type = hag::schema_of<std::string>(),
      .max_steps = 2,
      .visual = false,
      .within = 1min,
      .variables = {{"city", "Oslo"}},
      .on_step = [](const hag::StepFinished& /*step*/, const hag::Cancellation& /*task*/) {}};
  model->json = R"({"answer": "done"})";
  const hag::TaskResult result = HAG_TRY(agent.ai(page, "look", options));
  const hag::Task task = agent.start(page, "look again");
  task.pause();
  task.resume();
  show(result.answer, HAG_TRY(task.wait()).answer);
  show(task.status() == hag::Task::Status::completed, hag::codegen::to_json(result.recording).empty());
  task.cancel();
  model->json = R"({"reason": "it is", "answer": true})";
  show(HAG_TRY(agent.ask(page, "is it so?")));
  show(agent.perform(page, "do the impossible").has_value());
  model->json = R"({"found": true, "answer": {"city": "Oslo", "count": null, "prices": [2], "paid": true}})";
  const Value order = HAG_TRY(agent.extract(page, "the order", {.type = hag::schema_of<Order>()}));
  show(agent.extract<Order>(page, "the order").value().city,
       hag::value_as<Order>(order, "order").value().prices.at(0));

  const hag::Agent::Action echo = [](hag::Page& /*page*/, const Value& given) -> Result<Value> {
    return given;
  };
  HAG_TRY(
      agent.add_action({.name = "echo", .description = "Echo", .parameters = hag::schema_of<Order>()}, echo));
  const auto city_of = [](hag::Page& /*page*/, const Order& given) -> Result<Value> { return given.city; };
  HAG_TRY(agent.add_action<Order>("city", "Its city", city_of));
  HAG_TRY(agent.connect("tools", {{"command", "python3"}, {"args", Value::List{server}}}));
  const hag::McpServer connected = agent.servers().at(0);
  show(agent.call(page, "city", {{"city", "Lima"}, {"prices", Value::List{}}, {"paid", false}}).value(),
       connected.name, connected.tools.at(0).name);
  show(agent.disconnect("tools"));

  std::vector<std::string> notes;
  const hag::Recording recording = HAG_TRY(hag::codegen::read(R"({"format": "hag recording", "version": 1,
      "inputs": [{"param": "city"}],
      "steps": [{"verb": "fill", "operands": [{"locator": "label", "text": "City"}, {"variable": "city"}]}]})",
                                                              &notes));
  HAG_TRY(agent.replay(page, recording, {.variables = {{"city", "Bern"}}, .starts_here = true}));
  show(page.value_of(label("City")).value(), hag::codegen::to_source(recording, "playwright").has_value());
  return {};
}

// What it would take another service, or another kind of run, to use.
[[maybe_unused]] void only_compile(const hag::Event& event) {
  std::ignore = hag::Browser::start(
      {.executable = "",
       .cdp_url = "",
       .headed = true,
       .cancellation = {},
       .grid_url = "",
       .grid_capabilities = {},
       .hyperbrowser = hag::HyperbrowserOptions{.api_key = "", .base_url = "", .session = {}},
       .engine = hag::Engine::lightpanda,
       .arguments = {},
       .user_data_dir = "",
       .window_size = {},
       .proxy = {.server = "", .user = "", .password = "", .bypass = {}},
       .stealth = true});
  std::ignore = llm::open_model({.model = "", .api_key = "", .base_url = "", .ca_file = "", .secrets = {}});
  std::ignore = llm::Part(llm::ImagePart{.bytes = "", .media_type = ""});
  std::ignore = llm::TextPart{.text = "", .ends_stable_prefix = true};
  std::ignore = hag::Fingerprint{.json = "", .variables = {}};
  std::ignore = hag::Recording();
  const hag::GroupStarted group{
      .kind = hag::GroupStarted::Kind::ai, .name = "", .place = {.file = "", .line = 1, .column = 1}};
  for (const hag::Event& other :
       std::vector<hag::Event>{group, hag::GroupFinished{.group = group, .elapsed = {}, .error = {}},
                               hag::StepFinished{.description = "", .place = {}, .elapsed = {}, .error = {}},
                               hag::Note{.text = ""},
                               hag::ModelCalled{.model = "",
                               .elapsed = {},
                               .input_tokens = 0,
                               .cached_tokens = 0,
                               .output_tokens = 0,
                               .prompt = "",
                               .reply = "",
                               .image = ""},
                               hag::Healed{.by = hag::Healed::By::model,
                               .old_locator = "",
                               .new_locator = "",
                               .place = {},
                               .old_element = {},
                               .new_element = {}},
                               hag::ScreenshotSaved{.path = ""}})
    show(other.index() == event.index());
  using Kind = hag::Query::Kind;
  using Status = hag::Task::Status;
  using Stop = llm::Reply::Stop;
  using Type = Value::Type;
  std::ignore =
      std::tuple(Kind::text, Kind::value, Kind::html, Kind::count, Kind::all, Kind::visible, Kind::enabled,
                 Kind::checked, Kind::focused, Kind::url, Kind::title, Kind::dialog, Kind::script,
                 hag::Query::IfMissing::wait, hag::Query::IfMissing::fail, Status::running, Status::paused,
                 Status::failed, Status::cancelled, Stop::cut_off, Stop::refused, Stop::malformed,
                 Stop::too_long, Type::null, Type::boolean, Type::number, Type::duration, Type::pattern,
                 Type::locator, Type::object, hag::ErrorKind::usage, hag::ErrorKind::unavailable,
                 hag::ErrorKind::interrupted, hag::Engine::chromium, hag::Healed::By::fingerprint);
}

Result<void> use_all(const std::string& site, const std::string& server) {
  HAG_TRY(use_values());
  std::ostringstream log;
  const hag::Listener listener = hag::log_to(log);
  const hag::Secrets secrets;
  secrets.add("password", "hunter2");
  const hag::Browser browser = HAG_TRY(hag::Browser::start());
  hag::Page page = HAG_TRY(browser.new_page(
      {.base_url = site,
       .timeout = 30s,
       .load_timeout = 1min,
       .results_folder = "results",
       .listener = listener,
       .secrets = secrets,
       .cancellation = {},
       .emulation = {.device = "Desktop Chrome",
                     .viewport = hag::Size{.width = 800, .height = 600},
                     .user_agent = "compat",
                     .locale = "de-DE",
                     .time_zone = "Europe/Berlin",
                     .color_scheme = "dark",
                     .geolocation = hag::Geolocation{.latitude = 52.5, .longitude = 13.4, .accuracy = 1}},
       .headers = {{.name = "X-Token", .value = "token", .origin = site}},
       .credentials = {{.user = "ada", .password = "hunter2", .origin = site}},
       .ignore_https_errors = false}));
  HAG_TRY(use_steps(page));
  HAG_TRY(use_reads_and_tabs(page));
  HAG_TRY(use_agent(page, server));
  show(browser.is_connected(), secrets.mask("a hunter2"), hag::includes(log.str(), "controls.html"));
  return {};
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Result<void> done =
      argc == 3 ? use_all(argv[1], argv[2]) : hag::usage_error("usage: program SITE SERVER");
  if (!done) std::cerr << "error: " << done.error().message << '\n';
  return done ? 0 : done.error().exit_status();
}
