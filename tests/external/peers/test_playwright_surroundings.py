"""The cases for the clock and the rest of a page's surroundings, as Playwright tests."""

from external.peers.test_playwright import PlaywrightTest
from support import ROOT
from support.talking_site import TalkingSite


class Surroundings(PlaywrightTest):
    def test_the_cases_pass(self):
        for name in "clock", "surroundings":
            self.hag("gen", ROOT / "tests/browser/browsers" / f"{name}.hag", "-o", f"{name}.spec.ts")
        with TalkingSite(self.folder) as site:
            self.settings = {"HAG_BASE_URL": site.url}
            self.play()
