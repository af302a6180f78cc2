"""`--record` on `hag run` and `hag do`, and `hag replay`."""

import json
import re

from codegen.test_replay import PASSWORD, RECEIPT
from ai.lock.common import CLICKS, found, on
from ai.lock.common import done as done_with
from support.snapshot import read_page
from support.standin import StandIn
from codegen.targets.common import CHECKOUT, TargetTest

FORM = """<form action=/_/echo><label>User <input name=user></label><label>Pass <input type=password name=pass></label>
    <button id=enter>Enter</button></form>"""


def finders(done):
    """What the report says found each element."""
    return re.findall(r"^ *✓ (locator|fallback|healing|model) +(\w+)", done.stderr, re.M)


class Record(TargetTest):
    def setUp(self):
        super().setUp()
        self.serve(self.folder)
        self.page(FORM)

    def page(self, html):
        self.write("index.html", f"<!doctype html><title>Page</title>{CLICKS}{html}")

    def model(self, *moves):
        waiting = list(moves)

        def answer(request):
            move = waiting.pop(0)
            return move(read_page(request.text)) if callable(move) else move

        return self.enterContext(StandIn("compatible", answer)).env()

    def record(self, source, *arguments, **options):
        """Gives the statements of the recording, as a script."""
        self.run_script(source, "--record", "run.json", "--base-url", self.site.url, *arguments, env=self.settings, **options)
        self.assertNotIn(PASSWORD, (self.folder / "run.json").read_text())
        return self.hag("gen", "run.json").stdout.splitlines()[1:]

    def submitted(self):
        queries = [request.partition("/_/echo?")[2] for request in self.site.requests if "/_/echo?" in request]
        self.site.requests.clear()
        return queries

    def test_a_run_replays_and_heals(self):
        lines = self.record("""
            secret password
            open "/index.html"
            for field in xpath "//input[@name='user']" { fill field with "ada" }
            fill label "Pass" with password
            js "document.forms[0].user.value += '!'"
            click css "#enter"
            """)
        self.assertEqual(lines, [f'param base = "{self.site.url}"', "secret password", "", 'open "${base}/index.html"',
                                 'fill label "User" with "ada"', 'fill label "Pass" with password',
                                 "js \"document.forms[0].user.value += '!'\"", 'click button "Enter"'])
        sent = self.submitted()
        self.assertEqual(sent, [f"user=ada%21&pass={PASSWORD}"])
        self.page(FORM.replace(">Enter<", ">Enter (1)<"))
        done = self.hag("replay", "run.json", env=self.settings)
        self.assertEqual(self.submitted(), sent)
        self.assertEqual(finders(done), [("locator", "fill"), ("locator", "fill"), ("healing", "click")])
        self.assertIn("2 by their locator, 0 by a fallback, 1 by healing, 0 by a model", done.stderr)
        self.assertIn("HAG_SECRET_PASSWORD", self.hag("replay", "run.json", status=2).stderr)

    def test_no_form_of_a_secret_is_kept(self):
        self.settings["HAG_SECRET_TOKEN"] = "a b&c-token"
        lines = self.record("""
            secret token
            open "/index.html?t=${url_encode(token)}"
            fill label "User" with upper(token)
            focus label "Pass"
            type "hunter"
            press "2"
            """)
        self.assertNotRegex((self.folder / "run.json").read_text(), "(?i)c-token|hunter")
        self.assertEqual(lines[1:4], ["secret token", "secret password", "secret hidden"])
        self.assertEqual(lines[5:7], ['open "${base}/index.html?t=${url_encode(token)}"', 'fill label "User" with hidden'])
        self.assertRegex(lines[-1], "^(type|fill) .*password")

    def test_a_password_is_not_kept_however_its_field_shows_it(self):
        show = "<button onclick=\"this.previousSibling.firstElementChild.type = 'text'\">Show</button>"
        swap = "<button onclick=\"document.getElementById('w').outerHTML = '<input id=w>'\">Show</button>"
        cases = {"revealed": (f"<label>Word <input type=password></label>{show}", 'click button "Show"'),
                 "replaced": (f"<label>Word <input id=w type=password></label>{swap}", 'click button "Show"'),
                 "masked by a style": ("<label>Word <input style='-webkit-text-security: disc'></label>", ""),
                 "called one": ("<label>Word <input autocomplete=current-password></label>", "")}
        for name, (html, first) in cases.items():
            for entry in f'fill label "Word" with "{PASSWORD}"', f'focus label "Word"\ntype "{PASSWORD}"':
                with self.subTest(name, entry=entry):
                    self.page(html)
                    self.assertIn("secret password", self.record(f'open "/index.html"\n{first}\n{entry}'))

    def test_a_password_is_not_kept_when_the_focus_is_in_a_frame(self):
        self.write("inner.html", "<label>Word <input style='-webkit-text-security: disc'></label>")
        self.page("<iframe src=inner.html></iframe>")
        lines = self.record(f'open "/index.html"\nfocus label "Word" in css "iframe"\ntype "{PASSWORD}"')
        self.assertEqual(lines[-1], "type password")

    def test_a_filled_password_that_is_corrected_is_one_secret(self):
        lines = self.record(f'open "/index.html"\nfill label "Pass" with "{PASSWORD}x"\npress "Backspace"\npress "q"')
        self.assertEqual([line for line in lines if "password" in line or "press" in line],
                         ["secret password", 'fill label "Pass" with password'])

    def test_a_session_is_kept_as_one_in_each_test_that_uses_it(self):
        self.write("in.html", "<button onclick=\"document.cookie = 'user=ada'\">Sign in</button>")
        body = """{ open "/index.html"\nfill label "User" with "draft"
            try { session "bad" { open "/missing.html"\nfail "no" } } catch {}
            session "ada" { open "/in.html"\nclick button "Sign in" }\nclick button "Enter" }"""
        script = "\n".join(self.record(f'test "one" {body}\ntest "two" {body}'))
        self.assertEqual((script.count('session "ada" {'), script.count('click button "Sign in"')), (2, 2))
        self.assertNotIn("missing", script)
        self.site.requests.clear()
        self.hag("replay", "run.json", env=self.settings)
        self.assertEqual([sum(part in request for request in self.site.requests) for part in ("in.html", "user=draft")], [1, 2])
        self.assertEqual(self.hag("gen", "run.json", "--to", "playwright").stdout.count("await session(page, \"ada\""), 2)

    def test_the_boxes_of_a_pin_are_one_secret(self):
        self.page("<input type=password aria-label=First oninput='this.nextSibling.focus()'>" +
                  "<input type=password oninput='this.nextSibling?.focus()'>" * 3)
        lines = self.record('open "/index.html"\nfocus label "First"\nfor key in ["7", "3", "9", "4"] { press key }')
        self.assertEqual([line for line in lines if "password" in line], ["secret password", "type password"])

    def test_a_pin_that_is_filled_box_by_box_changes_no_other_text(self):
        self.page("".join(f"<label>Digit {n} <input type=password></label>" for n in (1, 2, 3)))
        fills = [f'fill label "Digit {n}" with ' for n in (1, 2, 3)]
        lines = self.record('open "/index.html"\n' + "".join(f'{fill}"{digit}"\n' for fill, digit in zip(fills, "121")))
        self.assertEqual(lines[0], f'param base = "{self.site.url}"')
        self.assertEqual(lines[-3:], [fill + name for fill, name in zip(fills, ["password", "password_2", "password_3"])])

    def test_each_test_is_kept_apart_and_a_failed_run_keeps_what_succeeded(self):
        lines = self.record("""
            test "one" { open "/index.html" }
            test "two" {
              open "/index.html"
              click button "Enter"
              click button "Missing" within 100ms
            }""", "--retries", "1", status=1)
        self.assertEqual(lines[2:], ['test "one" {', '  open "${base}/index.html"', "}", "",
                                     'test "two" {', '  open "${base}/index.html"', '  click button "Enter"', "}"])

    def test_files_are_named_from_the_recording(self):
        self.page("<input type=file aria-label=Photo>")
        self.run_script('open "index.html"\nupload "script.hag" into label "Photo"', "--record", "kept/run.json")
        self.assertIn('open "../index.html"\nupload "../script.hag" into', self.hag("gen", "kept/run.json").stdout)
        self.hag("replay", "kept/run.json")

    def test_a_script_is_not_recorded_over(self):
        self.assertIn("named like a script", self.run_script("print 1", "--record", "script.hag", status=2).stderr)
        self.assertEqual((self.folder / "script.hag").read_text(), "print 1")

    def test_only_a_recording_is_recorded_over(self):
        notes = self.write("notes.txt", "mine")
        self.assertIn("is not a recording", self.run_script("print 1", "--record", notes, status=2).stderr)
        self.assertEqual(notes.read_text(), "mine")
        for _ in "new", "again":
            self.run_script("print 1", "--record", "run.json")

    def test_a_task_replays_with_no_model(self):
        model = self.model(on("fill", "Pass", "textbox", text="{{password}}"), on("click", "Enter"),
                           done_with('fill label "Pass" with password\nclick button "Enter"\nexpect button "Enter" is hidden'))
        self.write("secrets.env", f"password={PASSWORD}")
        self.hag("do", "sign in", "--url", f"{self.site.url}/index.html", "--record", "task.json",
                 "--secrets-file", "secrets.env", env=model)
        self.assertNotIn(PASSWORD, (self.folder / "task.json").read_text())
        self.submitted()
        done = self.hag("replay", "task.json", env=self.settings)
        self.assertEqual(finders(done), [("locator", "fill"), ("locator", "click")])
        self.assertEqual(self.submitted(), [f"user=&pass={PASSWORD}"])

    def test_a_model_finds_what_healing_cannot(self):
        self.record('open "/index.html"\nclick button "Enter"')
        self.page("<button data-does=go>Proceed</button>")
        self.hag("replay", "run.json", "--frozen", "--timeout", "1s", status=1)
        done = self.hag("replay", "run.json", "--timeout", "3s", env=self.model(lambda page: found(page.one("button").ref)))
        self.assertEqual(finders(done), [("model", "click")])
        self.assertTrue(any(request.endswith("/did/go") for request in self.site.requests))

    def test_a_fallback_is_told_from_the_locator(self):
        steps = [{"type": "navigate", "url": f"{self.site.url}/index.html"},
                 {"type": "hover", "selectors": [["aria/Enter[role=\"button\"]"], ["#enter"]]},
                 {"type": "click", "selectors": [["#gone"], ["#enter"]]}]
        done = self.hag("replay", self.write("flow.json", json.dumps({"title": "Flow", "steps": steps})))
        self.assertEqual(finders(done), [("locator", "hover"), ("fallback", "click")])

    def test_another_tools_recording_runs_with_its_own_password(self):
        self.open_shop()
        done = self.hag("replay", CHECKOUT, "--param", f"base={self.site.url}")
        self.assertEqual(self.receipts(), [RECEIPT])
        self.assertNotIn(PASSWORD, done.stderr)
        self.assertIn("did you mean `base`", self.hag("replay", CHECKOUT, "--param", "bse=x", status=2).stderr)
