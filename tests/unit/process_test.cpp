#include "runtime/net/process.hpp"

#include <fcntl.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "runtime/core/deadline.hpp"
#include "runtime/platform/descriptor.hpp"
#include "tests/unit/catch.hpp"

namespace hag::net {
namespace {

constexpr Duration ample{20000};

std::unique_ptr<Process> shell(const std::string& script, Command command = {}) {
  command.program = "sh";
  command.arguments = {"-c", script};
  return Process::start(command).value();
}

bool is_running(const std::string& id) {
  std::string stat;
  std::getline(std::ifstream("/proc/" + id + "/stat"), stat);
  return !stat.empty() && stat.find(") Z") == std::string::npos;
}

TEST_CASE("messages of any size pass in order, though nobody reads while they are sent") {
  const auto child = shell("cat <&3 >&4", {.reads_from = 3, .writes_to = 4, .delimiter = '\0'});
  const std::vector<std::string> messages = {"one\nline two", std::string(size_t{20} << 20, 'x'), "", "last"};
  for (const std::string& message : messages) REQUIRE(child->send(message).has_value());
  for (const std::string& message : messages) CHECK((child->receive().value() == message));
}

TEST_CASE("a child's death ends the channel, and its own children end with it") {
  auto child = shell("sleep 600 & echo $!; echo sorry >/dev/stderr; exit 7");
  const std::string grandchild = child->receive().value();
  CHECK(child->receive().error().kind == ErrorKind::unavailable);
  CHECK(child->wait(ample) == "exited with status 7");
  CHECK(child->last_words() == "sorry");
  CHECK_FALSE(child->send("anyone there?").has_value());
  CHECK(is_running(grandchild));
  child.reset();
  const Deadline deadline(ample, {});
  while (is_running(grandchild) && !deadline.is_over()) std::this_thread::sleep_for(Duration(2));
  CHECK_FALSE(is_running(grandchild));
}

TEST_CASE("closing wakes a reader, and a signal reaches the child") {
  const auto child = shell("exec sleep 600");
  std::thread closer([&] { child->close(); });
  CHECK_FALSE(child->receive().has_value());
  closer.join();
  CHECK_FALSE(child->wait(Duration(0)).has_value());
  child->signal(SIGTERM);
  CHECK(child->wait(ample) == "was killed by signal 15");
}

TEST_CASE("a flood on standard error is drained, and its end is kept") {
  const auto child = shell("seq 200000 >&2; echo done");
  CHECK(child->receive().value() == "done");
  CHECK(child->wait(ample).has_value());
  CHECK(child->last_words().starts_with("199989\n"));
  CHECK(child->last_words().ends_with("\n200000"));
}

TEST_CASE("a child inherits no descriptor or ignored signal, and gets its folder and environment") {
  const platform::Descriptor leaky(fcntl(STDERR_FILENO, F_DUPFD, 77));
  const auto before = std::signal(SIGUSR1, SIG_IGN);
  const auto child = shell("test -e /proc/$$/fd/77; echo $? $PWD $ONLY $HOME; kill -USR1 $$",
                           {.environment = {{"ONLY=this"}}, .working_folder = "/usr"});
  std::signal(SIGUSR1, before);
  CHECK(child->receive().value() == "1 /usr this");
  CHECK(child->wait(ample) == "was killed by signal " + std::to_string(SIGUSR1));
}

TEST_CASE("a program that cannot start is named") {
  CHECK(Process::start({.program = "no-such-program"}).error().message ==
        "cannot find the program `no-such-program`");
  CHECK(Process::start({.program = "/bin/sh", .working_folder = "/no/folder"}).error().message ==
        "cannot run /bin/sh in /no/folder: No such file or directory");
}

}  // namespace
}  // namespace hag::net
