// What a run comes to, as plain data. Every report is written from this, and its texts have their secrets
// masked. `fields` names each member as the JSON report does; viewer/model.ts says the same in TypeScript.
#pragma once

#include <cstdint>
#include <hag/value.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <hag/events.hpp>
#include "interpreter/report/reporter.hpp"
#include "interpreter/report/travel_model.hpp"

namespace hag::report {

using Status = interpreter::Verdict::Status;

struct Usage {
  Count calls = 0;
  Count input_tokens = 0;
  Count cached_tokens = 0;
  Count output_tokens = 0;

  void add(const Usage& other) {
    calls += other.calls;
    input_tokens += other.input_tokens;
    cached_tokens += other.cached_tokens;
    output_tokens += other.output_tokens;
  }

  static void fields(auto& self, auto&& visit) {
    visit("calls", self.calls);
    visit("input_tokens", self.input_tokens);
    visit("cached_tokens", self.cached_tokens);
    visit("output_tokens", self.output_tokens);
  }
};

struct Problem {
  std::string message;
  std::vector<std::string> hints;
  std::string file;  // Empty if it has no place.
  Count line = 0;
  Count column = 0;
  Count end_column = 0;  // Past the last character, on that line.
  std::string text;      // As a terminal shows it, without colour.

  static void fields(auto& self, auto&& visit) {
    visit("message", self.message);
    visit("hints", self.hints);
    visit("file", self.file);
    visit("line", self.line);
    visit("column", self.column);
    visit("end_column", self.end_column);
    visit("text", self.text);
  }
};

struct Heal {
  std::string by;  // "fingerprint" or "model"
  std::string file;
  Count line = 0;
  std::string before;
  std::string after;
  Value element_before;
  Value element_after;
  std::string image;  // The page after the step, as a data: URL.

  static void fields(auto& self, auto&& visit) {
    visit("by", self.by);
    visit("file", self.file);
    visit("line", self.line);
    visit("before", self.before);
    visit("after", self.after);
    visit("element_before", self.element_before);
    visit("element_after", self.element_after);
    visit("image", self.image);
  }
};

// A screenshot that was not as its baseline. The pictures are data: URLs.
struct Comparison {
  std::string baseline;
  std::string expected;  // Empty if there is no baseline, as is the difference.
  std::string actual;
  std::string difference;

  static void fields(auto& self, auto&& visit) {
    visit("baseline", self.baseline);
    visit("expected", self.expected);
    visit("actual", self.actual);
    visit("difference", self.difference);
  }
};

struct Exchange {
  Usage usage;
  std::string prompt;
  std::string reply;

  static void fields(auto& self, auto&& visit) {
    visit("usage", self.usage);
    visit("prompt", self.prompt);
    visit("reply", self.reply);
  }
};

// A line of an attempt's timeline.
struct Moment {
  std::string kind;  // "step", "group", "note", "output", "model", "heal" or "screenshot"
  std::string text;
  Count depth = 0;  // In groups.
  Count start_ms = 0;
  Count duration_ms = 0;
  std::string file;
  Count line = 0;
  std::optional<std::string> error;
  std::optional<std::string> image;  // A data: URL.
  std::optional<Exchange> exchange;
  std::optional<Stop> stop;

  static void fields(auto& self, auto&& visit) {
    visit("kind", self.kind);
    visit("text", self.text);
    visit("depth", self.depth);
    visit("start_ms", self.start_ms);
    visit("duration_ms", self.duration_ms);
    visit("file", self.file);
    visit("line", self.line);
    visit("error", self.error);
    visit("image", self.image);
    visit("exchange", self.exchange);
    visit("stop", self.stop);
  }
};

struct Message {
  Count start_ms = 0;
  std::string level;
  std::string text;
  std::string url;
  Count line = 0;

  static void fields(auto& self, auto&& visit) {
    visit("start_ms", self.start_ms);
    visit("level", self.level);
    visit("text", self.text);
    visit("url", self.url);
    visit("line", self.line);
  }
};

struct Request {
  Count start_ms = 0;
  std::optional<Count> duration_ms;  // None while it is in flight.
  std::string method;
  std::string url;
  std::string type;
  Count status = 0;
  std::string error;
  Count bytes = 0;
  // These come with time travel.
  std::optional<Payload> sent;
  std::optional<Payload> received;

