"""Where Playwright's own rules differ from hag's, a generated test keeps to hag's."""

import json
import shutil

from codegen.targets.common import HERE
from external.peers.test_playwright import PlaywrightTest
from language.parallel.common import Shop

SAID = '\nprint text of css "#said"'
FAILS = None

# Steps, and what they print unless they fail.
CASES = [
    ('fill label "Timer" with "a"\nclick button "Send"', FAILS),
    ('fill label "Answer" with "a"' + SAID, FAILS),
    ('fill label "Blur" with "a"\ntry { click button "Send" } catch { print "stopped" }' + SAID, "stopped\nnothing\n"),
    ('fill label "Timer" with "a"\nprint len(value of label "Timer")\nclick button "Send"' + SAID, "0\nsent\n"),
    ('fill label "Day" with "2031-02-03"' + SAID, "2031-02-03\n"),
    ('fill label "Search" with "a"' + SAID, "found a\n"),
    ('click button "Chain"' + SAID, "chained\n"),
    ('click button "Chain"\nexpect text of css "#said" == "nothing" within 1s', FAILS),
    ('click button "Save"\nexpect text "Saving…" is visible' + SAID, "Saved\n"),
    ('click button "Hang"\nprint text of css "#said" within 1s', FAILS),
    ('ignore_requests("/_/hang")\ncontext "bob" { open "/alike.html" }\nclick button "Hang"' + SAID + " within 1s", "nothing\n"),
    ('click button "Redirect"\nprint page.title', "Verdicts\n"),
    ('click button "Toast"' + SAID, "toast\n"),
    ('click link "Dead"', FAILS),
    ("forward", FAILS),
    ('print [js "const a = await 1; a + 1", js "return 3", js "{a: 1}", js "() => 4", js "new DOMRect(1, 2).y", js "/a/"]',
     '[2, 3, {a: 1}, 4, 2, "/a/"]\n'),
    ('js "new Promise(() => {})" within 1s', FAILS),
    ('print [count of text "Total 5", count of text /^LOUD$/, count of css ".total" containing "was"]', "[1, 1, 0]\n"),
    ('print all (role cell first in role row) map text of it', '["a", "c"]\n'),
    ('let people = all css "li"\nclick button "Sort"\nprint people map text of it', '["Ada", "Bo"]\n'),
    ('click button "Pay" in css "iframe"' + SAID + '\nclick (button "PAY" | button "Pay") in css "iframe"' + SAID, "Pay\nPAY\n"),
    ('fill (label "Absent" | label "Card" in css "iframe") with "42"\nprint value of label "Card" in css "iframe"', "42\n"),
    ('select "Pear" from combobox "Fruit"' + SAID, "Pear\n"),
    ('let heading_ = css "h1"\nnew tab "/verdicts.html"\nprint text of heading_', "ERROR\n"),
    ('click link "Popup"\nswitch tab "**/*" + "?popup"\nclick button "Close"\nclick button "Send"\nprint page.url contains "popup"', "false\n"),
    ('let kind = "html"\nprint (response "**/ali*.{css,${kind}}" { reload }).status', "200\n"),
    ('print [(cell "a" | text /b/) first in role row containing "a", all css "li"]',
     '[(cell "a" | text /b/) first in role row containing "a", [css "li" first, css "li" nth 2]]\n'),
]


