// The JSON report, and the HTML one, which is the viewer around that JSON.
#include "runtime/core/json.hpp"

#include <fmt/format.h>

#include "embedded/report_page.hpp"
#include "embedded/report_script.hpp"
#include "embedded/report_style.hpp"
#include "interpreter/report/codec.hpp"
#include "interpreter/report/report.hpp"
#include "runtime/core/files.hpp"

namespace hag::report {
namespace {

Value totals_of(const Summary& summary, Duration elapsed) {
  Value::Object totals = {{"total", summary.total()}};
  for (const Status status :
       {Status::passed, Status::failed, Status::flaky, Status::skipped, Status::interrupted, Status::not_run})
    totals.emplace_back(name_of(status), summary.count(status));
  totals.emplace_back("heals", summary.heals());
  totals.emplace_back("model", encode(summary.model()));
  totals.emplace_back("duration_ms", elapsed.count());
  return totals;
}

// With no "<" in it, JSON can neither end its script element nor open a comment.
std::string for_script_element(std::string_view json) {
  std::string safe;
  safe.reserve(json.size());
  for (const char& byte : json)
    safe += byte == '<' ? std::string_view(R"(\u003c)") : std::string_view(&byte, 1);
  return safe;
}

}  // namespace

Result<void> stream_json(const Report& report, const std::function<void(std::string_view)>& write) {
  const Summary summary = HAG_TRY(report.summary());
  const Value::Object head = {
      {"format", "hag-report"},       {"version", json_version},
      {"hag", HAG_VERSION},           {"summary", totals_of(summary, report.elapsed())},
      {"runs", encode(report.runs)},  {"errors", encode(report.errors)},
      {"gaps", encode(report.gaps())}};
  for (const auto& field : head)
    write(fmt::format("{}\"{}\": {},\n", &field == head.data() ? "{\n" : "", field.first,
                      dump_value(field.second)));

  bool is_first = true;
  const auto write_item = [&](const auto& item) {
    write(std::exchange(is_first, false) ? "\n" : ",\n");
    write(dump_value(encode(item)));
  };
  for (const bool counted : {true, false}) {
    write(counted ? "\"tests\": [" : "\"set_ups\": [");
    HAG_TRY(report.for_each([&](const Test& test) {
      if (test.counts() == counted) write_item(test);
      return Result<void>();
    }));
    write("\n],\n");
    is_first = true;
  }
  write("\"files\": [");
  for (const auto& [name, content] : report.files) write_item(Pair{name, content});
  is_first = true;
  write("\n],\n\"sources\": [");
  for (const auto& [file, text] : report.sources) write_item(Source{file, text});
  write("\n]\n}\n");
  return {};
}

Result<void> write_json(const Report& report, const std::filesystem::path& path) {
  return write_file_in_pieces(path, [&](const ByteSink& write) { return stream_json(report, write); });
}

Result<void> write_html(const Report& report, const std::filesystem::path& path) {
  return write_file_in_pieces(path, [&](const ByteSink& write) -> Result<void> {
    std::string_view rest = embedded::report_page;
    const auto write_up_to = [&](std::string_view mark) {
      const size_t at = rest.find(mark);
      write(rest.substr(0, at));
      rest.remove_prefix(at + mark.size());
    };
    write_up_to("/* style */");
    write(embedded::report_style);
    write_up_to("/* report */");
    HAG_TRY(stream_json(report, [&](std::string_view json) { write(for_script_element(json)); }));
    write_up_to("/* script */");
    write(embedded::report_script);
    write(rest);
    return {};
  });
}

}  // namespace hag::report
