#include "interpreter/report/evidence.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "interpreter/report/travel.hpp"
#include "runtime/agent/snapshot.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/credentials.hpp"
#include "runtime/net/http.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::report {
namespace {

constexpr Duration plain_picture_limit{1500};
constexpr Duration reading_limit{4000};
constexpr size_t most_log_entries = 300;
constexpr size_t longest_log_text = 2000;
constexpr size_t longest_body = 20'000;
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

Count offset_in(const Attempt& attempt, browser::WallTime time) {
  return std::max<Count>(0,
                         std::chrono::floor<Duration>(time.time_since_epoch()).count() - attempt.started_ms);
}

std::string shown_body(const std::string& body, const std::string& type, const Secrets& secrets) {
  if (body.size() > protocol::max_data_bytes || !is_readable(body))
    return fmt::format("({} bytes, not shown)", body.size());
  // Stars would spoil JSON, and in a form the hiding of a credential could cut a secret in two.
  const bool is_json = trimmed(body).starts_with('{') || trimmed(body).starts_with('[');
  return shortened(
      is_json ? secrets.mask(net::mask_body(body, type)) : net::mask_body(secrets.mask(body), type),
      longest_body);
}

Payload payload_of(const browser::NetworkEntry::Headers& headers, const std::string& body,
                   const Secrets& secrets) {
  Payload payload{.body = shown_body(body, net::header_value(headers, "content-type"), secrets)};
  for (const auto& [name, value] : headers) {
    payload.headers.push_back(
        {secrets.mask(name), shortened(net::mask_header(name, secrets.mask(value)), longest_log_text)});
  }
  return payload;
}

size_t weight_of(const std::optional<Payload>& payload) {
  if (!payload) return 0;
  size_t bytes = payload->body.size();
  for (const Pair& header : payload->headers) bytes += sizeof(header) + header.value.size();
  return bytes;
}

}  // namespace

Result<std::string> picture_of(Page& page) {
  const Duration limit = has_anything_to_hide(page.options().secrets) ? reading_limit : plain_picture_limit;
  return agent::take_screenshot(page, agent::Marks::none, {}, {limit, page.options().cancellation});
}

std::string masked_outline(const std::string& outline, const Secrets& secrets) {
  static const RE2 quoted(R"re((url=|URL: )?"((?:[^"\\\n]|\\.)*)")re", RE2::Latin1);
  struct Text {
    re2::StringPiece content;
    size_t begin = 0;  // Among all of the texts in a row.
    bool is_address = false;
  };
  const std::string masked = secrets.mask(outline);
  std::vector<Text> texts;
  std::string all;
  re2::StringPiece rest = masked;
  for (re2::StringPiece lead, content; RE2::FindAndConsume(&rest, quoted, &lead, &content);) {
    texts.push_back({content, all.size(), !lead.empty()});
    all.append(content.data(), content.size());
  }
  const auto places = places_of_secrets(secrets, all);
  std::string shown;
  const char* done = masked.data();
  for (const Text& text : texts) {
    const std::string content(text.content.data(), text.content.size());
    const bool is_part = std::ranges::any_of(places, [&](const auto& place) {
      return place.first < text.begin + content.size() && place.second > text.begin;
    });
    shown.append(done, text.content.data());
    shown += is_part ? "***" : text.is_address ? net::mask_address(content) : content;
    done = text.content.data() + content.size();
  }
  return shown.append(done, masked.data() + masked.size());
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

void Evidence::take_console(std::vector<browser::ConsoleEntry> messages, const Secrets& secrets,
                            Attempt& attempt) {
  thin_out(messages, "console messages", attempt, [](const auto& entry) { return entry.level == "error"; });
  for (const browser::ConsoleEntry& entry : messages) {
    Message message{offset_in(attempt, entry.time), entry.level,
                    shortened(secrets.mask(entry.text), longest_log_text),
                    shortened(net::mask_address(secrets.mask(entry.url)), longest_log_text), entry.line};
    if (has_room(sizeof(Message) + message.text.size() + message.url.size(), attempt))
      attempt.console.push_back(std::move(message));
  }
}

void Evidence::take_network(std::vector<browser::NetworkEntry> requests, const Secrets& secrets,
                            Attempt& attempt) {
  thin_out(requests, "requests", attempt,
           [](const auto& entry) { return entry.status >= 400 || !entry.error.empty(); });
  for (const browser::NetworkEntry& entry : requests) {
    Request request{offset_in(attempt, entry.time),
                    std::nullopt,
                    secrets.mask(entry.method),
                    shortened(net::mask_address(secrets.mask(entry.url)), longest_log_text),
                    entry.type,
                    entry.status,
                    entry.error,
                    static_cast<Count>(entry.transferred_bytes)};
    if (entry.is_finished)
      request.duration_ms = std::llround(std::max(0.0, entry.ended - entry.started) * 1000);
    if (attempt.travel) {
      request.sent = payload_of(entry.request_headers, entry.request_body, secrets);
      request.received = payload_of(entry.response_headers, entry.body.value_or(""), secrets);
    }
    if (has_room(sizeof(Request) + request.url.size() + weight_of(request.sent) + weight_of(request.received),
                 attempt))
      attempt.network.push_back(std::move(request));
  }
}

void Evidence::take_travel(Travel travel, Attempt& attempt) {
  const std::lock_guard lock(mutex_);
  size_t bytes = size_of(travel);
  for (const auto& [name, content] : travel.files) bytes += files_.contains(name) ? 0 : content.size();
  if (used_ + bytes > room_) {
    attempt.left_out.emplace_back("time travel, since the report is full");
    return;
  }
  used_ += bytes;
  for (const auto& [name, content] : travel.files) files_.insert(name);
  attempt.travel = std::move(travel);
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
