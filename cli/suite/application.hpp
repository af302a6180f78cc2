// The application under test, which hag starts before the tests and stops after them.
#pragma once

#include <filesystem>
#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <memory>
#include <optional>
#include <string>

namespace hag::net {
class HttpServer;
class Process;
}  // namespace hag::net

namespace hag::cli {

// Each part is empty if it is not wanted.
struct ApplicationSettings {
  std::filesystem::path folder;  // To serve.
  int port = 0;                  // If 0, any free one, which then gives the base URL.
  std::string command;           // For the shell.
  std::filesystem::path working_folder;
  std::string awaited_url;
  Duration patience = std::chrono::minutes(1);
  std::string base_url;  // For scripts that are given none.

  // What can be seen to be wrong without starting anything.
  Result<void> check() const;

  bool operator==(const ApplicationSettings&) const = default;
};

// The destructor stops it. Its command ends even if hag is killed outright.
class Application {
 public:
  explicit Application(ApplicationSettings settings);
  ~Application();

  // Returns once it answers.
  Result<void> start(const Cancellation& cancellation);

  const ApplicationSettings& settings() const { return settings_; }
  // Empty to leave the one in force.
  std::string base_url() const;
  // Set if its command has ended by itself.
  std::optional<Error> early_end() const;

 private:
  Result<void> await_answer(const Cancellation& cancellation) const;
  std::vector<std::string> last_words() const;

  ApplicationSettings settings_;
  std::unique_ptr<net::HttpServer> server_;
  std::unique_ptr<net::Process> process_;
};

}  // namespace hag::cli
