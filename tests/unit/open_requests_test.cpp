// Which of a tab's requests the next step waits for.
#include "runtime/protocol/open_requests.hpp"

#include "tests/unit/catch.hpp"

namespace {

using Unanswered = hag::protocol::OpenRequests::Unanswered;

struct RequestClock {
  hag::protocol::OpenRequests requests;
  hag::Clock::time_point now = hag::Clock::time_point() + std::chrono::hours(1);
  int count = 0;

  RequestClock() { requests.note_load(now); }

  void pass(int ms) { now += hag::Duration(ms); }
  void ask(const std::string& url = "", const std::string& method = "GET") {
    const std::string id = std::to_string(++count);
    requests.begin(id, {method, url.empty() ? "/list?page=" + id : url}, now);
  }
  bool is_owed() const { return requests.unanswered(now).value_or(Unanswered()).is_owed; }
  void answer() { requests.end(std::to_string(count), false, now); }
  bool waits(int patience_ms = 5000) const { return requests.is_awaited(hag::Duration(patience_ms), now); }
};

}  // namespace

TEST_CASE("requests: a poll with no pauses is passed over after three rounds, also after a step") {
  RequestClock tab;
  for (int round = 0; round < 6; ++round) {
    tab.ask();
    CHECK(tab.waits() == (round < 3));
    if (round == 4) tab.requests.note_input(tab.now);
    tab.pass(50);
    tab.answer();
  }
}

TEST_CASE("requests: steps that ask for page after page are no poll") {
  RequestClock tab;
  for (int page = 0; page < 6; ++page) {
    tab.requests.note_input(tab.now);
    tab.ask();
    CHECK(tab.waits());
    tab.answer();
    CHECK_FALSE(tab.waits());
  }
}

TEST_CASE("requests: only one of a step's is waited for past the time of a long poll") {
  RequestClock tab;
  tab.ask();
  tab.pass(6000);
  CHECK_FALSE(tab.waits(8000));
  tab.requests.note_input(tab.now);
  tab.ask();
  tab.pass(6000);
  CHECK_FALSE(tab.waits());
  CHECK(tab.waits(8000));
}

TEST_CASE("requests: a step's is owed however long it takes, and so is what its answer leads to") {
  RequestClock tab;
  tab.requests.note_input(tab.now);
  tab.ask("/save?token=x", "POST");
  tab.pass(60'000);
  CHECK(tab.is_owed());
  CHECK(tab.requests.unanswered(tab.now)->name == "POST /save");
  tab.answer();
  tab.ask();
  CHECK(tab.is_owed());
  tab.requests.ignore("/list");
  CHECK_FALSE(tab.requests.unanswered(tab.now));
}

TEST_CASE("requests: a long poll is owed to no step, whenever it comes round") {
  RequestClock tab;
  tab.ask("/news?after=1");
  for (const bool has_step_in_pause : {false, true}) {
    tab.pass(6000);
    tab.requests.note_input(tab.now);
    tab.answer();
    if (has_step_in_pause) tab.requests.note_input(tab.now);
    tab.pass(1000);
    tab.ask("/news?after=2");
    CHECK_FALSE(tab.waits());
    CHECK_FALSE(tab.is_owed());
  }
}

TEST_CASE("requests: a poll is known by its name, or by asking again for the same path") {
  for (const std::string url :
       {"/socket.io/?EIO=4", "/chat/poll", "/sync?timeout=30000", "/polls/7", "/s?q=poll"}) {
    RequestClock tab;
    tab.requests.note_input(tab.now);
    tab.ask(url);
    CHECK(tab.is_owed() == (url == "/polls/7" || url == "/s?q=poll"));
    tab.answer();
    tab.ask(url + (url.find('?') == std::string::npos ? "?" : "&") + "cursor=abc");
    CHECK_FALSE(tab.is_owed());
  }
}
