"""A password that nobody declared stays out of what a run and a shell show."""

import json
import re

from cli.shell.common import ShellTest

PASSWORD = "plum-Otter-73"
PAGE = """<title>Sign in</title><label>User <input id=user></label>
    <label>Word <input id=word type=password oninput="this.setAttribute('value', this.value)"></label>
    <label>Key <input id=key type=password value=issued-key></label>
    <button onclick="word.type = 'text'">Show</button><button onclick="note.textContent = `Got ${word.value}.`">Echo</button>
    <p id=note style="width: 400px; height: 20px"></p>"""


class Passwords(ShellTest):
    def setUp(self):
        super().setUp()
        self.write("page.html", PAGE)

    def go(self, source, word=PASSWORD, **options):
        return self.run_script(f'param word\nopen "page.html"\nfill label "Word" with word\n{source}', "--json", "report.json",
                               env={"HAG_PARAM_WORD": word}, **options)

    def test_an_echo_is_in_no_print_output_error_or_report(self):
        done = self.go('click button "Echo"\nprint text of css "#note"\noutput upper(text of css "#note")\n'
                       'expect text of css "#note" == "" within 50ms', status=1)
        self.assertEqual(done.stdout, 'Got ***.\n"***"\n')
        self.assertNotIn(PASSWORD, done.stderr + (self.folder / "report.json").read_text())

    def test_the_picture_of_a_failure_does_not_depend_on_the_password(self):
        for clicks, words in [(["Show", "Echo"], [PASSWORD, "pear-Stoat-19"]), (["Show"], ["123", "987"])]:
            pictures = set()
            for word in words:
                self.go("".join(f'click button "{name}"\n' for name in clicks) + 'fail "stop"', word, status=1)
                pictures.add(next(self.folder.glob("hag-results/*/failure.png")).read_bytes())
            self.assertEqual(len(pictures), 1, words)

    def test_a_short_one_is_hidden_by_its_field_and_spoils_nothing_else(self):
        done = self.go('fill label "User" with "room 12"\nclick button "Show"\nexpect value of label "Word" == "12"\n'
                       'print value of label "Word"\nprint attr "value" of label "Word"\nprint trim(value of label "Word")\n'
                       'print value of label "User"\nprint value of label "Key"', "12")
        self.assertEqual(done.stdout.splitlines(), ["***", "***", "***", "room 12", "issued-key"])

    def test_an_ordinary_one_leaves_in_nothing_and_is_computed_with_as_it_is(self):
        for word in ["otter", "4711"]:
            done = self.go('click button "Echo"\nlet said = trim(text of css "#note")\nexpect said == "Got ${word}."\n'
                           'print said\noutput [said, len(split(said, " ")), split(said, " ")[0]]\nwrite_text("said.txt", said)',
                           word, status=2)
            self.assertEqual(done.stdout, 'Got ***.\n["Got ***.",2,"Got"]\n')
            self.assertNotRegex(done.stderr + (self.folder / "report.json").read_text(), f"Got {word}")
            self.assertFalse((self.folder / "said.txt").exists())

    def test_one_that_is_also_the_users_name_stays_data(self):
        done = self.run_script('open "page.html"\nfill label "User" with "admin"\nfill label "Word" with "admin"\n'
                               'output value of label "User"\nwrite_text("user.txt", value of label "User")')
        self.assertEqual([done.stdout, (self.folder / "user.txt").read_text()], ['"admin"\n', "admin"])

    def test_only_the_whole_of_one_that_goes_in_bit_by_bit_is_hidden(self):
        self.write("pin.html", "<input type=password>" * 4)
        for steps in ['press digit on css "input" first', 'fill css "input" nth (number(digit) - 4) with digit']:
            done = self.run_script(f'open "pin.html"\nfor digit in split("5678", "") {{ {steps} }}\nprint "5 567 ${{5677 + 1}}"')
            self.assertEqual(done.stdout, "5 567 ***\n")

    def test_the_scripts_own_pictures_do_not_depend_on_the_password(self):
        self.write("page.html", PAGE + """<style>@media screen { #slip { display: none } }</style><p id=slip></p><a id=link>Again</a>
            <script>word.onchange = () => { document.title = slip.textContent = word.value; link.href = `https://shop.example/?p=${word.value}` }</script>""")
        kept = []
        for word in [PASSWORD, "otter"]:
            self.go('click button "Show"\nclick button "Echo"\nscreenshot "view.png"\nscreenshot "all.jpg" using {full_page: true}\n'
                    'screenshot "note.png" of css "#note"\npdf "page.pdf"\nexpect page.title == word\nexpect css "#note" is visible', word)
            files = [(self.folder / name).read_bytes() for name in ["view.png", "all.jpg", "note.png", "page.pdf"]]
            kept.append(files[:3] + [re.sub(rb"\(D:.*?\)", b"", files[3])])
        self.assertEqual([one == other for one, other in zip(*kept)], [True] * 4)

    def test_the_same_at_a_shell(self):
        self.hag("open", "page.html")
        self.hag("fill", "#user", "room 12")
        self.hag("fill", "#word", "12")
        self.assertEqual([self.out("get", "value", "#word"), self.data("get", "attr", "#word", "value")["value"],
                          self.out("get", "value", "#user")], ["***", "***", "room 12"])
        self.assertIn('value="***"', self.out("get", "html"))

    def test_the_script_may_hand_out_a_password_of_its_own(self):
        done = self.go('expect value of label "Word" == word\noutput {word: word}\nwrite_text("kept.txt", word)')
        self.assertEqual([json.loads(done.stdout)["word"], (self.folder / "kept.txt").read_text()], [PASSWORD] * 2)

    def test_a_field_that_a_script_reveals_first(self):
        done = self.run_script('open "page.html"\njs "word.type = \'text\'"\nfill label "Word" with "a" + "bc"')
        self.assertIn('fill label "Word" with ***', done.stderr)

    def test_a_field_that_comes_late_and_is_replaced(self):
        self.write("late.html", """<button onclick="box.innerHTML = '<input id=w type=password>'">Begin</button><p id=box></p>
            <button onclick="w.outerHTML = '<input id=w>'">Show</button>""")
        done = self.run_script('open "late.html"\nclick button "Begin"\nclick button "Show"\nfill css "#w" with "abc"')
        self.assertIn('fill css "#w" with ***', done.stderr)
