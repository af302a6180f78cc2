#include "interpreter/report/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/agent/snapshot.hpp"
#include "runtime/browser/logs.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::report {
namespace {

constexpr Duration plain_picture_limit{1500};
constexpr Duration reading_limit{4000};
constexpr size_t most_log_entries = 300;
constexpr size_t longest_log_text = 2000;
constexpr size_t longest_snapshot = 200'000;

// The last entries, but errors before others.
template <class Entry>
void thin_out(std::vector<Entry>& log, std::string_view noun, Attempt& attempt, auto is_error) {
  if (log.size() <= most_log_entries) return;
  size_t surplus = log.size() - most_log_entries;
  attempt.left_out.push_back(fmt::format("{} earlier {}", surplus, noun));
  std::vector<Entry> kept;
  for (Entry& entry : log) {
    if (surplus > 0 && !is_error(entry)) {
      --surplus;
    } else {
      kept.push_back(std::move(entry));
    }
  }
  kept.erase(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(surplus));
  log = std::move(kept);
}

}  // namespace

Result<std::string> picture_of(Page& page) {
  const Duration limit = has_anything_to_hide(page.options().secrets) ? reading_limit : plain_picture_limit;
  return agent::take_screenshot(page, agent::Marks::none, {}, {limit, page.options().cancellation});
}

bool Evidence::has_room(size_t bytes, Attempt& attempt) {
  if (used_.fetch_add(bytes) + bytes <= room_) return true;
  const std::string notice = "pictures and long texts, since the report is full";
  if (std::ranges::find(attempt.left_out, notice) == attempt.left_out.end())
    attempt.left_out.push_back(notice);
  return false;
}

std::string Evidence::admit(std::string text, Attempt& attempt) {
  return has_room(text.size(), attempt) ? std::move(text) : "";
}

std::string Evidence::admit_image(std::string_view bytes, Attempt& attempt) {
  if (bytes.empty()) return "";
  const char* type = bytes.starts_with("\xFF\xD8") ? "jpeg" : bytes.starts_with("RIFF") ? "webp" : "png";
  return admit(fmt::format("data:image/{};base64,{}", type, to_base64(bytes)), attempt);
}

std::string Evidence::picture(Page& page, Attempt& attempt) {
  return has_room(0, attempt) ? admit_image(picture_of(page).value_or(""), attempt) : "";
}

std::string Evidence::saved_picture(Page& page, const std::filesystem::path& file, Attempt& attempt) {
  std::error_code ignored;
  if (!is_regular_file(file, ignored)) return picture(page, attempt);
  return admit_image(read_file(file).value_or(""), attempt);
}

void Evidence::take_logs(Page& page, Attempt& attempt) {
  const auto offset = [&](browser::WallTime time) {
    return std::max<Count>(
        0, std::chrono::floor<Duration>(time.time_since_epoch()).count() - attempt.started_ms);
  };
  std::vector<browser::ConsoleEntry> messages = browser::console_log(page);
  thin_out(messages, "console messages", attempt, [](const auto& entry) { return entry.level == "error"; });
  for (browser::ConsoleEntry& entry : messages) {
    Message message{offset(entry.time), entry.level, shortened(std::move(entry.text), longest_log_text),
                    shortened(std::move(entry.url), longest_log_text), entry.line};
    if (has_room(sizeof(Message) + message.text.size() + message.url.size(), attempt))
      attempt.console.push_back(std::move(message));
  }
  std::vector<browser::NetworkEntry> requests = browser::network_log(page);
  thin_out(requests, "requests", attempt,
           [](const auto& entry) { return entry.status >= 400 || !entry.error.empty(); });
  for (browser::NetworkEntry& entry : requests) {
    Request request{
        offset(entry.time), std::nullopt, entry.method, shortened(std::move(entry.url), longest_log_text),
        entry.type,         entry.status, entry.error,  static_cast<Count>(entry.transferred_bytes)};
    if (entry.is_finished)
      request.duration_ms = std::llround(std::max(0.0, entry.ended - entry.started) * 1000);
    if (has_room(sizeof(Request) + request.url.size(), attempt))
      attempt.network.push_back(std::move(request));
  }
}

void Evidence::take_snapshot(Page& page, Attempt& attempt) {
  const Result<agent::Snapshot> snapshot =
      agent::take_snapshot(page, {}, {reading_limit, page.options().cancellation});
  if (snapshot) {
    attempt.snapshot = admit(shortened(snapshot->head + snapshot->text(), longest_snapshot), attempt);
  } else {
    attempt.left_out.push_back("the page's snapshot: " +
                               page.options().secrets.mask(snapshot.error().message));
  }
}

}  // namespace hag::report
