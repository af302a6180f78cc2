// Follows a Playwright file as if it ran, and writes down its steps. program.cpp, steps.cpp and checks.cpp
// each have a part of it.
#pragma once

#include <deque>

#include "codegen/import/importer.hpp"
#include "codegen/import/playwright/things.hpp"

namespace hag::codegen::playwright {

// A failure is about one statement, which becomes a `fail`. Any other error is about the file.
class Converter {
 public:
  explicit Converter(const ReadOptions& options)
      : start_url_(options.start_url), base_url_(options.start_url) {}

  Result<Imported> convert(const std::vector<Node>& statements) &&;

 private:
  using Form = decltype(ir::Statement::form);

  // The file, a `describe` or a class.
  struct Suite {
    const Suite* outer = nullptr;
    std::string title;
    ir::Flow opening;  // What its settings come to.
    std::vector<Thing> before;
    std::vector<Thing> after;
  };

  struct Test {
    std::string title;
    Thing function;
    const Suite* suite;
    bool is_skipped = false;
    bool is_only = false;
  };

  // The tabs of the test at hand, by the numbers of their pages.
  struct Tabs {
    std::vector<int> open = {0};
    int current = 0;
    int last = 0;
    bool is_first_taken = false;
    std::map<int, ir::Act> listeners;  // The answer that each gives to every dialog.
  };

  // program.cpp
  Result<Thing> run(const std::vector<Node>& statements, size_t first = 0);
  Result<void> run(const Node& statement);
  Result<void> bind(const Node& statement);
  Result<void> enter(const Node& with);
  Result<void> in_suite(const std::string& title, const std::function<Result<Thing>()>& declare_inside);
  Result<Thing> call_function(const Thing& function, const std::vector<Thing>& arguments);
  Result<Thing> call_with_fixtures(const Thing& function);
  Result<Thing> call_global(const std::string& path, Arguments& arguments);
  Result<Thing> declare(const std::string& path, Arguments& arguments);
  Result<ir::Statement> after_all(const Thing& hook);
  Result<ir::Flow> flow_of(const Test& test);
  Thing* find(const std::string& name);
  void read_now(Thing& thing, const std::string& name);

  // expressions.cpp
  Result<Thing> evaluate(const Node& node);
  Result<Thing> collect(const Node& node);
  Result<Thing> combine(const Node& node);
  Result<Thing> member(const Thing& owner, const std::string& name);
  Result<Thing> call(const Node& node);
  Thing setting(const std::string& variable);

  // steps.cpp
  Result<Thing> call_on_browser(const std::string& path, Arguments& arguments);
  Result<void> configure(Arguments& arguments);
  Result<Thing> call_on_page(const Thing& page, const std::string& method, Arguments& arguments);
  Result<void> call_on_clock(const std::string& method, Arguments& arguments);
  Result<void> turn_wheel(const Arguments& arguments);
  Result<void> call_on_device(const std::string& method, Arguments& arguments);
  Result<Thing> call_on_locator(const Thing& locator, const std::string& method, Arguments& arguments);
  Result<ir::Act> step_on(const Thing& locator, const std::string& method, Arguments& arguments);
  Result<void> listen(const std::string& method, Arguments& arguments);
  Result<Thing> await(const Thing& thing);
  ir::Term address(ir::Term written);
  Result<void> go_to(int page);
  void close(int page);
  void add_waiting(ir::Act act, Arguments& arguments);

  // checks.cpp
  Result<Thing> check(const Thing& subject, std::string matcher, Arguments& arguments);
  static Result<ir::Term> address_pattern(const ir::Term& glob);
  Result<ir::Term> address_condition(const Thing& wanted, bool is_glob);
  static std::optional<ir::Term> read(const Thing& locator, const std::string& method,
                                      const Arguments& arguments);

  void add(Form form) { flow_->push_back({std::move(form), "", origin_}); }

  Importer importer_;
  std::string start_url_;  // For the next `goto`, in place of its own.
  std::string base_url_;
  std::deque<Names> all_names_ = std::deque<Names>(1);
  Names* names_ = &all_names_.front();
  std::deque<Suite> suites_ = std::deque<Suite>(1);
  Suite* suite_ = &suites_.front();
  std::vector<Test> tests_;
  std::vector<Thing> after_all_;
  bool is_serial_ = false;
  std::map<std::string, ir::Term> settings_;  // By environment variable.
  ir::Flow* flow_ = nullptr;
  std::string origin_;
  Tabs tabs_;
  bool has_usual_limit_ = false;  // A check has no `timeout` of its own.
  bool is_in_test_ = false;
  int call_depth_ = 0;
  size_t work_ = 0;
};

}  // namespace hag::codegen::playwright
