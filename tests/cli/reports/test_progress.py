"""What a run shows in a log, and on a terminal."""

import os
import pty
import re
import subprocess

from cli.reports.common import ReportTest
from support import HAG, environment


def untimed(text):
    return re.sub(r"\b\d[\d.]*m?s\b", "T", text)


def screen_after(output):
    """The lines that a terminal is left with."""
    lines = []
    for text, erased in re.findall(r"(.*?)(?:\r\x1b\[(\d+)A\x1b\[J|\Z)", output, re.DOTALL):
        lines += re.sub(r"\x1b\[[\d;?]*[mhl]", "", text).splitlines()
        del lines[len(lines) - int(erased or 0):]
    return lines


class Progress(ReportTest):
    def test_a_log_is_plain_and_ends_with_failures_then_totals(self):
        log = untimed(self.run_outcomes("--jobs", "3").stderr)
        self.assertNotRegex(log, "[\x1b\r]")
        self.assertIn('test "fails, a: b"\n  ✗ expect total == 3  T\n↻ test "fails, a: b"  attempt 1 failed after T\n', log)
        self.assertIn('✓ test "is flaky"  T  flaky: passed on attempt 2\n', log)
        self.assertIn('- test "is skipped"  skipped: not today\n', log)
        summary = log.splitlines()[-9:]
        self.assertEqual(summary[:2], ['failed: suite.hag: test "fails, a: b"', "  suite.hag:4:10: expected total == 3"])
        self.assertEqual([line.partition(":")[0] for line in summary[::2]],
                         ["failed", "failed", "failed", "flaky", "3 failed, 1 flaky, 1 passed, 1 skipped in T"])

    def test_a_terminal_shows_what_is_running_and_keeps_none_of_that(self):
        self.write("suite.hag", """
            test "quick" { expect true }
            test "waiting" {
              expect 1 == 1
              wait until read_text("go.txt") == "" within 2m
              print "printed"
              fail "broken"
            }
        """)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        output = b""
        with subprocess.Popen([HAG, "run", "suite.hag"], cwd=self.folder, env=environment(TERM="xterm"), stdout=theirs, stderr=theirs):
            os.close(theirs)
            while not re.search(rb"after expect 1 == 1.*\n.* 1/2", output):
                output += os.read(ours, 4096)
            self.write("go.txt", "")
            with self.assertRaises(OSError):
                while True:
                    output += os.read(ours, 4096)
        screen = [untimed(line) for line in screen_after(output.decode())]
        self.assertEqual(screen[:4], ['✓ test "quick"  T', "printed", '✗ test "waiting"  T', "  ✓ expect 1 == 1  T"])
        self.assertEqual(screen[-1], "1 failed, 1 passed in T")
        self.assertNotIn("1/2", "".join(screen))
