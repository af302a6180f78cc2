"""What the tests of reports share."""

import json

from support import HagTest

# Text that would break out of any format that did not escape it.
AWKWARD = '</script><img src=x onerror="document.title=1"><!-- ]]> & 100%\n::error::x ##[error]y [[ATTACHMENT|z]] \x1b[31m \uffff'

# One test of each outcome, with no browser. Run it with --retries 1.
OUTCOMES = """
    test "passes" using {tags: ["smoke"]} { print "hello" }
    test "fails, a: b" {
      let total = 2
      expect total == 3
    }
    test "is flaky" {
      let seen = true
      try { read_text("seen.txt") } catch { seen = false }
      write_text("seen.txt", "")
      if not seen { fail "first time" }
    }
    test "is skipped" { skip "not today" }
    test "is wrong" { print 1 + read_text("suite.hag") }
    test "quotes a page" {
      print read_json("awkward.json")
      fail read_json("awkward.json")
    }
"""


class ReportTest(HagTest):
    def run_outcomes(self, *arguments, **options):
        self.write("suite.hag", OUTCOMES)
        self.write("awkward.json", json.dumps(AWKWARD))
        (self.folder / "seen.txt").unlink(missing_ok=True)
        return self.hag("run", "suite.hag", "--retries", "1", *arguments, status=2, **options)

    def json(self, name="report.json"):
        return json.loads((self.folder / name).read_text(encoding="utf-8"))
