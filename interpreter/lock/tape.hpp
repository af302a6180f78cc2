// What has been done in one AI step, and what the page was like before each effect.
// A body is tested by running it against this, so that nothing happens twice.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/agent/page_copy.hpp"

namespace hag::interpreter {

// Values by what was asked. Of a question that was asked again, the last answer counts.
using Readings = std::map<std::string, Value>;

std::string reading_key(const Query& query);
std::string reading_key(const std::string& function, const Value::List& arguments);

using PageCopies = std::vector<std::shared_ptr<const agent::PageCopy>>;

// A step, or the call of a tool.
struct Effect {
  Step step;                        // For a call, the tool's name and its object of arguments.
  std::optional<Value> result;      // Only for a call.
  std::vector<Value> fingerprints;  // By operand. They are not masked.
  bool is_replayed = false;         // An old body did it, and not the model.
  size_t writes_before = 0;
  bool writes = false;  // It set off a request that may change something on a server.

  std::shared_ptr<const agent::PageCopy> page;  // Just before it. May be null.
  Readings readings;                            // Since the effect before it.
  PageCopies looks;  // Likewise. A message may have come and gone while the model was thinking.
};

class Tape {
 public:
  void note_reading(std::string key, Value value) { readings_[std::move(key)] = std::move(value); }
  // Null if the page cannot be copied now, or the tape has as many copies as it may.
  std::shared_ptr<const agent::PageCopy> copy(Page& page, const std::set<std::string>& secret_fields = {});
  // Keeps a look that the page has had since the last effect.
  void note_look(std::shared_ptr<const agent::PageCopy> look);
  void add(Effect effect);
  // Says which effects wrote, given how many such requests there have been in all.
  void count_writes(size_t total);

  const std::vector<Effect>& effects() const { return effects_; }
  const Readings& last_readings() const { return readings_; }
  const PageCopies& last_looks() const { return looks_; }
  // Of every page that was copied, in lower case.
  const std::set<std::string>& item_names() const { return item_names_; }
  const std::set<std::string>& item_texts() const { return item_texts_; }

 private:
  std::vector<Effect> effects_;
  Readings readings_;
  PageCopies looks_;
  size_t copied_bytes_ = 0;
  std::set<std::string> item_names_;
  std::set<std::string> item_texts_;
};

}  // namespace hag::interpreter
