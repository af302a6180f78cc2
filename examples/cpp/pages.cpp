// Browsers, tabs and steps.
#include "examples.hpp"

hag::Result<void> launch_options(hag::Page& /*page*/) {
  const hag::Browser browser = HAG_TRY(hag::Browser::start({.window_size = hag::Size{900, 600}}));
  hag::Page german = HAG_TRY(browser.new_page({.emulation = {.locale = "de-DE"}}));
  HAG_TRY(german.open("data:text/html,Hallo"));
  std::cout << hag::dump_value(HAG_TRY(german.js("[navigator.language, innerWidth]"))) << '\n';
  return {};
}

hag::Result<void> remote_browser(hag::Page& /*page*/) {
  const std::string address = extra_arguments.at(0);
  const hag::Browser browser = HAG_TRY(hag::Browser::start({.cdp_url = address}));
  hag::Page remote = HAG_TRY(browser.new_page());
  std::cout << HAG_TRY(remote.js("navigator.userAgent")).text_or_empty() << '\n';
  return {};
}

hag::Result<void> tabs(hag::Page& page) {
  HAG_TRY(page.new_tab("data:text/html,<title>Notes</title>"));
  for (const hag::Tab& tab : HAG_TRY(page.tabs())) std::cout << tab.title << (tab.is_current ? " *\n" : "\n");
  HAG_TRY(page.switch_tab("Willow"));
  HAG_TRY(page.close_tab());
  std::cout << HAG_TRY(page.title()) << " is left\n";
  return {};
}

hag::Result<void> steps(hag::Page& page) {
  HAG_TRY(page.type("lamp", hag::label("Search")));
  HAG_TRY(page.press("Enter"));
  HAG_TRY(page.check(hag::label("Under $50"), {.within = std::chrono::seconds(20)}));
  HAG_TRY(page.select("Lowest price", hag::label("Sort by")));
  HAG_TRY(page.expect_text(hag::role("status"), "3 of 8"));
  HAG_TRY(page.expect("the filter is on", [&] { return page.is_checked(hag::label("Under $50")); }));
  for (const hag::Locator& card : HAG_TRY(page.all(hag::role("article"))))
    std::cout << HAG_TRY(page.text_of(hag::role("heading").in(card))) << '\n';
  return {};
}

hag::Result<void> readable_steps(hag::Page& page) {
  const hag::Step step{"fill", {hag::label("Search"), "stool"}};
  std::cout << hag::to_string(step) << '\n';  // fill label "Search" with "stool"
  HAG_TRY(page.perform(step));
  return {};
}

hag::Result<void> debug_output(hag::Page& page) {
  const std::string shop = HAG_TRY(page.url());
  const hag::Browser browser = HAG_TRY(hag::Browser::start());
  hag::Page logged = HAG_TRY(browser.new_page({.listener = hag::log_to(std::cerr)}));
  const hag::Agent agent({.debug_folder = "debug"});
  HAG_TRY(logged.open(shop));
  HAG_TRY(agent.perform(logged, "accept the cookies"));
  return {};
}
