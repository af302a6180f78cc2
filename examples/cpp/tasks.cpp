// AI steps, tasks and their recordings.
#include <hag/codegen.hpp>
#include <thread>

#include "examples.hpp"

hag::Result<void> ai_steps(hag::Page& page) {
  const hag::Agent agent;
  HAG_TRY(agent.perform(page, "accept the cookies"));
  const hag::TaskResult found = HAG_TRY(agent.ai(page, "search for vase, and say how many there are"));
  std::cout << found.answer.as_text() << '\n';
  if (HAG_TRY(agent.ask(page, "is a glass vase on offer?"))) std::cout << "one is of glass\n";
  return {};
}

struct Product {
  std::string name;
  double price = 0;
  std::optional<int> stock;

  static auto fields() {
    return std::tuple(hag::field("name", &Product::name), hag::field("price", &Product::price, "In dollars"),
                      hag::field("stock", &Product::stock));
  }
};

hag::Result<void> extract_products(hag::Page& page) {
  const hag::Agent agent;
  const auto products = HAG_TRY(agent.extract<std::vector<Product>>(page, "every product shown"));
  for (const Product& product : products) std::cout << product.name << ": " << product.price << '\n';
  return {};
}

hag::Result<void> background_task(hag::Page& page) {
  const hag::Agent agent;
  const auto on_step = [](const hag::StepFinished& step, const hag::Cancellation& task) {
    std::cout << step.description << '\n';
    if (step.description.starts_with("fill")) task.pause();
  };
  const hag::Task task = agent.start(page, "search for vase", {.on_step = on_step});
  while (task.status() == hag::Task::Status::running) std::this_thread::sleep_for(hag::Duration(10));
  std::cout << "Go on? " << std::flush;
  if (std::cin.get() == 'y') {
    task.resume();
  } else {
    task.cancel();
  }
  std::cout << HAG_TRY(task.wait()).answer.as_text() << '\n';
  return {};
}

hag::Result<void> record_and_replay(hag::Page& page) {
  const hag::Agent agent;
  const hag::TaskResult done = HAG_TRY(agent.ai(page, "search for vase", {.variables = {{"item", "vase"}}}));
  const std::string saved = hag::codegen::to_json(done.recording);

  const hag::Recording recording = HAG_TRY(hag::codegen::read(saved));
  HAG_TRY(agent.replay(page, recording, {.variables = {{"item", "lamp"}}}));
  std::cout << HAG_TRY(page.text_of(hag::role("status"))) << '\n';
  std::cout << HAG_TRY(hag::codegen::to_source(recording, "hag"));
  return {};
}
