// What an expression of a Playwright file stands for while the file is converted.
#pragma once

#include <map>

#include "codegen/import/playwright/syntax.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::codegen::playwright {

struct Names;

inline constexpr size_t largest_thing = 200;

struct Thing {
  enum class Kind {
    data,     // `term`
    global,   // Known by its folded `path`, such as "test.describe" or "context".
    list,     // `items`
    object,   // `items` and `keys`
    page,     // Or, with a `path`, its "keyboard", "mouse" or "clock".
    locator,  // `term`. It may stand for the frame that it matches.
    subject,  // Of an assertion: items[0]. Its `path` has the words so far, such as "soft.not".
    event,    // That is waited for from the statement at `start`. Its `path` says which.
    function,
  };

  Kind kind = Kind::data;
  ir::Term term;
  std::string path;
  std::vector<Thing> items;
  std::vector<std::string> keys;
  int page = 0;
  size_t start = 0;
  const Node* function = nullptr;
  Names* names = nullptr;  // That the function sees.
  size_t size = 1;         // Counts what it was built from, since each line could double it.

  // Null unless it is constant data.
  const Value& value() const;
};

struct Names {
  Names* outer = nullptr;
  std::map<std::string, Thing> things;
};

// The arguments of a call. Each option must be taken, so that none is lost in silence.
class Arguments {
 public:
  // Objects at the end are the options.
  explicit Arguments(std::vector<Thing> things);

  size_t count() const { return things_.size(); }
  // Null data if there is none.
  const Thing& operator[](size_t at) const;
  Result<ir::Term> data(size_t at) const;
  void drop_first() { things_.erase(things_.begin()); }

  // By its folded name. Null data if it is not given.
  Thing option(const std::string& name);
  bool has_option(const std::string& name) const { return options_.contains(name); }
  Result<void> require_no_other_options() const;

 private:
  std::vector<Thing> things_;
  std::map<std::string, Thing> options_;
  std::map<std::string, std::string> spellings_;
};

inline tl::unexpected<Error> no_equivalent() {
  return failure("hag has no equivalent");
}

Thing data_of(ir::Term term);
Thing global_named(std::string path);
bool reads_page(const ir::Term& term);
// Data, or a list of it.
Result<ir::Term> term_in(const Thing& thing);
// With the flags that hag has. Fails for what RE2 does not take.
Result<Pattern> own_pattern(const Pattern& pattern);

}  // namespace hag::codegen::playwright
