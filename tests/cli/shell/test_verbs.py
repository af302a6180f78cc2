"""Each verb and each form of selector."""

import json
import os
import pty
import struct
import subprocess

from cli.shell.common import ShellTest
from support import HAG, environment


def png_size(path):
    return struct.unpack(">II", path.read_bytes()[16:24])


class Verbs(ShellTest):
    def assert_logs(self, *steps):
        for *arguments, logged in steps:
            with self.subTest(arguments):
                self.assertEqual(self.out(*arguments), "")
                self.hag("wait", f'css "#log" containing /^{logged}$/')

    def test_going_and_reading(self):
        self.assertEqual(self.open(), f"Workbench\n{self.site.url}/index.html")
        self.assertEqual(self.out("get", "text", "h1"), "Workbench")
        self.assertIn("ready Issues", self.out("get", "text"))
        self.assertEqual(self.out("get", "html", "#panel"), '<div style="height: 500px">Tall</div>')
        self.assertEqual(self.data("get", "attr", "#agree", "type"), {"value": "checkbox"})
        self.assertEqual(self.data("get", "box", "#panel > div")["box"]["height"], 500)
        self.assertEqual(self.out("get", "style", "#panel > div", "height"), "500px")
        self.assertEqual(self.data("get", "property", "#agree", "checked"), {"value": False})
        self.assertEqual(self.out("get", "text", "role heading being level 1 not containing /x/"), "Workbench")
        self.assertEqual(self.data("get", "count", "a"), {"count": 2})
        self.hag("click", "text=Issues")
        self.assertEqual(self.out("get", "url"), f"{self.site.url}/other.html")
        self.assertEqual(self.data("back")["title"], "Workbench")
        self.assertEqual(self.data("forward")["title"], "Other")
        self.site.requests.clear()
        self.hag("reload")
        self.assertRegex(self.site.requests[0], "/other.html$")
        self.assertEqual(self.data("get", "title"), {"title": "Other"})

    def test_acting(self):
        self.open()
        (self.folder / "sub").mkdir()
        self.write("sub/a.txt", "a")
        self.write("sub/b.txt", "b")
        self.hag("fill", "#name", "-5")
        self.hag("type", "#name", "--", "--json")
        self.hag("type", "!")
        self.assertEqual(self.out("get", "value", "#name"), "-5--json!")
        self.hag("fill", "#name", "Ada")
        self.hag("dialog", "accept")
        self.assert_logs(("press", "Enter", "entered Ada"), ("click", "text=Submit", "clicked"),
                         ("press", "#name", "Enter", "entered Ada"), ("doubleclick", "text=Submit", "double"),
                         ("rightclick", "text=Submit", "right"), ("hover", "#spinner", "hovered"),
                         ("click", "text=Confirm", "yes"), ("select", "#colours", "Red", "b", "r,b"),
                         ("tick", "#agree", "agree true"), ("untick", "#agree", "agree false"),
                         ("drag", "#card", "#bin", "dropped"), ("scroll", "down", "#panel", "panel 50"),
                         ("scroll", "up", "20", "#panel", "panel 30"), ("scroll", "down", "page 720"),
                         ("scroll", "down", "80", "page 800"), ("scroll", "top", "page 0"),
                         ("scroll", "to", "#end", r"page 2\d{3}"))
        self.hag("upload", "#files", "a.txt", "b.txt", cwd=self.folder / "sub")
        self.hag("scroll", "top")
        self.assertIn("a.txt", self.out("get", "value", "#files"))

    def test_selectors(self):
        self.open()
        [ref] = self.refs('button "Submit"')
        for selector in (ref, "[data-kind]", "css=[data-kind]", "//button[1]", "(//button)[1]", "xpath=//button[1]",
                         'text="Submit"', "text=submit", 'text*="Sub"', 'role=button name="Submit"',
                         "role=button[name='Submit']", "role=button name*=ubm", 'button "Submit"', "role button first",
                         'button /^sub/i in css "body"', '(css "#none" | text "Submit")'):
            with self.subTest(selector):
                self.assertEqual(self.out("get", "text", selector), "Submit")
        self.assertEqual(self.out("get", "text", "role=link", "name=Issues"), "Issues")
        self.assertEqual(self.out("get", "text", "text*=(new"), "Issues (new tab)")
        self.assertEqual(self.out("get", "count", "label input"), "2")
        for selector, said in (("role=buton", "did you mean `button`"), ('button "Submit', "cannot read the locator"),
                               ("@two", "not a reference"), ("", "empty"), ("a[", "a[")):
            self.assertIn(said, self.hag("click", selector, status=2).stderr)
        self.assertIn('try: link "Issues"', self.hag("click", "a", "--timeout", "200", status=1).stderr)

    def test_snapshots(self):
        self.open()
        whole, controls = self.out("snapshot"), self.data("snapshot", "-i")
        self.assertRegex(whole, r'(?m)^- heading "Workbench" \[ref=e\d+\]')
        self.assertNotIn("heading", controls["snapshot"])
        self.assertIn({"role": "textbox", "name": "Name"}, controls["refs"].values())
        self.assertNotIn("Submit", self.out("snapshot", "--selector", "#panel"))

    def test_a_reference_never_lands_on_another_element(self):
        for page in ("list.html", "list.html?recycle"):
            self.open(page)
            ada, grace, _ = self.refs('button "Delete"')
            self.hag("click", ada)
            for gone in (ada, grace):
                self.assertIn(f"{gone} is no longer on the page", self.hag("click", gone, status=1).stderr)
            self.assertEqual(self.out("get", "text", "#log"), "Ada")
        [grace, _] = self.refs('button "Delete"')
        self.hag("reload")
        self.assertNotIn(grace, self.refs('button "Delete"'))
        self.hag("click", grace, status=1)
        self.assertIn("no snapshot", self.hag("click", "@e999", status=1).stderr)

    def test_waiting(self):
        for arguments in (["--text", "arrived"], ["#spinner", "--hidden"], ["--url", "#done"], ["text*=ived la"]):
            self.open()
            self.assertIn("gave up after 100ms", self.hag("wait", *arguments, "--timeout", "100", status=1).stderr)
            self.hag("click", 'button "Later"')
            self.hag("wait", *arguments, "--timeout", "1m")
            self.assertEqual(self.out("get", "text", "#log"), "arrived late")
        self.assertIn("wait 20ms", self.hag("wait", "20").stderr)

    def test_tabs(self):
        self.open()
        self.hag("click", "text*=new tab")
        self.assertEqual(self.data("tab", "switch", "other")["title"], "Other")
        self.assertEqual(self.data("tab", "new", f"{self.site.url}/list.html")["title"], "People")
        self.assertEqual(self.data("tab", "1")["title"], "Workbench")
        self.assertRegex(self.out("tab"), r'^\* 1 "Workbench" http.*\n  2 "Other" .*\n  3 "People" ')
        self.hag("tab", "close")
        self.assertEqual([(tab["title"], tab["active"]) for tab in self.data("tab", "list")["tabs"]],
                         [("Other", False), ("People", True)])

    def test_pictures(self):
        self.open("index.html", "--window-size", "800x500")
        self.hag("screenshot", "plain.png")
        self.hag("screenshot", "--selector", "#panel", "panel.png")
        self.hag("screenshot", "--full", "full.png")
        self.assertRegex(self.out("screenshot", "--annotate", "marked.png"), r'button "Submit" \[ref=e\d+\]')
        self.hag("screenshot", "after.png")
        self.hag("pdf", "page.pdf")
        plain, panel, full, marked, after = (self.folder / f"{name}.png"
                                             for name in ("plain", "panel", "full", "marked", "after"))
        self.assertEqual([png_size(one) for one in (plain, panel, marked)], [(800, 500), (784, 51), (800, 500)])
        self.assertGreater(png_size(full)[1], 3000)
        self.assertGreater(marked.stat().st_size, plain.stat().st_size)
        self.assertEqual(after.read_bytes(), plain.read_bytes())
        self.assertEqual((self.folder / "page.pdf").read_bytes()[:5], b"%PDF-")

    def test_state_outlives_a_session_in_a_file_or_a_profile(self):
        self.open("other.html", "--user-data-dir", "profile")
        self.hag("click", "button")
        self.hag("save", "state.json")
        self.hag("close")
        self.hag("load", "state.json", "--session", "file")
        for flags in (["--session", "file"], ["--user-data-dir", "profile"]):
            self.open("other.html", *flags)
            self.assertEqual(self.out("get", "text", "#kept", *flags), "stored who=ada 1280x720")

    def test_wrong_calls_start_nothing(self):
        for arguments, said in ((["get"], "write: hag get title"), (["fill", "#name"], "needs SELECTOR TEXT"),
                                (["click", "button", "Save"], "too many operands"), (["clik", "a"], "did you mean `click`"),
                                (["snapshot", "--jsn"], "did you mean `--json`"), (["back", "--session"], "needs a NAME"),
                                (["back", "--session", "../up"], "cannot name a session"),
                                (["back", "--timeout", "soon"], "--timeout needs a duration"),
                                (["back", "--engine", "gecko"], "--engine needs"), (["export"], "is not running"),
                                (["check", "@e2"], "try: hag tick @e2"), (["uncheck", "@e2"], "try: hag untick")):
            self.assertIn(said, self.hag(*arguments, status=2).stderr)
        reply = json.loads(self.out("fill", "--json", status=2))
        self.assertEqual((reply["success"], reply["data"], reply["hints"]), (False, None, ["write: hag fill SELECTOR TEXT"]))
        self.assertEqual(list(self.sockets.glob("*")), [])

    def test_help_names_every_verb(self):
        words = self.out("--help").partition("VERB --help`):")[2].split()
        self.assertLessEqual({"open", "tick", "export", "stream", "ai"}, set(words))
        for word in words:
            self.assertIn(f"hag {word}", self.out(word, "--help"))

    def test_a_page_cannot_command_a_terminal(self):
        self.hag("open", "data:text/html,<p>a%1B[2Jb")
        screen, terminal = pty.openpty()
        subprocess.run([HAG, "get", "text", "p"], stdout=terminal, env=environment(TMPDIR=str(self.folder)), check=True)
        shown = os.read(screen, 100)
        os.close(screen)
        os.close(terminal)
        self.assertIn(b"[2Jb", shown)
        self.assertNotIn(b"\x1b", shown)
