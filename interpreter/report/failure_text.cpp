#include "interpreter/report/failure_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag::report {
namespace {

constexpr size_t most_listed = 10;
constexpr size_t longest_listed_text = 400;
constexpr size_t longest_listed_page = 12'000;

std::string clock_text(Count ms) {
  return fmt::format("{:.2f}s", static_cast<double>(ms) / 1000);
}

// So that nothing from a page can pass for a line of this file's own.
std::string on_one_line(const std::string& text) {
  std::string line = shortened(text, longest_listed_text);
  std::ranges::replace_if(
      line, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return line;
}

std::string timed_line(Count ms, const std::string& text) {
  return fmt::format("  {:>7}  {}\n", clock_text(ms), on_one_line(text));
}

std::string detail_line(std::string_view label, const std::string& text) {
  return text.empty() ? "" : fmt::format("{:13}{}: {}\n", "", label, on_one_line(text));
}

// The last from before the failure, but those that are `pressing` before others.
template <class Entry>
std::string section(std::string_view title, const Attempt& attempt, std::vector<Entry> entries,
                    auto is_pressing, auto line_of) {
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.start_ms > attempt.failed_ms.value_or(entry.start_ms);
  });
  if (entries.empty()) return "";
  const size_t all = entries.size();
  std::ranges::stable_partition(entries, std::not_fn(is_pressing));
  entries.erase(entries.begin(), entries.end() - static_cast<std::ptrdiff_t>(std::min(all, most_listed)));
  std::ranges::stable_sort(entries, {}, &Entry::start_ms);
  std::string text =
      fmt::format("\n{}{}:\n", title, all > most_listed ? fmt::format(" ({} of {})", most_listed, all) : "");
  for (const Entry& entry : entries) text += line_of(entry);
  return text;
}

std::string step_line(const Moment& step) {
  return timed_line(step.start_ms, fmt::format("{} {}:{}  {}", step.error ? "FAILED" : "ok    ", step.file,
                                               step.line, step.text));
}

std::string notice_line(const Notice& notice) {
  const std::string end = notice.end_ms ? "gone at " + clock_text(*notice.end_ms) : "still there";
  return timed_line(notice.start_ms, fmt::format("{} ({})", quote(notice.text), end));
}

bool went_wrong(const Request& request) {
  return request.status >= 400 || request.status == 0 || !request.error.empty();
}

std::string request_lines(const Request& request) {
  const std::string outcome = !request.error.empty() ? request.error
                              : request.status > 0   ? std::to_string(request.status)
                                                     : "no answer";
  std::string lines =
      timed_line(request.start_ms, fmt::format("{} {} {}", outcome, request.method, request.url));
  if (request.sent) lines += detail_line("sent", request.sent->body);
  if (request.received) lines += detail_line("received", request.received->body);
  return lines;
}

std::string logs_text(const Attempt& attempt) {
  std::vector<Request> requests = attempt.network;
  std::erase_if(requests, [](const Request& one) {
    return !went_wrong(one) && one.type != "Document" && one.type != "XHR" && one.type != "Fetch";
  });
  return section(
             "Messages that the page showed", attempt,
             attempt.travel ? attempt.travel->notices : std::vector<Notice>(),
             [](const Notice&) { return false; }, notice_line) +
         section("Requests", attempt, std::move(requests), went_wrong, request_lines) +
         section(
             "Console", attempt, attempt.console, [](const Message& one) { return one.level == "error"; },
             [](const Message& one) { return timed_line(one.start_ms, one.level + ": " + one.text); });
}

}  // namespace

std::string failure_text(const Test& test, const Attempt& attempt, const std::deque<Moment>& steps) {
  std::string text = fmt::format("Failed: {} ({}:{})\n", on_one_line(title_of(test)), test.file, test.line);
  for (const Problem& problem : attempt.problems) text += fmt::format("\n{}\n", trimmed(problem.text));
  if (!steps.empty()) text += "\nLast steps:\n";
  for (const Moment& step : steps) text += step_line(step);
  text += logs_text(attempt);
  if (!attempt.snapshot.empty())
    text += fmt::format("\nThe page at the failure:\n{}\n", shortened(attempt.snapshot, longest_listed_page));
  return grammar::printable(text);
}

}  // namespace hag::report
