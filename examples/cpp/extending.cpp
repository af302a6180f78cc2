// Actions, prompts and models of your own, and MCP servers.
#include "examples.hpp"

struct Limit {
  double dollars = 0;

  static auto fields() { return std::tuple(hag::field("dollars", &Limit::dollars)); }
};

hag::Result<void> custom_action(hag::Page& page) {
  const hag::Agent agent;
  const auto approve = [](hag::Page& on, const Limit& limit) -> hag::Result<hag::Value> {
    if (limit.dollars > 50) return hag::failure("the budget is $50");
    HAG_TRY(on.check(hag::label("Under $50")));
    return "approved";
  };
  HAG_TRY(agent.add_action<Limit>("approve", "Ask for a budget, and show what fits it", approve));
  std::cout << HAG_TRY(agent.ai(page, "get the largest budget that you can")).answer.as_text() << '\n';
  return {};
}

hag::Result<void> own_prompts(hag::Page& page) {
  hag::AgentOptions options;
  options.system_message = [](const std::string& built_in) { return built_in + "\nNever buy anything."; };
  options.snapshot = [](hag::Page& on, const std::string& built_in) -> hag::Result<std::string> {
    return "Cards: " + std::to_string(HAG_TRY(on.count_of(hag::role("article")))) + "\n" + built_in;
  };
  HAG_TRY(hag::Agent(options).perform(page, "accept the cookies"));
  return {};
}

class Optimist : public hag::llm::Model {
 public:
  std::string name() const override { return "local/optimist"; }

  hag::Result<hag::llm::Reply> complete(const hag::llm::Request& request, const hag::Deadline&) override {
    if (!request.reply_schema)
      return hag::llm::Reply{.calls = {{"done", hag::Value::Object{{"answer", "yes"}}}}};
    return hag::llm::Reply{.text = R"({"reason": "why not", "answer": true})"};
  }
};

hag::Result<void> own_model(hag::Page& page) {
  const hag::Agent agent({.model = std::make_shared<Optimist>()});
  std::cout << std::boolalpha << HAG_TRY(agent.ask(page, "will it be sunny?")) << '\n';
  return {};
}

hag::Result<void> mcp_servers(hag::Page& page) {
  const std::string program = extra_arguments.at(0);
  const hag::Agent agent;
  HAG_TRY(agent.connect("tools", {{"command", "python3"}, {"args", hag::Value::List{program}}}));
  for (const hag::McpServer& server : agent.servers()) {
    for (const hag::llm::ToolSpec& tool : server.tools) std::cout << tool.name << '\n';
  }
  std::cout << HAG_TRY(agent.call(page, "tools.echo", {{"text", "hello"}})).text_or_empty() << '\n';
  std::cout << HAG_TRY(agent.ai(page, "try the echo tool")).answer.as_text() << '\n';
  agent.disconnect("tools");
  std::cout << agent.servers().size() << " servers are left\n";
  return {};
}
