"""A long suite in real browsers: whole, in shards, and while browsers die. SUITE_SIZE sets its length."""

import contextlib
import os
import random
import signal

from cli.runner.common import REPORT, RunnerTest
from support import eventually

SIZE = int(os.environ.get("SUITE_SIZE", 40))
FILES = 5
NAMES = [f"{file}.{n}" for file in range(FILES) for n in range(SIZE // FILES)]
BODY = """{
  open "/"
  fill label "Name" with "NAME"
  click button "Save"
  expect page.title == "NAME, visit 1"
  print "NAME"
}
"""


class Crowds(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("site/index.html", """
            <label>Name <input id="field"></label>
            <button onclick="document.title = `${field.value}, visit ${localStorage.n = -~localStorage.n}`">Save</button>
        """)
        self.write("hag.json", '{"serve": "site", "timeout": "60s"}')

        def test(name, rows=""):
            return f'test "{name}" {rows} ' + BODY.replace("NAME", name)

        self.write("suite/0.hag", test("0.${n}", f"for n in range({SIZE // FILES})"))
        for file in range(1, FILES):
            self.write(f"suite/{file}.hag", "".join(test(name) for name in NAMES if name.startswith(f"{file}.")))

    def test_four_jobs(self):
        process = self.start("suite", "--jobs", "4")
        self.assertTrue(eventually(lambda: len(self.browsers()) == 4))
        self.assertCountEqual(self.finish(process, 0), NAMES)
        self.assert_nothing_left()

    def test_four_shards_merge_into_one_report(self):
        shards = [self.start("suite", "--shard", f"{n}/4", "--json", f"{n}.json") for n in range(1, 5)]
        self.assertCountEqual(sum((self.finish(shard, 0) for shard in shards), []), NAMES)
        self.hag("report", "1.json", "2.json", "3.json", "4.json", *REPORT)
        self.assertEqual(self.statuses(), dict.fromkeys(NAMES, "passed"))

    def test_every_test_is_reported_while_browsers_are_killed(self):
        chance = random.Random(7)
        process = self.start("suite", "--jobs", "4", "--retries", "2", *REPORT)
        kills = 0
        for count, _ in enumerate(process.stdout):
            if count % 8 == 3 and (browsers := self.browsers()):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(chance.choice(browsers), signal.SIGKILL)
                    kills += 1
        # A test can be unlucky three times.
        self.finish(process, 0, 3)
        statuses = self.statuses()
        self.assertCountEqual(statuses, NAMES)
        hit = [status for status in statuses.values() if status != "passed"]
        self.assertGreater(kills, 0)
        self.assertLessEqual(set(hit), {"flaky", "failed"})
        self.assertLessEqual(hit.count("flaky") + 3 * hit.count("failed"), kills)
        self.assert_nothing_left()


class Crashes(RunnerTest):
    def start_waiting(self, *arguments):
        self.write("a.hag", """
            test "dies" {
              open "data:text/html,<title>a</title>"
              print "ready"
              wait until read_text("killed") == "" within 1m
              expect page.title == "a"
            }
            test "goes on" { open "data:text/html,<title>b</title>" }
        """)
        process = self.start("a.hag", *REPORT, *arguments)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def kill(self, pids):
        self.assertTrue(pids)
        for pid in pids:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not set(pids) & set(self.processes()))
        self.write("killed", "")

    def test_a_crashed_tab_ends_one_test(self):
        process = self.start_waiting()
        self.kill([pid for pid, command in self.processes().items() if "--type=renderer" in command])
        self.finish(process, 1, 3)
        self.assertEqual(self.statuses(), {"dies": "failed", "goes on": "passed"})

    def test_a_retry_gets_a_new_browser(self):
        process = self.start_waiting("--retries", "1")
        self.kill(self.browsers())
        self.finish(process, 0)
        self.assertEqual(self.statuses(), {"dies": "flaky", "goes on": "passed"})

    def test_a_browser_that_dies_between_tests_costs_none(self):
        self.write("a.hag", """
            test "a" { open "about:blank" }
            test "b" {
              print "ready"
              wait until read_text("killed") == "" within 1m
              open "about:blank"
            }
        """)
        process = self.start("a.hag")
        self.assertEqual(process.stdout.readline(), "ready\n")
        self.kill(self.browsers())
        self.finish(process, 0)

    def test_a_browser_that_never_starts_stops_the_run_unless_a_retry_gets_one(self):
        self.write("browser", '#!/bin/sh\n[ -e tried ] && exec chromium-headless-shell "$@"\ntouch tried\n').chmod(0o755)
        source = 'test "a" { open "about:blank" }\ntest "b" { open "about:blank" }'
        self.run_script(source, "--browser", "./browser", *REPORT, status=3)
        self.assertEqual(self.statuses(), {"a": "failed", "b": "not_run"})
        (self.folder / "tried").unlink()
        self.run_script(source, "--browser", "./browser", "--retries", "1", *REPORT)
        self.assertEqual(self.statuses(), {"a": "flaky", "b": "passed"})