  static void fields(auto& self, auto&& visit) {
    visit("start_ms", self.start_ms);
    visit("duration_ms", self.duration_ms);
    visit("method", self.method);
    visit("url", self.url);
    visit("type", self.type);
    visit("status", self.status);
    visit("error", self.error);
    visit("bytes", self.bytes);
    visit("sent", self.sent);
    visit("received", self.received);
  }
};

struct Attempt {
  Count started_ms = 0;  // Since 1970.
  Count duration_ms = 0;
  std::vector<Problem> problems;
  std::string screenshot;  // The path of the failure's, where the test ran.
  std::vector<Heal> heals;
  std::vector<AiStepDone>
      paid_steps;  // Those that a model did. They are for the run's summary, and are not stored.
  Usage model;
  std::vector<Moment> timeline;
  // The evidence.
  std::string image;
  std::string snapshot;
  std::vector<Comparison> comparisons;
  std::vector<Message> console;
  std::vector<Request> network;
  std::vector<std::string> left_out;  // What a limit kept from the report, in words.
  std::optional<Count> failed_ms;     // What comes after it is clean-up.
  std::optional<Travel> travel;

  static void fields(auto& self, auto&& visit) {
    visit("started_ms", self.started_ms);
    visit("duration_ms", self.duration_ms);
    visit("problems", self.problems);
    visit("screenshot", self.screenshot);
    visit("heals", self.heals);
    visit("model", self.model);
    visit("timeline", self.timeline);
    visit("image", self.image);
    visit("snapshot", self.snapshot);
    visit("comparisons", self.comparisons);
    visit("console", self.console);
    visit("network", self.network);
    visit("left_out", self.left_out);
    visit("failed_ms", self.failed_ms);
    visit("travel", self.travel);
  }
};

struct Test {
  std::string file;
  std::string name;  // Empty for a script, and for the top level of a file with tests.
  Count line = 1;
  Count rank = 0;
  Count repeat = 0;
  bool is_set_up = false;
  std::vector<std::string> tags;
  Status status = Status::passed;
  std::string reason;
  Count exit_status = 0;
  Count duration_ms = 0;
  std::vector<Problem> problems;
  std::vector<Attempt> attempts;
  std::string project;

  // No two tests of a report share this.
  using Key = std::tuple<std::string, std::string, std::string, Count>;
  Key key() const { return {file, name, project, repeat}; }
  bool has_passed() const { return status == Status::passed || status == Status::flaky; }
  // Top-level code that passed is kept for what it did, but it is no test.
  bool counts() const { return !is_set_up || !has_passed(); }

  static void fields(auto& self, auto&& visit) {
    visit("file", self.file);
    visit("name", self.name);
    visit("line", self.line);
    visit("project", self.project);
    visit("rank", self.rank);
    visit("repeat", self.repeat);
    visit("set_up", self.is_set_up);
    visit("tags", self.tags);
    visit("status", self.status);
    visit("reason", self.reason);
    visit("exit_status", self.exit_status);
    visit("duration_ms", self.duration_ms);
    visit("problems", self.problems);
    visit("attempts", self.attempts);
  }
};

// One `hag run`. A merged report has several.
struct Run {
  Count shard = 1;
  Count shards = 1;
  Count jobs = 1;
  Count started_ms = 0;
  Count duration_ms = 0;
  Count exit_status = 0;
  Count selected = 0;   // The tests of all its shards together.
  std::string variant;  // Differs between runs with other settings, variables or scripts.
  std::vector<std::string> projects;

  // The shards of one suite share this.
  using Suite = std::pair<std::vector<std::string>, Count>;
  Suite suite() const { return {projects, shards}; }

  static void fields(auto& self, auto&& visit) {
    visit("shard", self.shard);
    visit("shards", self.shards);
    visit("jobs", self.jobs);
    visit("started_ms", self.started_ms);
    visit("duration_ms", self.duration_ms);
    visit("exit_status", self.exit_status);
    visit("selected", self.selected);
    visit("variant", self.variant);
    visit("projects", self.projects);
  }
};

struct Source {
  std::string file;
  std::string text;

  static void fields(auto& self, auto&& visit) {
    visit("file", self.file);
    visit("text", self.text);
  }
};

// "passed", "not_run" and so on.
std::string_view name_of(Status status);
std::optional<Status> status_named(std::string_view name);

// What the test is called within its file.
std::string title_of(const Test& test);

// As in " of phone, tablet". Empty if there are none.
std::string of_projects(const std::vector<std::string>& projects);

// With its middle left out if it is longer than `bytes`.
std::string shortened(std::string text, size_t bytes);

Problem problem_from(const grammar::Diagnostic& diagnostic);

}  // namespace hag::report
