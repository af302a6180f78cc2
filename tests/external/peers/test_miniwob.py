"""The snapshot and the tools are enough for fixed rules to do MiniWoB++ tasks."""

import re
import subprocess
import sys
import unittest

from support import ROOT


class MiniWoB(unittest.TestCase):
    def test_the_scripted_solver_solves_nine_in_ten(self):
        done = subprocess.run([sys.executable, "-B", ROOT / "tests/ai/eval/run.py", "--model", "scripted"],
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr)
        solved, played = map(int, re.search(r"^(\d+) of (\d+) solved", done.stdout, re.M).groups())
        self.assertGreaterEqual(played, 30)
        self.assertGreaterEqual(solved, 0.9 * played, done.stdout)
