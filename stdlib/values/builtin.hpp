// The built-in functions and modules, as the program hands them to the checker and the evaluator.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <hag/page.hpp>
#include <hag/value.hpp>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace hag::stdlib {

struct BuiltinCall {
  Value::List& arguments;               // Of the declared types; null for one that is left out.
  const std::filesystem::path& folder;  // What the paths that it reads are relative to.
  const PageOptions& options;
  Duration time_allowed;

  Page* page = nullptr;  // For a function that reaches the browser.
  // Reads the page as the script's own reads do. Empty where there is no script.
  std::function<Result<Value>(Query)> read;

  // For one that reaches the network: whether it may ask for this URL, perhaps with a secret.
  std::function<Result<void>(const std::string& url, bool has_secret)> may_request;

  // For the same, if `page` is null: gives that of the script, which may only now be opened.
  std::function<Result<Page*>()> open_page;

  // Whether a figure such as "1.299" was read from a page that writes a decimal comma. Empty with no page.
  std::function<bool(const std::string& figure)> is_from_comma_page;
};

struct Builtin {
  struct Parameter {
    std::string_view name;
    std::vector<Value::Type> types;  // Empty for any.
    bool optional = false;
    std::vector<Parameter> fields;  // For an object of options: the only ones that it may have.
  };

  // What it gives when it succeeds, for the generators of typed languages. Empty where that varies.
  struct Returns {
    std::optional<Value::Type> type;
    std::optional<Value::Type> item_type;
  };

  enum class Effect {
    computes,    // Its result is secret if there is a secret anywhere in its arguments.
    rearranges,  // It does not look into items, so those that are secret just stay so.
    reads,       // As `computes`, and it may give another result the next time.
    writes,      // It refuses secrets.
    acts,        // It changes something outside, and may be given secrets.
    describes,   // Its result tells nothing of what a secret holds.
  };

  // What it touches besides its arguments and the clock. A host may withhold functions by this.
  enum class Reach { nothing, files, environment, network, browser };

  std::string_view name;
  std::vector<Parameter> parameters;
  Returns returns;
  std::string_view summary;
  Result<Value> (*call)(const BuiltinCall& call);
  Effect effect = Effect::computes;
  Reach reach = Reach::nothing;
  // Done to each new page of a script that has a call of it anywhere.
  void (*prepare)(Page& page) = nullptr;
  // Set for one that gives true or fails, and so can only be the condition of a check. The checker calls it
  // with what the arguments spell out, and null for the rest.
  Result<void> (*check_assertion)(const Value::List& literals) = nullptr;

  // It works on a page, or by a page's options.
  bool needs_page() const { return reach == Reach::network || reach == Reach::browser; }
  // By way of its server, too.
  bool may_change_page() const {
    return reach == Reach::network || (needs_page() && effect != Effect::reads);
  }
};

// For the tables of functions.
namespace gives {
inline constexpr Builtin::Returns anything;
inline constexpr Builtin::Returns nothing{Value::Type::null};
inline constexpr Builtin::Returns number{Value::Type::number};
inline constexpr Builtin::Returns text{Value::Type::text};
inline constexpr Builtin::Returns duration{Value::Type::duration};
inline constexpr Builtin::Returns pattern{Value::Type::pattern};
inline constexpr Builtin::Returns list{Value::Type::list};
inline constexpr Builtin::Returns numbers{Value::Type::list, Value::Type::number};
inline constexpr Builtin::Returns object{Value::Type::object};
}  // namespace gives

struct Library {
  std::vector<Builtin> functions;
  std::map<std::string, std::string_view> modules;  // Source text by import path, such as "std/forms".
  std::vector<std::string> servers;                 // The MCP servers that the settings name.

  const Builtin* find(std::string_view name) const;
};

// As in `sort(list, field?)`.
std::string signature(const Builtin& builtin);

}  // namespace hag::stdlib
