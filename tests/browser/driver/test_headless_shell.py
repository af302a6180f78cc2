"""The .hag tests in this folder, in the headless shell."""

from browser.driver.cases import run_cases
from support import HagTest


class HeadlessShell(HagTest):
    def test_cases(self):
        run_cases(self, "chromium-headless-shell")
