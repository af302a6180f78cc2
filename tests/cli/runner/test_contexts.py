"""Several users in one test, with `context`."""

import json

from cli.runner.common import REPORT, RunnerTest
from cli.runner.test_sessions import HOME, LIBRARY, LOGIN
from support.site import Site


class Contexts(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("site/login.html", LOGIN)
        self.write("site/home.html", HOME)
        self.write("site/list.html", "<button onclick='remove()'>One</button><button onclick='remove()'>Two</button>")
        self.write("lib.hag", LIBRARY)
        self.site = self.enterContext(Site(self.folder / "site"))
        self.write("hag.json", json.dumps({"base_url": self.site.url, "locale": "de-DE"}))

    def test_each_keeps_its_user_and_its_page_until_the_test_ends(self):
        done = self.run_script("""
            import "lib.hag"
            test "both" {
              sign_in("ada")
              show()
              context "bob" {
                sign_in("bob")
                show()
                js "window.mark = navigator.language"
                context "guest" { show() }
              }
              show()
              context "bob" { print js "window.mark" }
            }
            test "next" { context "bob" { show() } }
        """, "--jobs", "1")
        self.assertEqual(done.stdout.splitlines(),
                         ["user=ada ada!", "user=bob bob!", "nobody undefined", "user=ada ada!", "de-DE", "nobody undefined"])
        self.assertRegex(done.stderr, r'\n    context "guest"\n      ✓ open')

    def test_a_failure_names_and_shows_its_context_and_after_each_has_the_tests_own(self):
        done = self.run_script("""
            after each { print page.url contains "home" }
            test "fails" {
              open "/home.html"
              context "bob" {
                open "/list.html"
                viewport 300, 200
                fail "no luck"
              }
            }
        """, *REPORT, status=1)
        self.assertEqual(done.stdout, "true\n")
        self.assertIn('in the context "bob"', done.stderr)
        self.assertIn(r'in the context \"bob\"', (self.folder / "report.json").read_text())
        [picture] = self.folder.glob("hag-results/*/failure.png")
        self.assertEqual(int.from_bytes(picture.read_bytes()[16:20], "big"), 300)

    def test_an_element_of_one_is_not_taken_for_its_like_in_another(self):
        start = 'open "/list.html"\nlet mine = all role button\nlet his = []\ncontext "bob" {\n  open "/list.html"\n  his = all role button\n}\n'
        for use in 'context "bob" { click mine[0] }', "click his[0]", "expect his[0] is not present", "print his map text of it":
            with self.subTest(use):
                self.assertIn("was found in another context", self.run_script(start + use, status=2).stderr)
        self.assertEqual(self.lines(start + 'click mine[0]\ncontext "bob" { print text of his[0] }'), ["One"])

    def test_a_clean_up_runs_as_the_user_who_reached_it(self):
        both = 'sign_in("ada")\nclean up { show() }\nsign_in("bob")\nclean up { show() }\n'
        for rest in f'test "a" {{\n{both}}}', both + 'test "a" {}':
            with self.subTest(rest):
                self.assertEqual(self.lines('import "lib.hag"\n' + rest), ["user=bob bob!", "user=ada ada!"])

    def test_the_text_of_a_failure_says_who_did_each_step(self):
        self.run_script('open "/home.html"\ncontext "bob" { open "/list.html" }\nreload\nfail "no"', status=1)
        [text] = self.folder.glob("hag-results/*/failure.txt")
        self.assertRegex(text.read_text(), r':1  open.*\n.*:2  context "bob": open.*\n.*:3  reload')

    def test_a_second_session_does_not_take_over_the_first_users_page(self):
        start = 'import "lib.hag"\nsign_in("ada")\nshow()\n'
        for rest, message in [('new tab\nsign_in("bob")', 'takes the place of the session "ada", whose tabs are still open'),
                              ('sign_in("bob")\nnew tab', 'this tab shows a page of the session "ada"'),
                              ('sign_in("bob")\nclick css "body"', "give one a context")]:
            with self.subTest(rest):
                self.assertIn(message, self.run_script(start + rest, status=2).stderr)
        done = self.run_script(start + 'sign_in("bob")\nshow()\nnew tab')
        self.assertEqual(done.stdout, "user=ada ada!\nuser=bob bob!\n")
        self.assertIn('the session "bob" takes the place of the session "ada"', done.stderr)

    def test_sessions_that_share_nothing_add_up(self):
        self.assertEqual(self.lines("""
            for name in ["a", "b", "a"] {
              session name {
                open "/home.html"
                js "document.cookie = name + '=1'" using {name: name}
              }
              new tab "/home.html"
            }
            print sort(split(js "document.cookie", "; "))
        """), ['["a=1", "b=1"]'])

    def test_a_recording_keeps_who_did_what(self):
        self.run_script("""
            import "lib.hag"
            open "/list.html"
            context "bob" {
              sign_in("bob")
              open "/list.html"
              click button "One"
            }
            click button "One"
            context "bob" { click button "Two" }
        """, "--record", "run.json")
        script = self.hag("gen", "run.json", "--to", "hag").stdout
        self.assertRegex(script, r'(?s)context "bob" \{\n  session "bob".*\n\}\nclick button "One".*\ncontext "bob" \{\n  click button "Two"')
        self.hag("replay", "run.json")

    def test_what_cannot_be_a_context(self):
        for source, message in [('secret word\ncontext word { }', "cannot be named by a secret"),
                                ('for n in range(21) { context "${n}" { } }', "20 named contexts at most"),
                                ('fn f() { context "b" { } }\nsession "a" { f() }', "cannot run inside a `session`")]:
            with self.subTest(source):
                done = self.run_script(source, status=2, env={"HAG_SECRET_WORD": "hunter22"})
                self.assertIn(message, done.stderr)
                self.assertNotIn("hunter22", done.stderr)
