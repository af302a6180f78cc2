"""What a failed step tells the user, and the files that steps write."""

import json
import struct

from support import HagTest

PAGE = """
    <table>
      <tr><td>Ada</td><td><button>Delete</button></td></tr>
      <tr><td>Grace</td><td><button>Delete</button></td></tr>
    </table>
    <a href="#">Sign in</a> <label>E-mail address <input></label>
    <div id="swatch" style="width:120px; height:45px; margin-top:2000px; background:teal"></div>
    """


class Reports(HagTest):
    def setUp(self):
        super().setUp()
        self.write("page.html", PAGE)

    def error_of(self, step):
        log = self.run_script(f'open "page.html"\n{step} within 500ms\n', status=1).stderr
        return log[log.index("error:"):]

    def test_rivals_are_listed_with_locators_that_work(self):
        error = self.error_of('click button "Delete"')
        self.assertIn("error: 2 buttons match, and click needs one\n  --> script.hag:2:7", error)
        hints = [line.split("try: ")[1] for line in error.splitlines() if "try: " in line]
        self.assertEqual([("Ada" in hint, "Grace" in hint) for hint in hints], [(True, False), (False, True)])
        self.run_script('open "page.html"\n' + "".join(f"click {hint}\n" for hint in hints))

    def test_the_nearest_name_is_given(self):
        self.assertIn('the nearest on the page is link "Sign in"', self.error_of('click button "Sign in"'))
        self.assertIn('the nearest on the page is label "E-mail address"', self.error_of('fill label "Email" with "a"'))
        self.assertIn('the nearest on the page is text "Grace"', self.error_of('expect text of text "Grase" == ""'))

    def test_the_part_of_a_locator_that_fails_is_named(self):
        self.assertIn('css "tr" has 2 visible matches, none containing "Bo"',
                      self.error_of('click button "Delete" in css "tr" containing "Bo"'))

    def test_a_wrong_selector_or_key_is_a_mistake_in_the_script(self):
        for step, message in (('click css "a["', "is not a valid CSS selector"), ('click xpath "//a["', "is not an XPath"),
                              ('press "Entr"', "did you mean `Enter`?"), ('open "nowhere.html"', "there is no file")):
            self.assertIn(message, self.run_script(f'open "page.html"\n{step}', status=2).stderr)

    def test_pictures_have_the_size_of_what_they_show(self):
        self.run_script("""
            open "page.html"
            screenshot "view.png"
            screenshot "whole.png" using {full_page: true}
            screenshot "parts/swatch.png" of css "#swatch"
            screenshot "view.jpg"
            pdf "page.pdf"
            """)
        size = {name: struct.unpack(">II", (self.folder / f"{name}.png").read_bytes()[16:24])
                for name in ("view", "whole", "parts/swatch")}
        self.assertEqual((size["view"], size["parts/swatch"]), ((1280, 720), (120, 45)))
        self.assertGreater(size["whole"][1], 2045)
        self.assertEqual((self.folder / "view.jpg").read_bytes()[:2], b"\xff\xd8")
        self.assertEqual((self.folder / "page.pdf").read_bytes()[:4], b"%PDF")

    def test_a_session_file_is_private_and_versioned(self):
        self.run_script('save session "session.json"')
        saved = self.folder / "session.json"
        self.assertEqual(json.loads(saved.read_text()), {"version": 1, "cookies": [], "origins": []})
        self.assertEqual(saved.stat().st_mode & 0o777, 0o600)
        for text, message in (('{"version": 3, "cookies": []}', "newer hag"), ('{"cookies": [{"value": "hunter2', "line 1")):
            saved.write_text(text)
            log = self.run_script('load session "session.json"', status=1).stderr
            self.assertIn(message, log)
            self.assertNotIn("hunter2", log)
