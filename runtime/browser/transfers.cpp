// Waits for what an action makes the page download or request.
#include <fmt/format.h>

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/remote.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag {
namespace {

namespace fs = std::filesystem;

// The name comes from a server, so it may not choose the folder, nor replace an earlier download.
Result<fs::path> keep_download(const fs::path& source, const fs::path& folder, const std::string& suggested) {
  fs::path name = fs::path(suggested).filename();
  if (name.empty() || name == "." || name == "..") name = "download";
  std::error_code problem;
  create_directories(folder, problem);
  for (int number = 1; !problem || problem == std::errc::file_exists; ++number) {
    const fs::path path = folder / (number == 1 ? name.string()
                                                : fmt::format("{}-{}{}", name.stem().string(), number,
                                                              name.extension().string()));
    if (copy_file(source, path, problem)) return absolute(path, problem);
    if (std::error_code ignored; problem != std::errc::file_exists) remove(path, ignored);
  }
  return failure(fmt::format("cannot keep the download in {}: {}", folder.string(), problem.message()));
}

// `wait_until`, with a message of its own for when time runs out.
Result<void> await_or(browser::Context& context, const std::function<bool()>& is_done,
                      const Deadline& deadline, const std::string& message) {
  ++context.disturbances;
  auto waited = context.driver().wait_until(is_done, deadline);
  if (waited || waited.error().code != ErrorCode::timed_out) return waited;
  return tl::unexpected(context.masked(
      failure(fmt::format("{} within {}", message, to_string(Value(deadline.limit())))).value()));
}

}  // namespace

Result<Value> Page::download(const Action& action, std::optional<Duration> within) {
  browser::Context& context = *context_;
  HAG_TRY(context.require(context.capabilities().has_downloads, "download", "downloads"));
  const auto& downloads = context.state().downloads;
  const size_t index = context.driver().locked([&] { return downloads.size(); });
  HAG_TRY(action());
  HAG_TRY(await_or(
      context, [&] { return downloads.size() > index; }, context.deadline(within), "no download started"));
  const Deadline deadline = context.deadline(within.value_or(options().load_timeout));
  HAG_TRY(await_or(
      context, [&] { return downloads[index].state != protocol::Download::State::under_way; }, deadline,
      "the download did not finish"));

  const protocol::Download done = context.driver().locked([&] { return downloads[index]; });
  if (done.state != protocol::Download::State::completed)
    return failure(options().secrets.mask(fmt::format("the download of {} broke off", done.name)));
  const fs::path source = browser::is_remote(context)
                              ? HAG_TRY(browser::fetch_download(context, done.id, deadline))
                              : context.instance().download_folder() / done.id;
  const fs::path path = HAG_TRY(keep_download(
      source, in_working_folder(options().results_folder / "downloads"), options().secrets.mask(done.name)));
  std::error_code ignored;
  remove(source, ignored);
  return Value::Object{{"path", path.string()}, {"name", done.name}};
}

Result<Value> Page::response(const Text& url, const Action& action, std::optional<Duration> within) {
  browser::Context& context = *context_;
  auto& watches = context.state().watches;
  const auto watch = std::make_shared<protocol::ResponseWatch>(protocol::ResponseWatch{url});
  // A browser that is too old for this loses a body now and then, which is an error below.
  if (!std::exchange(context.keeps_bodies, true))
    std::ignore = context.apply(browser::Setting::lasting_bodies);
  context.driver().locked([&] { watches.push_back(watch); });
  const std::string wanted = std::visit([](const auto& text) { return to_string(Value(text)); }, url);
  const Result<void> done = action().and_then([&] {
    return await_or(
        context, [&] { return watch->is_complete; }, context.deadline(within),
        fmt::format("no whole response for {} came", wanted));
  });
  context.driver().locked([&] { std::erase(watches, watch); });
  HAG_TRY(done);
  if (!watch->loss.empty())
    return tl::unexpected(context.masked(
        failure(fmt::format("the body of the response for {} was lost: {}", wanted, watch->loss)).value()));
  return watch->response;
}

}  // namespace hag
