"""Runs recordings in their own tools beside their conversions, and compares what the pages saw."""

import shutil
from pathlib import Path

from codegen.formats.lab import Lab
from external.peers.test_playwright import PlaywrightTest


class Originals(PlaywrightTest):
    def assert_alike(self, lab, name):
        original = lab.seen()
        self.assertGreater(len(original), 5)
        self.assertEqual(lab.convert_and_run(name), original)

    def test_chromes_recorder(self):
        lab = Lab(self)
        player = Path(__file__).parent / "puppeteer_replay.mjs"
        self.execute("node", player, lab.copy("recorder-lab.json"), shutil.which("chromium-headless-shell"))
        self.assert_alike(lab, "recorder-lab.json")

    def test_playwright(self):
        lab = Lab(self)
        lab.copy("playwright-lab.spec.ts")
        self.play()
        self.assert_alike(lab, "playwright-lab.spec.ts")
