// The examples in --help, with one for the first word of each shell verb.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "cli/session/words.hpp"

namespace hag::cli::shell {

std::string example_section(const Example& example) {
  return fmt::format("Example:\n  {}", fmt::join(split_at(example.lines, '\n'), "\n  "));
}

Example example_of_verb(const std::string& word) {
  static const std::map<std::string, const char*> examples = {
      {"ai", R"(hag ai "put the cheapest lamp in the cart")"},
      {"ask", R"(hag ask "the cart is empty")"},
      {"back", "hag back"},
      {"click", R"(hag click 'button "Save"')"},
      {"close", "hag close --session checkout"},
      {"dialog", "hag dialog accept"},
      {"doubleclick", "hag doubleclick @e4"},
      {"drag", "hag drag @e4 '#done'"},
      {"export", "hag export -o checkout.hag"},
      {"extract", R"(hag extract "the price of the blue kettle")"},
      {"fill", "hag fill label=Email ada@example.com"},
      {"focus", "hag focus @e2"},
      {"forward", "hag forward"},
      {"get", "hag get text '#total'"},
      {"hover", "hag hover text=Account"},
      {"load", "hag load signed-in.json"},
      {"map", "hag map start\nhag map stop shop.json"},
      {"open", "hag open localhost:8080/login --headed"},
      {"pdf", "hag pdf invoice.pdf"},
      {"perform", R"(hag perform "close the cookie banner")"},
      {"press", "hag press Enter"},
      {"reload", "hag reload"},
      {"rightclick", "hag rightclick @e4"},
      {"save", "hag save signed-in.json"},
      {"screenshot", "hag screenshot --full page.png"},
      {"scroll", "hag scroll down 500"},
      {"select", "hag select label=Country Norway"},
      {"snapshot", "hag snapshot -i"},
      {"stream", "hag stream start --port 9000"},
      {"tab", "hag tab switch 2"},
      {"tick", R"(hag tick 'checkbox "Remember me"')"},
      {"trace", "hag trace start\nhag trace stop sign-in.har"},
      {"type", "hag type @e2 lamp"},
      {"untick", "hag untick @e7"},
      {"upload", "hag upload label=Photo portrait.png"},
      {"viewport", "hag viewport 390 844"},
      {"wait", R"(hag wait --text "Order placed")"},
  };
  const auto found = examples.find(word);
  return found != examples.end() ? found->second : "";
}

}  // namespace hag::cli::shell
