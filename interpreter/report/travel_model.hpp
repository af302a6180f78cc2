// Time travel in a report, as plain data with its secrets masked. viewer/model.ts says the same in
// TypeScript.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hag::report {

using Count = std::int64_t;

struct Snapshot {
  Count start_ms = 0;
  std::string frame;  // A tab has the name of its top frame.
  std::string json;   // See runtime/injected/travel/format.ts.

  static void fields(auto& self, auto&& visit) {
    visit("start_ms", self.start_ms);
    visit("frame", self.frame);
    visit("json", self.json);
  }
};

// Where a step is among the snapshots. A tab at an index is as the snapshots up to that one leave it.
struct Stop {
  std::string tab;
  Count before = -1;
  Count after = -1;
  Count target = -1;  // The snapshot that names the step's elements.

  static void fields(auto& self, auto&& visit) {
    visit("tab", self.tab);
    visit("before", self.before);
    visit("after", self.after);
    visit("target", self.target);
  }
};

// The text of an alert, a toast or the like.
struct Notice {
  std::string text;
  Count start_ms = 0;
  std::optional<Count> end_ms;  // None if it stayed.
  Count snapshot = 0;

  static void fields(auto& self, auto&& visit) {
    visit("text", self.text);
    visit("start_ms", self.start_ms);
    visit("end_ms", self.end_ms);
    visit("snapshot", self.snapshot);
  }
};

struct Pair {
  std::string name;
  std::string value;

  static void fields(auto& self, auto&& visit) {
    visit("name", self.name);
    visit("value", self.value);
  }
};

// The headers and the body of a request or a response.
struct Payload {
  std::vector<Pair> headers;
  std::string body;

  static void fields(auto& self, auto&& visit) {
    visit("headers", self.headers);
    visit("body", self.body);
  }
};

struct Travel {
  std::vector<Snapshot> snapshots;
  std::vector<Pair> links;      // From the name of a frame's element to its frame.
  std::vector<Pair> resources;  // From an address to the name of one of the report's files.
  std::vector<Notice> notices;
  std::optional<Stop> end;  // At the failure, or else at the end.
  // By name: the text of a style sheet, or a data: URL. The report stores each once, for all of its tests.
  std::map<std::string, std::string> files;

  static void fields(auto& self, auto&& visit) {
    visit("snapshots", self.snapshots);
    visit("links", self.links);
    visit("resources", self.resources);
    visit("notices", self.notices);
    visit("end", self.end);
  }
};

}  // namespace hag::report
