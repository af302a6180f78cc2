// hag map start, task and stop, which map a live session.
#include <fmt/format.h>

#include "cli/map/writer.hpp"
#include "cli/session/live_session.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::cli::shell {
namespace {

struct Mapping : SessionObserver {
  Mapping(std::string its_site, map::UrlPatterns patterns)
      : site(std::move(its_site)), atlas(std::make_shared<map::Atlas>(std::move(patterns))) {}

  void follow(Page& page) override {
    walks.push_back(std::make_shared<map::Walk>(atlas, page.options().secrets));
    task.clear();
  }
  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override {
    walks.back()->before_step(page, step, heals);
  }
  void on_password(const Step& step, const PasswordEntry& entry) override {
    walks.back()->on_password(step, entry);
  }
  void after_step(Page& page, const Step& step, const browser::HealRequests& heals) override {
    walks.back()->after_step(page, step, heals);
  }

  std::string site;
  std::shared_ptr<map::Atlas> atlas;
  std::vector<std::shared_ptr<map::Walk>> walks;  // One for each browser that the session has had.
  std::string task;                               // The one that is open, if any.
};

Result<Mapping*> mapping_of(const Invocation& call) {
  if (auto* mapping = call.session.observer<Mapping>()) return mapping;
  return usage_error("this session is not being mapped", {"try: hag map start"});
}

Result<Answer> start_map(const Invocation& call) {
  if (mapping_of(call))
    return usage_error("this session is being mapped already", {"end that with: hag map stop FILE"});
  map::UrlPatterns patterns =
      HAG_TRY(map::UrlPatterns::read(HAG_TRY(call.session.settings_for(call.arguments)).file));
  call.session.attach(
      std::make_unique<Mapping>(call.arguments.last("--site").value_or(""), std::move(patterns)));
  return Answer{};
}

Result<Answer> mark_task(const Invocation& call) {
  Mapping& mapping = *HAG_TRY(mapping_of(call));
  const std::string name = call.operands().empty() ? "" : call.operands()[0];
  const bool ends = call.arguments.has("--end");
  if (!ends && name.empty()) return usage_error("a task needs a name", {"try: hag map task sign_in"});
  if (ends && mapping.task.empty()) return usage_error("no task is open");
  if (ends && !name.empty() && name != mapping.task)
    return usage_error(fmt::format("the open task is {}, not {}", quote(mapping.task), quote(name)));
  mapping.walks.back()->end_task(mapping.task);
  mapping.task = ends ? "" : name;
  if (!ends) mapping.walks.back()->begin_task(name);
  return Answer{};
}

// If the file cannot be written, the mapping goes on, so that nothing is lost.
Result<Answer> stop_map(const Invocation& call) {
  const Mapping& mapping = *HAG_TRY(mapping_of(call));
  const std::string& file = call.operands()[0];
  HAG_TRY(map::check_map_target(in_working_folder(file)));
  mapping.walks.back()->note_state(call.session.page());
  const map::Written written =
      HAG_TRY(map::write_map(in_working_folder(file), mapping.site, *mapping.atlas, mapping.walks));
  call.session.detach<Mapping>();
  call.session.tell(written.text(file));
  return Answer{.data = {{"path", file}, {"states", written.states}, {"edges", written.edges}}};
}

}  // namespace

std::vector<Verb> map_verbs() {
  return {
      {"map start",
       "",
       "Start to map the states that the session goes through",
       start_map,
       Needs::browser,
       {{"--site", "NAME", "What the map is of, if not the first page's host"}}},
      {"map task",
       "[NAME]",
       "Begin a named stretch of the map, and end the one before",
       mark_task,
       Needs::session,
       {{"--end", "", "Only end the task that is open"}}},
      {"map stop", "FILE", "Write the map", stop_map, Needs::session},
  };
}

}  // namespace hag::cli::shell
