"""Screenshot comparison on real applications. The test writes its baselines, since they depend on a machine's fonts."""

import json

from support import HagTest, apps

WIKI = """
    secret password

    test "a page of the wiki" {
      open "/doku.php?id=start&do=login"
      fill label "Username" with "ada"
      expect looks_like("login.png", {mask: css ".docInfo"})
      fill label "Password" with password
      click button "Log In"
      open "/doku.php?id=prices"
      expect looks_like("prices.png", {full_page: true, mask: css ".docInfo"}) within 5s
      expect looks_like("header.png", css "#dokuwiki__header")
    }
"""


class Screenshots(HagTest):
    def visit(self, price, *arguments, status=0):
        """Each wiki is new, so its port and its pages' times differ."""
        page = f"====== Prices ======\n\n^ Item ^ Price ^\n| Lamp | {price} |\n| Vase | 12.00 |\n"
        with apps.dokuwiki({"data/pages/prices.txt": page}) as base:
            # Without the switch, Chromium draws a phone's small text in either of two ways.
            return self.run_script(WIKI, "--base-url", base, "--browser-arg=--disable-font-subpixel-positioning", *arguments,
                                   status=status, env={"HAG_SECRET_PASSWORD": apps.WIKI_PASSWORD})

    def test_dokuwiki_looks_the_same_until_one_digit_changes(self):
        self.write("hag.json", json.dumps({"projects": {"desktop": {}, "phone": {"device": "Pixel 7"}}}))
        self.assertEqual(self.visit("26.00", "--update-screenshots").stderr.count("written: "), 6)
        self.visit("26.00")
        failed = self.visit("28.00", status=1).stderr
        for project in "desktop", "phone":
            self.assertIn(f"the page does not look like screenshots/{project}/prices.png", failed)
