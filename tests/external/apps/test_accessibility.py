"""Roles and names agree with Chromium's accessibility tree in two real applications."""

import unittest

from browser.aria.compare import compare, launch
from support import apps

CLICK_WHEN_THERE = """new Promise(done => {
  const timer = setInterval(() => {
    const element = document.querySelector(%r);
    if (element) { clearInterval(timer); element.click(); done(); }
  }, 20);
})"""


class AccessibilityTest(unittest.TestCase):
    def setUp(self):
        self.browser = launch()
        self.addCleanup(self.browser.close)

    def assert_agreement(self, elements, at_least):
        self.assertGreaterEqual(len(elements), at_least)
        others = [str(element) for element in elements if not element.agrees]
        self.assertLessEqual(len(others), len(elements) // 100, "\n".join(others))

    def test_dokuwiki(self):
        elements = []
        signed_in = f"u={apps.WIKI_USER}&p={apps.WIKI_PASSWORD}"
        with apps.dokuwiki() as url:
            for query in ("do=login", "do=register", "do=search&q=wiki", f"{signed_in}&do=edit", "do=media", "do=admin&page=config"):
                self.browser.open(f"{url}/doku.php?id=start&{query}")
                elements += compare(self.browser)
        self.assert_agreement(elements, 200)

    def test_swagger_ui(self):
        with apps.swagger_ui() as url:
            self.browser.open(url)
            for selector in (".opblock-summary-control", ".try-out__btn", ".parameters input"):
                self.browser.evaluate(CLICK_WHEN_THERE % selector)
            self.assert_agreement(compare(self.browser), 8)
