"""Holds healing to its measured figure, on applications that no rule was fitted to."""

import re
import subprocess
import sys

from support import ROOT, HagTest


class Healing(HagTest):
    def module(self, *arguments):
        done = subprocess.run([sys.executable, "-B", "-m", *arguments], cwd=ROOT / "tests", capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_latest_set(self):
        self.module("external.healing.build", "sixth", self.folder)
        scores = self.module("browser.healing.score", self.folder)
        found, present, wrong = map(int, re.search(r"all: found (\d+) of (\d+); (\d+) wrong", scores).groups())
        self.assertEqual(wrong, 0)
        self.assertGreaterEqual(found / present, 222 / 248, scores)
