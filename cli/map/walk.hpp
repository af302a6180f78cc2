// Follows one page, and notes the state that it is in between steps.
#pragma once

#include <map>
#include <mutex>

#include "cli/map/graph.hpp"
#include "cli/map/identity.hpp"
#include "runtime/capture/run/track.hpp"

namespace hag::cli::map {

// The states that have been seen. May be used from several threads.
class Atlas {
 public:
  struct Entry {
    State state;
    std::string screenshot;  // A PNG file's bytes, or empty.
  };

  explicit Atlas(UrlPatterns patterns) : patterns_(std::move(patterns)) {}

  // Waits for the page to settle, and gives its state's id and its URL. Fails if it is blank or cannot be
  // read.
  Result<std::pair<std::string, std::string>> visit(Page& page, Duration patience);
  const Entry& at(const std::string& id) const;

 private:
  std::string fold(const State& state);

  UrlPatterns patterns_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, std::string> folded_;  // The state of each id that has been seen.
  std::map<std::pair<std::string, int>, std::string>
      by_links_;  // States, by an id without links and their number.
  size_t screenshot_bytes_ = 0;
};

class Walk : public browser::StepObserver, public std::enable_shared_from_this<Walk> {
 public:
  // Where the page was once so many actions were done.
  struct Stop {
    size_t actions = 0;
    std::string state;
    std::string url;
  };

  // A task, by the actions that were done before its start and before its end.
  struct Stretch {
    std::string name;
    size_t begin = 0;
    std::optional<size_t> end;
  };

  Walk(std::shared_ptr<Atlas> atlas, const Secrets& secrets) : atlas_(std::move(atlas)), track_(secrets) {}

  // The page's own observer, if it has one, goes on hearing of each step.
  void follow(Page& page);

  void note_state(Page& page, Duration patience = std::chrono::seconds(3));
  void begin_task(const std::string& name);
  // False if none of that name is open.
  bool end_task(const std::string& name);
  void drop_open_tasks();

  // False if its page took over the session of the walk before it.
  bool is_fresh = true;

  const recorder::Track& track() const { return track_; }
  const std::vector<Stop>& stops() const { return stops_; }
  const std::vector<Stretch>& tasks() const { return tasks_; }

  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override;
  void on_password(const Step& step, const PasswordEntry& entry) override;
  void after_step(Page& page, const Step& step, const browser::HealRequests& heals) override;
  void after_script(const Query& query) override;
  void on_session(browser::SessionStage stage, const std::string& name) override;
  void on_context(const std::string& name) override;
  void after_call(const std::string& name, const Value::List& arguments) override;
  void before_ai_step() override;
  void after_ai_step(const ir::Recording* step) override;

 private:
  std::shared_ptr<Atlas> atlas_;
  std::shared_ptr<browser::StepObserver> other_;
  recorder::Track track_;
  std::vector<Stop> stops_;
  std::vector<Stretch> tasks_;
};

}  // namespace hag::cli::map
