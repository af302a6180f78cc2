"""--json, --junit and annotations."""

import json
import os
import signal
import subprocess
from xml.etree import ElementTree

from cli.reports.common import AWKWARD, ReportTest
from support import HAG, environment


class Formats(ReportTest):
    def test_json(self):
        self.run_outcomes("--json", "out/report.json")
        report = self.json("out/report.json")
        self.assertEqual((report["format"], report["version"]), ("hag-report", 2))
        self.assertEqual([(test["name"], test["line"], test["status"], len(test["attempts"])) for test in report["tests"]], [
            ("passes", 1, "passed", 1), ("fails, a: b", 2, "failed", 2), ("is flaky", 6, "flaky", 2),
            ("is skipped", 12, "skipped", 0), ("is wrong", 13, "failed", 1), ("quotes a page", 14, "failed", 2)])
        self.assertEqual([report["summary"][name] for name in ("total", "passed", "failed", "flaky", "skipped")], [6, 1, 3, 1, 1])
        problem = report["tests"][1]["problems"][0]
        self.assertEqual([problem[name] for name in ("message", "hints", "line", "column", "end_column")],
                         ["expected total == 3", ["total was 2"], 4, 10, 20])
        self.assertEqual(report["tests"][5]["problems"][0]["message"], AWKWARD)
        self.assertEqual(report["sources"], [{"file": "suite.hag", "text": (self.folder / "suite.hag").read_text()}])

    def test_junit(self):
        self.run_outcomes("--junit", "junit.xml")
        root = ElementTree.parse(self.folder / "junit.xml").getroot()
        for totals in root, root.find("testsuite"):
            self.assertEqual([totals.get(name) for name in ("tests", "failures", "errors", "skipped")], ["6", "2", "1", "1"])
        self.assertEqual({case.get("name"): [part.tag for part in case] for case in root.iter("testcase")}, {
            "passes": ["system-out"], "fails, a: b": ["failure", "rerunFailure"], "is flaky": ["flakyFailure"],
            "is skipped": ["skipped"], "is wrong": ["error"], "quotes a page": ["failure", "rerunFailure", "system-out"]})
        self.assertIn("suite.hag:4:10", root.find(".//failure").text)
        quoted = root.find(".//testcase[@name='quotes a page']")
        self.assertIn(AWKWARD.partition("\x1b")[0], quoted.find("failure").get("message"))
        self.assertNotIn("[[ATTACHMENT", quoted.find("system-out").text)

    def test_annotations_are_on_the_failing_line_and_nothing_else_is_a_command(self):
        self.assertNotIn("::error file", self.run_outcomes().stdout)
        done = self.run_outcomes(env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(self.folder.parent)})
        commands = [line for line in (done.stdout + done.stderr).splitlines() if line.strip().startswith("::")]
        file = f"file={self.folder.name}/suite.hag"
        self.assertEqual(len(commands), 4)
        self.assertEqual(commands[0], f"::error {file},line=4,col=10,endColumn=19,title=fails%2C a%3A b::expected total == 3%0Atotal was 2")
        self.assertIn("100%25%0A::error::x", commands[2])
        self.assertRegex(commands[3], rf"^::warning {file},line=10,.*title=flaky%3A is flaky::first time$")
        self.assertNotIn("##[", "".join(line for line in (done.stdout + done.stderr).splitlines() if line not in commands))

    def test_output_keeps_its_value_under_github(self):
        line = self.run_script('output ["##[error]"]', env={"GITHUB_ACTIONS": "true"}).stdout
        self.assertEqual((json.loads(line), "##[" in line), (["##[error]"], False))

    def test_a_mistake_in_a_script_is_reported(self):
        done = self.run_script("print 1\nprint nothing", "--junit", "junit.xml", "--github", status=2)
        self.assertIn("::error file=script.hag,line=2,", done.stdout)
        self.assertIn("nothing", ElementTree.parse(self.folder / "junit.xml").find(".//error").get("message"))

    def test_a_run_that_fails_outside_its_tests_is_not_green(self):
        self.run_script('test "a" { }', "--grep", "b", "--junit", "junit.xml", status=2)
        self.assertEqual(ElementTree.parse(self.folder / "junit.xml").getroot().get("errors"), "1")

    def test_an_interrupted_run_writes_its_reports(self):
        self.write("suite.hag", 'test "a" { }\ntest "b" {\n  print "begun"\n  wait 1m\n}\ntest "c" { }')
        with subprocess.Popen([HAG, "run", "suite.hag", "--json", "report.json", "--html", "report.html"], cwd=self.folder,
                              env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
            run.stdout.readline()
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, 130)
        self.assertEqual([test["status"] for test in self.json()["tests"]], ["passed", "interrupted", "not_run"])
        self.assertIn('"interrupted"', (self.folder / "report.html").read_text())

    def test_bad_paths(self):
        self.write("other.hag", "print 1")
        for name in "other.hag", "other.hag.lock", "hag.json":
            self.assertIn("needs the name of a file", self.run_script("print 1", "--json", name, status=2).stderr)
        settings = self.write("ci.json", "{}")
        self.assertIn("would overwrite", self.run_script("print 1", "--config", settings, "--json", "ci.json", status=2).stderr)
        self.assertIn("the same file", self.run_script("print 1", "--json", "a", "--html", "./a", status=2).stderr)
        done = self.run_script("print 1", "--junit", "other.hag/junit.xml", "--json", "report.json", status=2)
        self.assertIn("cannot write other.hag/junit.xml", done.stderr)
        self.assertEqual(self.json()["summary"]["passed"], 1)

    def test_a_long_timeline_keeps_its_ends(self):
        self.run_script("for n in range(3000) { print n }", "--json", "report.json")
        attempt = self.json()["tests"][0]["attempts"][0]
        self.assertEqual([int(moment["text"]) for moment in attempt["timeline"]], [*range(500), *range(2500, 3000)])
        self.assertEqual(attempt["left_out"], ["2000 lines from the middle of the timeline"])

    def test_reports_are_not_held_in_memory(self):
        def peak_megabytes(tests):
            self.write("suite.hag", f'let line = join(range(1000))\ntest "t" for n in range({tests}) {{ for m in range(10) {{ print line }} }}')
            run = subprocess.Popen([HAG, "run", "-q", "suite.hag", "--html", "report.html"], cwd=self.folder,
                                   env=environment(ASAN_OPTIONS="quarantine_size_mb=1"), stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(run.pid, 0)
            run.returncode = status
            self.assertEqual(status, 0)
            return usage.ru_maxrss / 1024

        few, many = peak_megabytes(20), peak_megabytes(500)
        self.assertGreater((self.folder / "report.html").stat().st_size, 14e6)
        self.assertLess(many - few, 8)
