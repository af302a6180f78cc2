// Reads a Selenium IDE project: decides which of its tests become tests, and which functions.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/formats.hpp"
#include "codegen/import/selenium/converter.hpp"
#include "codegen/import/selenium/scopes.hpp"
#include "codegen/import/shorthand.hpp"
#include "codegen/import/tidy.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {
namespace selenium {
namespace {

using namespace ir;

// What runs in a browser of its own: a test, or a suite that keeps its session.
struct Entry {
  std::string name;
  std::vector<const Test*> tests;
  std::string comment;
};

// The first thing that a test does with the page.
enum class Contact { none, opens, uses };

struct Callee {
  std::string name;
  std::optional<std::vector<LocatorTerm>> frames;  // Those that it ends in, if it changes them.
};

class ProjectConverter {
 public:
  ProjectConverter(const Project& project, const ReadOptions& options)
      : project_(project),
        options_(options),
        variables_(project, importer_),
        run_{importer_, variables_, project.url,
             "",        {},         [this](const std::string& test) { return function_for(test); }} {}

  Result<Imported> convert() && {
    const std::vector<Entry> entries = find_entries();
    if (!options_.start_url.empty() && (entries.size() > 1 || run_.base_url.empty()))
      run_.base_url = options_.start_url;
    std::vector<const Test*> all;
    all.reserve(project_.tests.size());
    for (const Test& test : project_.tests) all.push_back(&test);
    if (!shared_.empty()) variables_.study(all);

    Flow flow;
    std::map<std::string, int> ranks;
    for (const Entry& entry : entries) {
      if (shared_.empty()) variables_.study(entry.tests);
      if (entries.size() == 1) run_.start_url = options_.start_url;
      Flow body = HAG_TRY(convert_entry(entry));
      std::string name = entry.name;
      while (!ranks.emplace(name, 1).second) name = fmt::format("{} ({})", entry.name, ++ranks[entry.name]);
      if (entries.size() == 1) {
        flow = std::move(body);
      } else {
        flow.push_back({Block{Block::Kind::test, "", literal(name), std::move(body)}, entry.comment});
      }
    }
    std::ranges::move(functions_, std::back_inserter(flow));
    declare_variables(flow, importer_);
    note_leniency(flow);
    const std::string title = entries.size() == 1 && project_.tests.size() == 1 && !project_.name.empty()
                                  ? entries[0].name
                                  : project_.name;
    return std::move(importer_).finish(std::move(flow),
                                       title.empty() ? "Converted from a Selenium IDE project." : title);
  }

 private:
  // Where a script may pass though the IDE would not.
  void note_leniency(const Flow& flow) {
    const bool has_checks = any_statement(flow, [](const Statement& statement) {
      const auto* act = statement.as<Act>();
      return act != nullptr && std::ranges::count(act->with.fields, "once", &Field::name) > 0;
    });
    if (has_checks)
      importer_.note("",
                     "unlike in the IDE, a check first waits for what the step before set off, and takes a "
                     "line break for a space");
  }

  const Test* test_named(const std::string& name) const {
    const auto found = project_.by_name.find(name);
    return found != project_.by_name.end() ? found->second : nullptr;
  }

  // A test that `run` calls, and that no suite lists, is only a function.
  std::vector<Entry> find_entries() {
    std::vector<Entry> entries;
    std::map<const Test*, std::vector<std::string>> suites;
    std::set<const Test*> in_sessions;
    for (const Test& test : project_.tests) {
      for (const Command& command : test.commands) {
        if (command.name == "run" && test_named(command.target) != nullptr)
          shared_.insert(test_named(command.target));
      }
    }
    for (const Suite& suite : project_.suites) {
      const bool is_session = suite.shares_session && suite.tests.size() > 1;
      if (is_session) entries.push_back({suite.name.empty() ? "suite" : suite.name, suite.tests});
      for (const Test* test : suite.tests) {
        if (!is_session) suites[test].push_back(suite.name);
        if (is_session && !in_sessions.insert(test).second) shared_.insert(test);
      }
    }
    for (const Test& test : project_.tests) {
      const bool is_listed = suites.contains(&test);
      if (is_listed && in_sessions.contains(&test)) shared_.insert(&test);
      if (test.commands.empty()) {
        importer_.note("", "dropped the test “" + test.name + "”, which is empty");
      } else if (is_listed || (!shared_.contains(&test) && !in_sessions.contains(&test))) {
        const bool names_suite = is_listed && project_.suites.size() > 1;
        entries.push_back({test.name,
                           {&test},
                           names_suite ? fmt::format("Suite: {}", fmt::join(suites[&test], ", ")) : ""});
      }
    }
    // Tests that only call each other.
    for (const Test& test : project_.tests) {
      if (entries.empty() && !test.commands.empty()) entries.push_back({test.name, {&test}});
    }
    return entries;
  }

