// Makes browser contexts, and attaches to their tabs and frames as these appear.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "runtime/cdp/connection.hpp"
#include "runtime/cdp/state.hpp"

namespace hag::cdp {

// The name of the isolated world in which the page script lives.
inline constexpr std::string_view world_name = "hag";

// Every method needs the connection's lock, and none waits.
class Targets {
 public:
  Targets(Connection& connection, std::string download_folder);

  void on_event(const Message& message);

  // It is ready when it has a tab or an error.
  std::shared_ptr<Profile> open_profile();
  void close_profile(const Profile& profile);

  Connection::Call apply_viewport(const Profile& profile, const Tab& tab);
  // Starts or stops asking the profile's may_load. Gives the calls, for the caller to await.
  std::vector<Connection::Call> apply_guard(const Profile& profile);

 private:
  struct Owner {
    std::shared_ptr<Profile> profile;
    std::shared_ptr<Tab> tab;
  };

  void on_attached(const Message& message);
  void on_detached(const std::string& session);
  void on_download(const Message& message);
  void set_up(const std::string& session, const Owner& owner);
  Connection::Call intercept_documents(const std::string& session);

  Connection& connection_;
  std::string download_folder_;
  bool is_attaching_ = false;
  std::map<std::string, std::shared_ptr<Profile>> profiles_;
  std::map<std::string, Owner> sessions_;
};

}  // namespace hag::cdp
