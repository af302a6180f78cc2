// Which of a tab's requests the next step waits for.
#include "runtime/protocol/open_requests.hpp"

#include "tests/unit/catch.hpp"

namespace {

struct RequestClock {
  hag::protocol::OpenRequests requests;
  hag::Clock::time_point now = hag::Clock::time_point() + std::chrono::hours(1);
  int count = 0;

  RequestClock() { requests.note_load(now); }

  void pass(int ms) { now += hag::Duration(ms); }
  void ask() {
    ++count;
    requests.begin(std::to_string(count), "/list?page=" + std::to_string(count), false, now);
  }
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