class Alike(PlaywrightTest):
    def both(self, source, *flags, status=1):
        """What each test printed, or None if it failed, which must be the same in hag and in Playwright."""
        self.write("alike.hag", source)
        self.settings["HAG_BASE_URL"] = self.site.url
        ran = self.hag("run", "alike.hag", "--json", "alike.json", "--jobs", "1", *flags, status=status, env=self.settings)
        self.ours = list(self.site.requests)
        self.site.requests.clear()
        self.hag("gen", "alike.hag", "-o", "alike.spec.ts")
        results, printed = self.play(status=1)
        verdicts = [test["status"] == "passed" for test in json.loads((self.folder / "alike.json").read_text())["tests"]]
        errors = [result.get("error", {}).get("message") for result in results]
        self.assertEqual(([result["status"] == "passed" for result in results], printed), (verdicts, ran.stdout), errors)
        return ["".join(part["text"] for part in result["stdout"]) if result["status"] == "passed" else None for result in results]

    def test_steps_and_reads(self):
        self.serve(HERE / "tour")
        found = self.both("".join(f'test "{at}" {{\nopen "/alike.html"\n{steps}\n}}\n' for at, (steps, _) in enumerate(CASES)))
        self.assertEqual(list(zip([steps for steps, _ in CASES], found)), CASES)

    def test_set_up_and_signing_in_happen_once_whatever_fails(self):
        shutil.copy(HERE / "tour/alike.html", self.folder)
        self.serve(self.folder)
        found = self.both("""
            secret password
            let made = {status: http_get("/_/echo?set-up").status, "2": /a+/i, wait: 2s, send: button "Send"}
            let word = password + "!"
            before each {
              session "ada" {
                open "/alike.html?sign-in"
                js "sessionStorage.token = 'in the tab'; localStorage.name = 'Ada'"
              }
              open "/alike.html"
            }
            test "fails" { fail "on purpose" }
            test "after it" {
              click made.send
              print [made, word == "${password}!", js "[sessionStorage.token, localStorage.name]"]
              js "sessionStorage.clear()"
              reload
              print js "sessionStorage.length"
            }""")
        self.assertEqual(found, [None, '[{status: 200, "2": /a+/i, wait: 2s, send: button "Send"}, true, ["in the tab", "Ada"]]\n0\n'])
        for requests in self.ours, self.site.requests:
            self.assertEqual([line.partition("?")[2] for line in requests if "?" in line], ["set-up", "sign-in"])
        for kept in self.folder.glob("test-results/.once-*"):
            self.assertNotIn(self.settings["HAG_SECRET_PASSWORD"].encode(), kept.read_bytes())

    def test_a_parallel_loop_keeps_what_was_emulated(self):
        self.serve(HERE / "tour")
        found = self.both("""
            test "emulated" {
              emulate({device: "Pixel 7", time_zone: "Asia/Tokyo"})
              print parallel for n in [1, 2] {
                open "/alike.html"
                js "addEventListener('touchend', () => (document.title = 'tapped'))"
                click button "Send"
                return [page.title, text of css "#said", js "[screen.width, Intl.DateTimeFormat().resolvedOptions().timeZone]"]
              }
            }
            test "offline" {
              throttle({offline: true})
              parallel for n in [1] { open "/alike.html" }
            }""")
        self.assertEqual(found, ['[["tapped", "sent", [412, "Asia/Tokyo"]], ["tapped", "sent", [412, "Asia/Tokyo"]]]\n', None])

    def test_a_parallel_loop_takes_over_its_surroundings_and_gives_none_back(self):
        self.write("page.html", "<p>real</p>")
        self.site = self.enterContext(Shop(self.folder))
        self.settings = {}
        seen = 'js "[new Date().getFullYear(), document.body.innerText, navigator.language, window.mark ?? 0]"'
        loop = 'parallel for n in [1] {{\n{}\nopen "/page.html"\nreturn ' + seen + "\n}}"
        changes = 'set_clock("2031-06-01T00:00:00Z")\nstub("**/page.html", {body: "stubbed"})\nemulate({locale: "fr"})\ninit_script("window.mark = 1")'
        tests = [f"{changes}\nprint {loop.format('')}",
                 f'set_clock("2020-06-01T00:00:00Z")\nprint {loop.format(changes)}\nreload\nprint {seen}',
                 'set_headers({"X-Team": "red"})\nprint parallel for n in [1] {\nopen "/item/1"\nreturn text of css "p" contains "red"\n}',
                 'parallel for n in [1] {\nopen "/page.html?item"\nthrottle({offline: true})\n}\nreload\nprint len(requests("?item"))',
                 'dialog accept\nprint parallel for n in [1] {\nopen "/page.html"\nreturn js "confirm()"\n}\nprint js "confirm()"',
                 'parallel for n in [1] { open "/page.html" }\nset_clipboard("mine")\nprint clipboard()',
                 'parallel for n in [1] { open "/page.html" }\nprint clipboard()',
                 'parallel for n in [1] {\nopen "/page.html"\nset_clipboard("theirs")\n}',
                 'parallel for n in [1, 2] {\nopen "/page.html"\nscreenshot "one.png"\n}']
        found = self.both("".join(f'test "{at}" {{\nopen "/page.html"\n{steps}\n}}\n' for at, steps in enumerate(tests)), status=2)
        self.assertEqual(found[0], '[[2031, "stubbed", "fr", 1]]\n')
        self.assertRegex(found[1], r'\n\[2020, "real", "[^f].*", 0\]\n')
        self.assertEqual(found[2:], ["[true]\n", "0\n", "[false]\ntrue\n", "mine\n", None, None, None])

    def test_retries_that_are_computed(self):
        self.serve(self.folder)
        self.settings["HAG_PARAM_TRIES"] = "2"
        self.both("""
            param tries = 0
            let usual = {retries: tries - 1, tags: "slow"}
            test "a" using {retries: tries} { expect http_post("/_/echo?a").status == 0 }
            test "b" using usual { expect http_post("/_/echo?b").status == 0 }""")
        for requests in self.ours, self.site.requests:
            self.assertEqual("".join(sorted(line.partition("?")[2][:1] for line in requests)), "aaabb")

    def test_long_integers(self):
        self.write("page.html", "<input><p>9,007,199,254,740,993</p>")
        self.write("order.json", '{"id": 9007199254740993, "state": "open"}')
        self.serve(self.folder)
        self.settings["HAG_PARAM_GIVEN"] = "9007199254740995"
        passing = [
            'let n = number(text of css "p")\nfill css "input" with n + 2\nprint [value of css "input", -n, n / 3, n / 2, n - n, n * 0.5, n % 10]',
            'print [given + 1, abs(-id) - 1, sum([id, id]) / 2, round(id, -2), ceil(id) == id, [1e20] == [100000000000000000000], id / 1e15 * 1s]',
            'print [js "typeof n + (n + 1n)" using {n: id}, (js "[2 ** 62]")[0] + 1, (js "1e20") + 1, 3 * 3002399751580331 * 512, 1 / 1e5]',
            'output [parse_json(\'{"digits": "1", "a": "9007199254740993", "b": [9007199254740991, -9007199254740992]}\'), 1e20, 1 / 1e5, /a/i, 1s]',
            'write_json("a.json", [id])\nwrite_csv("a.csv", [[-id]])\nprint [read_json("a.json"), read_text("a.csv")]',
            'patch_response("**/order.json", {json: {next: id + 1}})\nprint js "fetch(\'/order.json\').then((one) => one.text())"',
            'init_script("window.kept = typeof n + n", {n: id})\nreload\nprint js "kept"',
            'try { range(id, id + 2) } catch { print "too long" }\ntry { print id * 1e308 } catch { print "too large" }',
        ]
        failing = ["expect id == id - 1", "print id % 0", "print count of text (id)",
                   "print [1][id]", 'print id + parse_json(\'"1"\')', "print random_integer(1, id)"]
        found = self.both('param given = 1\nlet id = http_get("/order.json").json.id\n' +
                          "".join(f'test "{at}" {{\nopen "/page.html"\n{steps}\n}}\n' for at, steps in enumerate(failing + passing)), status=2)
        self.assertEqual([printed is None for printed in found], [True] * len(failing) + [False] * len(passing))

    def test_a_step_keeps_to_its_fingerprint(self):
        form = "<h1>Cart</h1><p id=said></p>" + "".join(f'<button id={id} onclick="said.textContent = textContent">{{}}</button>' for id in "ab")
        self.write("moved.html", form.format("Place order", "Delete account"))
        self.write("gone.html", form.format("Place order", "Delete account"))
        self.serve(self.folder)
        source = "".join(f'test "{name}" {{\nopen "/{name}.html"\nclick css "#a" within 2s{SAID}\n}}\n' for name in ("moved", "gone"))
        self.hag("run", self.write("alike.hag", source), "--heal", env={"HAG_BASE_URL": self.site.url})
        self.write("moved.html", form.format("Delete account", "Place order"))
        self.write("gone.html", form.format("Delete account", "Help"))
        self.assertEqual(self.both(source, "--heal", "--frozen"), ["Place order\n", None])
