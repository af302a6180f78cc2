// The agent's settings and its record of actions, with a scripted model and a real browser.
#include "runtime/agent/agent.hpp"

#include <netinet/in.h>
#include <re2/re2.h>
#include <sys/socket.h>
#include <unistd.h>

#include <hag/browser.hpp>

#include "runtime/agent/policy.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/schema/schema.hpp"
#include "tests/unit/catch.hpp"

namespace hag::agent {
namespace {

// Makes its calls in turn, and then the last for ever. "REF" stands for the page's text field.
class ScriptedModel final : public llm::Model {
 public:
  std::string name() const override { return "test/scripted"; }

  Result<llm::Reply> complete(const llm::Request& request, const Deadline& /*deadline*/) override {
    auto [tool, arguments] = calls[std::min(requests.size(), calls.size() - 1)];
    requests.push_back(request);
    std::string ref;
    RE2::PartialMatch(std::get<llm::TextPart>(request.parts.back()).text, R"(textbox.*\[(e\d+)\])", &ref);
    RE2::Replace(&arguments, "REF", ref);
    return llm::Reply{.calls = {{tool, parse_value(arguments)}}, .usage = {90, 0, 10}};
  }

  std::vector<std::pair<std::string, std::string>> calls;
  std::vector<llm::Request> requests;
};

// A port on loopback that only tells whether a request came.
class Tripwire {
 public:
  Tripwire() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    REQUIRE((bind(socket_, generic, size) | listen(socket_, 8) | getsockname(socket_, generic, &size)) == 0);
    url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port)) + "/";
  }
  Tripwire(const Tripwire&) = delete;
  Tripwire& operator=(const Tripwire&) = delete;
  ~Tripwire() { close(socket_); }

  // A browser may connect ahead of need, and then send nothing.
  bool got_request() const {
    bool got = false;
    for (int peer = 0; (peer = accept(socket_, nullptr, nullptr)) >= 0; close(peer)) {
      char byte = 0;
      got |= recv(peer, &byte, 1, MSG_DONTWAIT) > 0;
    }
    return got;
  }

  std::string url;

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
};

struct AgentFixture {
  AgentFixture() {
    page.options().secrets.add("pin", "hunter22");
    REQUIRE(page.read({.kind = Query::Kind::script, .argument = "document.body.innerHTML = '<input>'"}));
  }

  std::shared_ptr<ScriptedModel> model = std::make_shared<ScriptedModel>();
  Settings settings{.open_model = [this] { return model; }};
  Page page = Browser::start().value().new_page().value();
};

TEST_CASE_METHOD(AgentFixture, "limits hold for a task and for a run") {
  model->calls = {{"wait", R"({"seconds": 0})"}};
  settings.max_task_tokens = 200;
  settings.max_run_tokens = 300;
  const Agent agent(settings);
  CHECK(agent.run(page, {}).error().message == "this step has used 200 tokens, and its limit is 200");
  CHECK(agent.run(page, {}).error().message == "the run has used 300 tokens, and its limit is 300");
  settings.max_run_steps = 1;
  CHECK(Agent(settings).run(page, {}).error().message == "the run has reached its limit of 1 model calls");
  CHECK(model->requests.size() == 4);
}

TEST_CASE_METHOD(AgentFixture, "debug files hold no secret") {
  model->calls = {{"click", R"({"ref": "e999"})"},
                  {"fill", R"({"ref": "REF", "text": "Ada"})"},
                  {"files_read", R"({"path": "{{pin}}"})"},
                  {"done", R"({"answer": "yes"})"}};
  settings.system_message = "Be brief about hunter22.";
  settings.debug_folder = std::filesystem::temp_directory_path() / ("hag-debug-" + std::to_string(getpid()));
  const Tool tool{"files.read", "", schema::object_schema({}),
                  [](const Value&, const Deadline&) { return Value("HUNTER22"); }};
  CHECK(Agent(settings).run(page, {.instruction = "use hunter22", .tools = {tool}}).value().answer == "yes");

  CHECK(model->requests[0].system.ends_with("Be brief about {{pin}}."));
  const std::filesystem::path last = settings.debug_folder / "task-1" / "step-4";
  const std::string prompt = read_file(last / "prompt.txt").value();
  CHECK(prompt.find("the snapshot has no ref") != std::string::npos);
  CHECK_FALSE(RE2::PartialMatch(prompt, "(?i)hunter22"));
  CHECK(read_file(last / "reply.txt").value().find("done") != std::string::npos);
  CHECK(read_file(last / "snapshot.txt").value().find("value=\"Ada\"") != std::string::npos);
  CHECK(read_file(last / "screenshot.png").value().starts_with("\x89PNG"));
  std::filesystem::remove_all(settings.debug_folder);
}

TEST_CASE_METHOD(AgentFixture, "a model cannot leave the allowed hosts") {
  const Tripwire outside;
  const std::string target = GENERATE("_self", "_blank");
  REQUIRE(page.read(
      {.kind = Query::Kind::script,
       .argument = "document.body.innerHTML = html",
       .bindings = {{"html", "<form action=" + outside.url + " target=" + target + "><input></form>"}}}));
  model->calls = {{"navigate", dump_value(Value::Object{{"to", outside.url}})},
                  {"press", R"({"ref": "REF", "key": "Enter"})"},
                  {"done", R"({"answer": ""})"}};
  settings.allowed_hosts = {"localhost"};
  REQUIRE(Agent(settings).run(page, {}));
  CHECK(std::get<llm::TextPart>(model->requests.back().parts[1]).text.find("not among the allowed hosts") !=
        std::string::npos);
  CHECK_FALSE(outside.got_request());

  // The script's own steps are not held to them, which also shows that the request would have been seen.
  CHECK_FALSE(page.open(outside.url, {.within = std::chrono::seconds(2)}));
  CHECK(outside.got_request());
}

TEST_CASE("a host is allowed only as it was listed") {
  const Policy policy{
      .allowed_hosts = {"Shop.example", "*.cdn.example", "localhost:8080", "https://pay.example/"}};
  for (const char* url : {"https://shop.example:444/a", "http://a.b.cdn.example", "http://localhost:8080",
                          "https://pay.example"}) {
    CHECK(policy.may_load(url));
  }
  for (const char* url :
       {"https://shop.example.evil.example", "https://shop.example@evil.example", "https://myshop.example",
        "https://evil.example\\@shop.example", "http://evilcdn.example", "http://localhost:8081",
        "ftp://shop.example", "file:///a.html"}) {
    CHECK_FALSE(policy.may_load(url));
  }
}

TEST_CASE("a schema that cannot be applied is refused") {
  for (const char* text : {"[]", R"({"type": "text"})", R"({"$ref": "#"})", R"({"allOf": [{"$ref": "#"}]})",
                           R"({"$ref": "other.json"})", R"({"pattern": "("})"}) {
    CHECK(schema::check_schema(parse_value(text).value()).error().kind == ErrorKind::usage);
  }
  CHECK(schema::check_schema(parse_value(R"({"items": {"$ref": "#"}})").value()));
}

}  // namespace
}  // namespace hag::agent
