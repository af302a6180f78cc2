#include "tests/unit/script_fixture.hpp"

#include <fmt/format.h>

#include <hag/json.hpp>

#include "interpreter/eval/servers.hpp"
#include "interpreter/policy/lock_runner.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/temporary.hpp"
#include "stdlib/builtins.hpp"
#include "tests/unit/catch.hpp"

namespace hag::test {
namespace {

constexpr std::string_view lock_head =
    "# Written by hag. Review it like code, and commit it with its script.\nversion 2\n\n";

class ScriptedModel final : public llm::Model {
 public:
  explicit ScriptedModel(ScriptFixture& fixture) : fixture_(fixture) {}

  std::string name() const override { return "test/scripted"; }

  Result<llm::Reply> complete(const llm::Request& request, const Deadline& /*deadline*/) override {
    fixture_.site.log.emplace_back("model");
    if (fixture_.replies.empty()) return unavailable("the model has no reply left");
    fixture_.last_prompt.clear();
    for (const llm::Part& part : request.parts) fixture_.last_prompt += std::get<llm::TextPart>(part).text;
    const std::string reply = fixture_.replies.front();
    fixture_.replies.pop_front();
    if (reply.starts_with('{')) return llm::Reply{.text = reply};
    const size_t space = reply.find(' ');
    return llm::Reply{.calls = {{reply.substr(0, space), parse_value(reply.substr(space))}}};
  }

 private:
  ScriptFixture& fixture_;
};

void add_problem(Transcript& transcript, const grammar::Diagnostic& problem) {
  const int line = problem.source ? problem.source->position(problem.span.begin).line : 0;
  transcript.push_back(fmt::format("{}: {}", line, problem.message));
  for (const std::string& hint : problem.hints) transcript.push_back("= " + hint);
}

}  // namespace

ScriptFixture::ScriptFixture() : folder_(make_temporary_folder().value()) {}

ScriptFixture::~ScriptFixture() {
  remove_folder(folder_);
}

void ScriptFixture::set_lock(std::string_view entries) const {
  REQUIRE(write_file(folder_ / "script.hag.lock", std::string(lock_head).append(entries)));
}

std::string ScriptFixture::lock() const {
  const Result<std::string> text = read_file(folder_ / "script.hag.lock");
  return text ? text->substr(lock_head.size()) : "";
}

Transcript ScriptFixture::run(std::string_view script) {
  REQUIRE(write_file(folder_ / "script.hag", script));
  const auto program = interpreter::load_program(folder_ / "script.hag", stdlib::library());
  if (!program) FAIL(program.error().front().message);

  const auto note_heal = [this](const Event& event) {
    if (const auto* heal = std::get_if<Healed>(&event)) {
      site.log.push_back(fmt::format(
          "healed by {}: {}", heal->by == Healed::By::model ? "model" : "fingerprint", heal->new_locator));
    }
  };
  const PageOptions options{.timeout = Duration(200), .listener = note_heal};
  const std::shared_ptr<llm::Model> model =
      replies.empty() ? nullptr : std::make_shared<ScriptedModel>(*this);
  const agent::Agent agent({.open_model = [&]() -> Result<std::shared_ptr<llm::Model>> { return model; }});
  interpreter::Redactor redactor(options.secrets);
  interpreter::Servers servers({}, options.secrets, options.cancellation);
  const interpreter::Host host{
      .library = stdlib::library(),
      .redactor = redactor,
      .agent = agent,
      .servers = &servers,
      .new_lock_policy = interpreter::new_lock_runner,
      .locks = settings,
      .allowed_hosts = allowed_hosts,
      .page_options = options,
      .new_page = [&]() -> Result<Page> { return browser.new_page(options); },
      .check_model = [&] { return model ? Result<void>() : unavailable("no model is set"); },
      .keep_result =
          [this](std::string_view /*verb*/, const Value& value) {
            site.log.push_back(value.is(Value::Type::text) ? value.as_text() : dump_value(value));
          }};

  const Result<void> done = interpreter::Evaluator(*program, host, {}).run_top_level();
  Transcript transcript = std::exchange(site.log, {});
  if (!done) add_problem(transcript, interpreter::diagnostic_of(done.error()));
  const std::string path = folder_.string() + "/";
  for (std::string& line : transcript) {
    for (size_t at = 0; (at = line.find(path)) != std::string::npos;) line.erase(at, path.size());
  }
  return transcript;
}

}  // namespace hag::test
