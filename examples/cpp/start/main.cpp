// Searches the shop at the given address. A recording in the second argument is printed as a script.
#include <hag/codegen.hpp>
#include <hag/hag.hpp>
#include <iostream>

hag::Result<void> search(const std::string& address) {
  const hag::Browser browser = HAG_TRY(hag::Browser::start());
  hag::Page page = HAG_TRY(browser.new_page());
  HAG_TRY(page.open(address));
  HAG_TRY(page.fill(hag::label("Search"), "vase"));
  HAG_TRY(page.click(hag::role("button", "Find")));
  std::cout << HAG_TRY(page.text_of(hag::role("status"))) << '\n';
  return {};
}

hag::Result<void> convert(std::string_view recording) {
  std::cout << HAG_TRY(hag::codegen::to_source(HAG_TRY(hag::codegen::read(recording))));
  return {};
}

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  hag::Result<void> done = argc > 1 ? search(argv[1]) : hag::usage_error("usage: start URL [RECORDING]");
  if (done && argc > 2) done = convert(argv[2]);
  if (!done) std::cerr << "error: " << done.error().message << '\n';
  return done ? 0 : done.error().exit_status();
}
