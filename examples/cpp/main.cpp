// Runs one example: examples NAME SHOP-URL [ARGUMENT…]
#include <map>

#include "examples.hpp"

namespace {

hag::Result<void> run_example(const std::vector<std::string>& words) {
  const std::map<std::string, Example*> examples = {{"launch", launch_options},
                                                    {"remote", remote_browser},
                                                    {"tabs", tabs},
                                                    {"debug", debug_output},
                                                    {"steps", steps},
                                                    {"lines", readable_steps},
                                                    {"ai", ai_steps},
                                                    {"extract", extract_products},
                                                    {"task", background_task},
                                                    {"replay", record_and_replay},
                                                    {"action", custom_action},
                                                    {"prompts", own_prompts},
                                                    {"model", own_model},
                                                    {"mcp", mcp_servers}};
  if (words.size() < 2 || !examples.contains(words[0]))
    return hag::usage_error("usage: examples NAME SHOP-URL");
  extra_arguments.assign(words.begin() + 2, words.end());

  const hag::Browser browser = HAG_TRY(hag::Browser::start());
  hag::Page page = HAG_TRY(browser.new_page({.base_url = words[1]}));
  HAG_TRY(page.open("/"));
  return examples.at(words[0])(page);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const hag::Result<void> done = run_example({argv + 1, argv + argc});
  if (done) return 0;
  std::cerr << "error: " << done.error().message << '\n';
  for (const std::string& hint : done.error().hints) std::cerr << "  = " << hint << '\n';
  return done.error().exit_status();
}