  Result<Flow> convert_entry(const Entry& entry) {
    run_.whereabouts = {};
    Flow flow;
    Contact contact = Contact::none;
    const std::string start_url = std::exchange(run_.start_url, "");
    for (const Test* test : entry.tests) {
      if (contact == Contact::none && contact_of(*test, 0) == Contact::opens) run_.start_url = start_url;
      if (contact == Contact::none) contact = contact_of(*test, 0);
      Flow body;
      if (shared_.contains(test)) {
        std::string function = HAG_TRY(function_for(*test));
        body.push_back({CallTerm{std::move(function)}});
      } else {
        body = HAG_TRY(Converter(run_, *test).convert());
      }
      if (entry.tests.size() == 1) {
        flow = std::move(body);
      } else if (!body.empty()) {
        flow.push_back({Block{Block::Kind::task, "", literal(test->name), std::move(body)}});
      }
    }
    // As in the IDE, a test that opens nothing starts at the project's address.
    if (contact == Contact::uses)
      flow.insert(flow.begin(),
                  importer_.missing_start({options_.start_url.empty() ? project_.url : options_.start_url}));
    return flow;
  }

  Contact contact_of(const Test& test, size_t depth) {
    static const RE2 pageless(
        "|store|storejson|storewindowhandle|execute.*|echo|pause|set.*|debugger|assert|verify|if|else.*|end|"
        "while|do|repeatif|times|foreach|.*onnext.*|run");
    const auto [entry, is_new] = contacts_.try_emplace(&test, Contact::none);
    Contact& contact = entry->second;
    for (size_t at = 0;
         is_new && depth < deepest_call && contact == Contact::none && at < test.commands.size(); ++at) {
      const Command& command = test.commands[at];
      if (!RE2::FullMatch(command.name, pageless))
        contact = command.name == "open" ? Contact::opens : Contact::uses;
      if (const Test* callee = command.name == "run" ? test_named(command.target) : nullptr)
        contact = contact_of(*callee, depth + 1);
    }
    return contact;
  }

  Result<std::string> function_for(const std::string& name) {
    const Test* test = test_named(name);
    if (test == nullptr) return failure("there is no test “" + name + "” to run");
    const std::string frame = source_of(run_.whereabouts.frames);
    if (first_frames_.try_emplace(test, frame).first->second != frame &&
        contact_of(*test, 0) == Contact::uses)
      return failure("it runs “" + name + "” in another frame than before");
    return function_for(*test);
  }

  // It is converted where it is first called, and leaves later callers in the frame that it left that one in.
  Result<std::string> function_for(const Test& test) {
    static const RE2 changes_frame("open|selectframe|selectwindow|close");
    const auto [entry, is_new] = callees_.try_emplace(&test);
    Callee& callee = entry->second;
    if (!is_new) {
      if (callee.frames) run_.whereabouts.frames = *callee.frames;
      return callee.name;
    }
    if (++depth_ > deepest_call)
      return usage_error(fmt::format("`run` may nest at most {} deep", deepest_call));
    callee.name = importer_.fresh_name(test.name);
    Flow body = HAG_TRY(Converter(run_, test).convert());
    --depth_;
    if (std::ranges::any_of(test.commands,
                            [](const Command& one) { return RE2::FullMatch(one.name, changes_frame); }))
      callee.frames = run_.whereabouts.frames;
    functions_.push_back({Function{callee.name, {}, std::move(body)}});
    return callee.name;
  }

  static constexpr size_t deepest_call = 100;

  const Project& project_;
  const ReadOptions& options_;
  Importer importer_;
  Variables variables_;
  Run run_;
  std::set<const Test*> shared_;  // Those that run from more than one place.
  std::map<const Test*, Contact> contacts_;
  std::map<const Test*, Callee> callees_;
  std::map<const Test*, std::string> first_frames_;  // In which `run` first called each.
  Flow functions_;
  size_t depth_ = 0;
};

}  // namespace
}  // namespace selenium

bool is_selenium_project(const Value& file) {
  const auto is_part = [](const Value& item) {
    return item.find("commands") != nullptr ||
           (item.find("command") != nullptr && item.find("target") != nullptr);
  };
  const Value& commands = file["commands"];
  return std::ranges::any_of(commands.list_or_empty(), is_part) ||
         std::ranges::any_of(file.list_or_empty(), is_part) ||
         (file["tests"].is(Value::Type::list) &&
          (file.find("suites") != nullptr || std::ranges::any_of(file["tests"].as_list(), is_part)));
}

Result<Imported> read_selenium_project(const Value& file, const ReadOptions& options) {
  const selenium::Project project = HAG_TRY(selenium::parse_project(file));
  if (project.tests.empty()) return usage_error("the project has no tests");
  return selenium::ProjectConverter(project, options).convert();
}

}  // namespace hag::codegen
