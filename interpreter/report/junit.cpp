// The JUnit XML report, with Surefire's elements for earlier attempts.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <pugixml.hpp>
#include <sstream>

#include "interpreter/report/report.hpp"
#include "runtime/core/files.hpp"

namespace hag::report {
namespace {

// CI servers refuse a large file.
constexpr size_t longest_output = 20'000;

// XML has no way to write control characters or these two.
std::string for_xml(std::string_view text) {
  static const RE2 forbidden(R"([\x{fffe}\x{ffff}])");
  std::string safe = grammar::printable(text);
  RE2::GlobalReplace(&safe, forbidden, "\uFFFD");
  return safe;
}

void set_attribute(pugi::xml_node node, const char* name, std::string_view text) {
  node.append_attribute(name).set_value(for_xml(text).c_str());
}

std::string seconds_text(Count milliseconds) {
  return fmt::format("{:.3f}", static_cast<double>(milliseconds) / 1000);
}

struct Totals {
  Count tests = 0;
  Count failures = 0;
  Count errors = 0;
  Count skipped = 0;
  Count milliseconds = 0;

  void add(pugi::xml_node test, Count duration_ms) {
    ++tests;
    failures += test.child("failure").empty() ? 0 : 1;
    errors += test.child("error").empty() ? 0 : 1;
    skipped += test.child("skipped").empty() ? 0 : 1;
    milliseconds += duration_ms;
  }

  void write(pugi::xml_node node) const {
    node.append_attribute("tests") = tests;
    node.append_attribute("failures") = failures;
    node.append_attribute("errors") = errors;
    node.append_attribute("skipped") = skipped;
    set_attribute(node, "time", seconds_text(milliseconds));
  }
};

pugi::xml_node add_fault(pugi::xml_node test, const char* element, std::string_view message,
                         const char* type) {
  pugi::xml_node fault = test.append_child(element);
  set_attribute(fault, "message", message);
  set_attribute(fault, "type", type);
  return fault;
}

std::string text_of(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += problem.text;
  return for_xml(text);
}

void add_outcome(pugi::xml_node node, const Test& test) {
  if (test.status == Status::skipped || test.status == Status::not_run) {
    set_attribute(node.append_child("skipped"), "message",
                  test.status == Status::not_run ? "not run: " + test.reason : test.reason);
  } else if (!test.has_passed()) {
    const bool is_failure =
        test.status == Status::failed && test.exit_status == static_cast<int>(ErrorKind::failure);
    const char* type = is_failure                                               ? "failure"
                       : test.status == Status::interrupted                     ? "interrupted"
                       : test.exit_status == static_cast<int>(ErrorKind::usage) ? "script"
                                                                                : "unavailable";
    add_fault(node, is_failure ? "failure" : "error",
              test.problems.empty() ? test.reason : test.problems[0].message, type)
        .text() = text_of(test.problems).c_str();
  }
  for (size_t at = 0; at + 1 < test.attempts.size(); ++at) {
    const std::vector<Problem>& problems = test.attempts[at].problems;
    if (problems.empty()) continue;
    add_fault(node, test.has_passed() ? "flakyFailure" : "rerunFailure", problems[0].message, "failure")
        .append_child("stackTrace")
        .text() = text_of(problems).c_str();
  }
}

void add_output(pugi::xml_node node, const Test& test) {
  if (test.attempts.empty()) return;
  std::string text;
  for (const Moment& moment : test.attempts.back().timeline) {
    if (moment.kind == "output") text += moment.text + "\n";
  }
  text = shortened(std::move(text), longest_output);
  for (const Heal& heal : test.attempts.back().heals)
    text += fmt::format("healed: {}:{}: {} → {}\n", heal.file, heal.line, heal.before, heal.after);
  // A page's text must not have the CI server attach a file.
  static const RE2 attachment(R"(\[\[ATTACHMENT)");
  RE2::GlobalReplace(&text, attachment, "[ [ATTACHMENT");
  // GitLab shows only the first, so the last attempt leads.
  for (auto attempt = test.attempts.rbegin(); attempt != test.attempts.rend(); ++attempt) {
    if (!attempt->screenshot.empty()) text += fmt::format("[[ATTACHMENT|{}]]\n", attempt->screenshot);
  }
  if (!text.empty()) node.append_child("system-out").text() = for_xml(text).c_str();
}

}  // namespace

Result<void> write_junit(const Report& report, const std::filesystem::path& path) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node root = document.append_child("testsuites");
  set_attribute(root, "name", "hag");

  Totals all;
  std::map<std::string, std::pair<pugi::xml_node, Totals>> suites;
  const auto add_test = [&](const Test& test) -> Result<void> {
    if (!test.counts()) return {};
    auto& [suite, totals] = suites[test.file];
    if (suite.empty()) {
      suite = root.append_child("testsuite");
      set_attribute(suite, "name", test.file);
      const Count started =
          test.attempts.empty() ? report.runs.at(0).started_ms : test.attempts[0].started_ms;
      set_attribute(suite, "timestamp",
                    fmt::format("{:%FT%T}", fmt::gmtime(static_cast<std::time_t>(started / 1000))));
    }
    pugi::xml_node node = suite.append_child("testcase");
    set_attribute(node, "classname", test.file);
    set_attribute(node, "name", title_of(test));
    set_attribute(node, "file", test.file);
    node.append_attribute("line") = test.line;
    set_attribute(node, "time", seconds_text(test.duration_ms));
    add_outcome(node, test);
    add_output(node, test);
    totals.add(node, test.duration_ms);
    all.add(node, test.duration_ms);
    return {};
  };
  HAG_TRY(report.for_each(add_test));
  // A report with a part missing must not be green.
  for (const std::string& gap : report.gaps()) {
    HAG_TRY(add_test({.file = "hag",
                      .name = gap,
                      .status = Status::failed,
                      .reason = gap,
                      .exit_status = static_cast<int>(ErrorKind::unavailable)}));
  }
  for (const auto& [file, suite] : suites) suite.second.write(suite.first);
  all.milliseconds = report.elapsed().count();
  all.write(root);

  std::ostringstream xml;
  document.save(xml, "  ");
  return write_file(path, xml.view());
}

}  // namespace hag::report
