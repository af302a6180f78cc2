"""Signing in once with `session`."""

from cli.runner.common import RunnerTest
from support.site import Site

LOGIN = """
    <form action="/home.html" onsubmit="document.cookie = 'user=' + user.value; localStorage.token = user.value + '!'">
    <label>User <input id="user"></label><button>Sign in</button></form>
"""
HOME = '<body><script>document.write(`${document.cookie || "nobody"} ${localStorage.token}`)</script>'
LIBRARY = """
    fn sign_in(user) {
      session user {
        open "/login.html"
        fill label "User" with user
        click button "Sign in"
      }
    }
    fn show() {
      open "/home.html"
      print text of css "body"
    }
"""


class Sessions(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("site/login.html", LOGIN)
        self.write("site/home.html", HOME)
        self.write("lib.hag", LIBRARY)
        self.site = Site(self.folder / "site")
        self.addCleanup(self.site.close)
        self.write("hag.json", f'{{"base_url": "{self.site.url}"}}')

    def test_once_for_each_name_across_files_and_jobs(self):
        for name in "ab":
            self.write(f"{name}.hag", """
                import "lib.hag"
                test "as ${user}" for user in ["ada", "ada", "grace"] {
                  sign_in(user)
                  expect page.url == "about:blank"
                  show()
                  js "localStorage.token = document.cookie = 'user=spoilt'"
                }
                test "as nobody" { show() }
            """)
        printed = self.hag("run", ".", "--jobs", "3").stdout.splitlines()
        self.assertCountEqual(printed, 2 * ["user=ada ada!", "user=ada ada!", "user=grace grace!", "nobody undefined"])
        self.assertEqual(sum(request.endswith("/login.html") for request in self.site.requests), 2)
        self.assertFalse((self.folder / "hag-results").exists())

    def test_the_page_from_before_stays_and_does_not_leak_into_it(self):
        self.assertEqual(self.lines("""
            import "lib.hag"
            test "first" {
              open "/home.html"
              js "document.cookie = 'mine=1'"
              sign_in("ada")
              reload
              expect text of css "body" contains "mine=1; user=ada"
            }
            test "second" {
              sign_in("ada")
              show()
            }
        """), ["user=ada ada!"])

    def test_a_failure_is_not_kept(self):
        done = self.run_script("""
            import "lib.hag"
            test "fails" {
              session "ada" {
                open "/login.html"
                fail "wrong password"
              }
            }
            test "passes" {
              sign_in("ada")
              show()
            }
        """, status=1)
        self.assertEqual(done.stdout, "user=ada ada!\n")
        self.assertTrue((self.folder / "hag-results/script-fails/failure.png").exists())

    def test_a_caught_failure_leaves_the_page_from_before(self):
        self.assertEqual(self.lines("""
            open "/home.html"
            js "window.draft = 'unsaved'"
            try {
              session "ada" {
                open "/login.html"
                fail "wrong password"
              }
            } catch error { print error.message }
            print js "[location.pathname, window.draft].join(' ')"
        """), ["wrong password", "/home.html unsaved"])

    def test_one_inside_another_is_refused(self):
        done = self.run_script('import "lib.hag"\nsession "ada" { sign_in("ada") }', status=2)
        self.assertIn("a `session` cannot run inside another", done.stderr)

    def test_a_file_saved_by_the_top_level_serves_the_tests(self):
        self.write("deep/a.hag", """
            import "../lib.hag"
            sign_in("ada")
            save session "deep/state.json"
            before each { load session "state.json" }
            test "a" { show() }
        """)
        self.assertEqual(self.hag("run", "deep").stdout, "user=ada ada!\n")
