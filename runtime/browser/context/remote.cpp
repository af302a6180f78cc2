#include "runtime/browser/context/remote.hpp"

#include <fmt/format.h>

#include <fstream>

#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/media_types.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

Result<Value::List> packed_files(const Value::List& paths) {
  Value::List files;
  size_t total = 0;
  for (const Value& one : paths) {
    const std::filesystem::path path = one.as_text();
    std::error_code problem;
    total += file_size(path, problem);
    if (problem || total > max_remote_upload_bytes) {
      return failure(fmt::format("cannot upload {} to a remote browser", path.string()),
                     {fmt::format("it takes plain files, of {} MiB in all", max_remote_upload_bytes >> 20)});
    }
    const std::string bytes = HAG_TRY(read_file(path));
    files.emplace_back(Params{
        {"name", path.filename().string()}, {"type", net::media_type(path)}, {"base64", to_base64(bytes)}});
  }
  return files;
}

// The protocol reads no files, but a page can read one that it is given.
Result<void> copy_through_tab(Context& context, const TabPtr& tab, const std::filesystem::path& source,
                              std::ostream& copy, const Deadline& deadline) {
  constexpr size_t piece_bytes = size_t{3} << 20;
  const FrameRef frame = top_of(tab);
  const Value holder = HAG_TRY(call_script(context, frame, "makeFileHolder", {}, deadline));
  const protocol::Node input = HAG_TRY(node_of(context, frame, holder.as_text(), deadline));
  const Result<void> given = context.driver().set_files(input, {source.string()}, deadline);
  if (!given && given.error().code != ErrorCode::refused) return tl::unexpected(given.error());
  for (size_t start = 0;; start += piece_bytes) {
    const Value piece = HAG_TRY(
        call_script(context, frame, "readHeldFile", {{"start", start}, {"size", piece_bytes}}, deadline));
    if (piece.is_null())
      return failure("the download is on the remote browser's machine, which does not let hag fetch it");
    const std::string bytes = from_base64(piece.as_text());
    copy << bytes;
    if (bytes.size() < piece_bytes) return {};
  }
}

}  // namespace

bool is_remote(Context& context) {
  return is_remote(context.instance().options());
}

Result<void> send_files(Context& context, const FrameRef& frame, const protocol::Node& input,
                        const Value::List& paths, const Deadline& deadline) {
  const Value::List files = HAG_TRY(packed_files(paths));
  return context.driver().send_files(context.worlds[frame.id].realm, input, files, deadline);
}

Result<std::filesystem::path> fetch_download(Context& context, const std::string& id,
                                             const Deadline& deadline) {
  const std::filesystem::path path =
      context.instance().host()->folder() / ("download-" + net::percent_encode(id));
  std::ofstream copy(path, std::ios::binary);
  HAG_TRY(in_hidden_tab(context, deadline, [&](const TabPtr& tab) {
    return copy_through_tab(context, tab, context.instance().download_folder() / id, copy, deadline);
  }));
  if (!copy.flush()) return failure("cannot write the download to " + path.string());
  return path;
}

Error blame_connection(Context& context, Error error) {
  if (error.kind != ErrorKind::failure || !is_remote(context)) return error;
  const Result<void> answer = context.check_pulse(context.deadline(std::chrono::seconds(10)));
  if (answer) return error;
  if (answer.error().code != ErrorCode::timed_out) return answer.error();
  context.driver().disconnect();
  return {ErrorKind::unavailable, "the connection to the browser was lost", {"it has not answered for 10s"}};
}

}  // namespace hag::browser
