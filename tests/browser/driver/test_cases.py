"""Runs the .hag tests in this folder, with the headless shell and with full Chromium."""

from pathlib import Path

from support import HagTest
from support.site import Site

CASES = sorted(path for path in Path(__file__).parent.glob("*.hag") if path.name != "stage.hag")


class Cases(HagTest):
    def run_cases(self, browser):
        with Site(self.folder) as site:
            self.hag("run", *CASES, "--base-url", site.url, "--browser", browser, "--quiet", "--jobs", "1",
                     env={"PWD": str(self.folder)}, timeout=800)

    def test_headless_shell(self):
        self.run_cases("chromium-headless-shell")

    def test_full_chromium_with_frames_in_other_processes(self):
        self.run_cases("chromium")
