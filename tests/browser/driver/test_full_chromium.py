"""The .hag tests in this folder, in full Chromium, which puts frames in other processes."""

from browser.driver.cases import run_cases
from support import HagTest


class FullChromium(HagTest):
    def test_cases(self):
        run_cases(self, "chromium")
