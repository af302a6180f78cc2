// Reads the JSON reports of several runs, such as a suite's shards, into one.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/report/codec.hpp"
#include "interpreter/report/report.hpp"
#include "interpreter/report/travel.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"

namespace hag::report {
namespace {

struct Part {
  std::vector<Run> runs;
  std::vector<std::string> errors;
  std::vector<Test> tests;
  std::vector<Test> set_ups;
  std::vector<Source> sources;
  std::vector<Pair> files;

  static void fields(auto& self, auto&& visit) {
    visit("runs", self.runs);
    visit("errors", self.errors);
    visit("tests", self.tests);
    visit("set_ups", self.set_ups);
    visit("sources", self.sources);
    visit("files", self.files);
  }
};

Result<Part> read_part(const std::filesystem::path& file) {
  const std::string name = file.string();
  const Result<std::string> text = read_file(file);
  if (!text) return usage_error(text.error().message);
  const Result<Value> json = parse_value(*text);
  const std::vector<std::string> hints = {"hag run --json FILE writes one"};
  if (!json)
    return usage_error(fmt::format("{} is not a JSON report: {}", name, json.error().message), hints);
  if ((*json)["format"] != "hag-report")
    return usage_error(fmt::format("{} is not a report of hag's", name), hints);
  if (const Value& version = (*json)["version"]; version != 1 && version != json_version) {
    return usage_error(fmt::format("{} has version {} of the format, and this hag reads up to version {}",
                                   name, to_string(version), json_version),
                       {"merge it with the hag that wrote it"});
  }
  Part part;
  std::optional<std::string> wrong = decode(*json, part);
  if (!wrong && json->find("tests") == nullptr) wrong = ".tests";
  const auto is_impossible = [](const Run& run) { return run.shard < 1 || run.shard > run.shards; };
  if (!wrong && (part.runs.empty() || std::ranges::any_of(part.runs, is_impossible))) wrong = ".runs";
  for (size_t at = 0; !wrong && at < part.tests.size(); ++at) {
    if ((*json)["tests"].as_list()[at]["status"].is_null()) wrong = fmt::format(".tests[{}].status", at);
  }
  if (wrong)
    return usage_error(
        fmt::format("{} is damaged: {} is not what a report has there", name, wrong->substr(1)));
  return part;
}

class Merger {
 public:
  explicit Merger(Report& into) : into_(into) {}

  void add(const std::string& file, const Part& part) {
    Origin origin{file, part.runs.back()};
    // A merged report does not say which of its runs each test is from.
    const auto differs = [&](const Run& run) { return run.variant != origin.run.variant; };
    if (std::ranges::any_of(part.runs, differs)) origin.run.variant.clear();
    for (const Run& run : part.runs) add_run({file, run});
    std::map<std::string, int> shared;  // How many tests each other file has too.
    for (const auto* tests : {&part.tests, &part.set_ups}) {
      for (const Test& test : *tests) {
        const Sighting seen{origin, test.project, test.counts(), test.status == Status::failed,
                            test.has_passed()};
        const auto [known, is_new] = tests_.try_emplace(test.key(), seen);
        if (!is_new && !test.is_set_up) ++shared[known->second.origin.file];
        if (!is_new && !replaces(test, origin, known->second)) {
          note_if_hidden(seen, known->second);
          continue;
        }
        note_if_hidden(known->second, seen);
        known->second = seen;
        into_.add(within_room(test));
      }
    }
    for (const auto& [other, count] : shared)
      warnings.push_back(fmt::format("{} and {} share {} of their tests; the later result of each counts",
                                     other, file, count));
    for (const Source& source : part.sources) into_.sources.emplace(source.file, source.text);
    for (const Pair& one : part.files) {
      if (!into_.files.contains(one.name) && has_room(one.value.size()))
        into_.files.emplace(one.name, one.value);
    }
    for (const std::string& error : part.errors) add_error(error);
  }

  // Shards that were given other files, filters or rows deal the tests differently.
  void note_undealt_tests() {
    std::map<std::string, Count> by_project;
    for (const auto& [key, test] : tests_) by_project[test.project] += test.counts ? 1 : 0;
    for (const Run& run : into_.runs) {
      Count seen = by_project[""];
      for (const std::string& project : run.projects) seen += by_project[project];
      const auto is_sibling = [&](const auto& shard) { return shard.first.second == run.suite(); };
      if (run.shards > 1 && seen < run.selected && std::ranges::count_if(shards_, is_sibling) == run.shards)
        add_error("some tests ran in no shard, since the shards had different files, filters or rows");
    }
  }

  std::vector<std::string> warnings;

 private:
  struct Origin {
    std::string file;
    Run run;
  };

  struct Sighting {
    Origin origin;
    std::string project;
    bool counts;
    bool has_failed;
    bool has_passed;
  };

  // Each shard runs a file's top level, and its failure in one is not undone by another.
  static bool replaces(const Test& test, const Origin& origin, const Sighting& known) {
    if (test.is_set_up && origin.run.shard != known.origin.run.shard && test.counts() != known.counts)
      return test.counts();
    return origin.run.started_ms > known.origin.run.started_ms;
  }

  // Only a shard that was run again is surely the same work. Other runs may be of another device.
  void note_if_hidden(const Sighting& dropped, const Sighting& kept) {
    const Run& run = dropped.origin.run;
    // A variant with no number before it is from hag 0.1.0, which left most settings out of it.
    const bool is_rerun = run.shards > 1 && run.shards == kept.origin.run.shards &&
                          run.variant.starts_with("2-") && run.variant == kept.origin.run.variant;
    if (!dropped.has_failed || kept.has_failed || (is_rerun && kept.has_passed)) return;
    add_error(fmt::format("{} has failures that are not shown, since {} has tests of the same names",
                          dropped.origin.file, kept.origin.file));
  }

  bool has_room(size_t bytes) {
    const bool fits = bytes <= room_for_travel_;
    if (fits) room_for_travel_ -= bytes;
    return fits;
  }

  Test within_room(Test test) {
    for (Attempt& attempt : test.attempts) {
      if (!attempt.travel || has_room(size_of(*attempt.travel))) continue;
      attempt.travel.reset();
      attempt.left_out.emplace_back("time travel, since the merged report is full");
    }
    return test;
  }

  void add_error(const std::string& error) {
    if (std::ranges::find(into_.errors, error) == into_.errors.end()) into_.errors.push_back(error);
  }

  void add_run(const Origin& origin) {
    const Run& run = origin.run;
    const auto [first, is_new] = shards_.try_emplace({run.shard, run.suite()}, origin);
    if (!is_new && run.shards > 1)
      warnings.push_back(fmt::format("shard {}/{}{} is repeated: it is in {} and in {}", run.shard,
                                     run.shards, of_projects(run.projects), first->second.file, origin.file));
    if (is_new || first->second.run.started_ms != run.started_ms) into_.runs.push_back(run);
  }

  Report& into_;
  size_t room_for_travel_ = size_t{192} << 20;  // A browser cannot read a report of 512 MiB.
  std::map<std::pair<Count, Run::Suite>, Origin> shards_;
  std::map<Test::Key, Sighting> tests_;
};

}  // namespace

Result<std::vector<std::string>> merge(const std::vector<std::filesystem::path>& files, Report& into) {
  Merger merger(into);
  for (const std::filesystem::path& file : files) merger.add(file.string(), HAG_TRY(read_part(file)));
  merger.note_undealt_tests();
  into.is_merged = true;
  std::ranges::stable_sort(into.runs, {}, &Run::shard);
  return std::move(merger.warnings);
}

}  // namespace hag::report
