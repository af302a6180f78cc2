"""The clock, the clipboard, permissions, init scripts, shared cookies and patches: their cases, and where they stop."""

from pathlib import Path

from browser.browsers.common import ISOLATED, SiteTest
from support.talking_site import TalkingSite

HERE = Path(__file__).parent
SECRET = {"HAG_SECRET_TOKEN": "analytical-engine"}


class Surroundings(SiteTest):
    def serve(self):
        site = TalkingSite(self.folder)
        self.addCleanup(site.close)
        return site

    def run_cases(self, name, *arguments):
        self.hag("run", HERE / name, "--base-url", self.site.url, "--jobs", "1", *arguments, env={"PWD": str(self.folder)})

    def failures(self, *tests, status=1):
        """The message with which each of the tests ends."""
        source = "".join(f'test "{at}" {{\n{test}\n}}\n' for at, test in enumerate(tests))
        return self.run_on_site(source, "--jobs", "1", status=status).stderr

    def test_the_clock(self):
        self.run_cases("clock.hag", ISOLATED)

    def test_the_rest(self):
        self.run_cases("surroundings.hag", ISOLATED, "--browser", "chromium")

    def test_init_scripts_in_windows_that_are_kept(self):
        for browser in "chromium-headless-shell", "chromium":
            self.run_cases("kept-windows.hag", ISOLATED, "--browser", browser)

    def test_a_file_picker_is_refused_by_name(self):
        self.write("picker.html", '<button onclick="showOpenFilePicker()">Pick</button>')
        self.assertIn("with `showOpenFilePicker`", self.failures('open site + "/picker.html"\nupload "picker.html" into button "Pick"'))

    def test_mistakes_stop_the_script(self):
        mistakes = {
            "advance_clock(-(1s))": "cannot go back",
            'set_clock("2031-03-01", {fixed: "yes"})': "the `fixed` of `set_clock` must be",
            "set_permissions({telepathy: true})": 'the browser has no permission "telepathy"',
            'init_script("}); go(); ({")': "the script does not parse",
            'js "go(it)" using {it: {all: [css "p"]}}': "cannot be given a locator inside `it`",
            'init_script("go(it)", {it: [css "p"]})': "cannot be given a locator",
            'http_get(site, {cookies: true, headers: {Cookie: "a=b"}})': "only one of `cookies` and the header",
            'patch_response("/", {replace: {"": "a"}})': "a text for each text",
            'expect ["1"] not contains 1': "this check cannot fail",
            'expect true and not ([1, null] contains "1")': "this check cannot fail",
            "parallel for n in [1, 2] { print clipboard() }": "shared with pages that run in parallel",
        }
        for source, message in mistakes.items():
            with self.subTest(source):
                self.assertIn(message, self.run_on_site(source, status=2).stderr)

    def test_a_compressed_answer_that_is_cut_short_fails(self):
        self.assertIn("answer is damaged", self.run_on_site('print http_get("${site}/coded?x-gzip").body', status=1).stderr)

    def test_a_check_repeats_no_function_that_changes_something(self):
        calls = ['set_clipboard("a")', "set_permissions({camera: true})", 'init_script("0")', 'patch_response("/x", {status: 500})',
                 'set_cookie("a", "b", {url: site})', "forget_dialog()", 'append_jsonl("log.jsonl", {n: 1})']
        tests = "".join(f'fn f{at}() {{\n{call}\nreturn page.title\n}}\ntest "{at}" {{ expect f{at}() == "x" }}\n' for at, call in enumerate(calls))
        said = self.run_on_site(tests, "--jobs", "1", status=1).stderr
        self.assertGreaterEqual(said.count("it was not tried again"), len(calls))
        self.assertEqual(len((self.folder / "log.jsonl").read_text().splitlines()), 1)

    def test_a_misspelt_option_is_found_before_the_run(self):
        self.write("script.hag", 'advance_clock(1s, {jumps: true})\npatch_response("/", {jsn: {}})')
        said = self.hag("check", "script.hag", status=2).stderr
        self.assertIn("did you mean `jump`", said)
        self.assertIn("`patch_response` has no option `jsn`", said)

    def test_timers_that_outlast_the_time_limit_fail_the_call(self):
        said = self.run_on_site('''
            open site
            js "setInterval(() => {}, 1)"
            print advance_clock(8000h) within 1s
        ''', status=1).stderr
        self.assertIn("{jump: true}", said)

    def test_a_patch_that_does_not_fit_fails_even_a_check_of_absence(self):
        self.write("index.html", "<button onclick=\"fetch('/user.json').then(() => this.after('Loaded'))\">Load</button>")
        said = self.failures('patch_response(site, {json: {a: 1}})\nopen site',
                             'open site\npatch_response("/user", {replace: {Gold: "Pro"}})\nclick button "Load"\n'
                             'expect not (text "Gold" is visible) within 1s')
        self.assertIn("could not be patched: its body is not a JSON object", said)
        self.assertIn('could not be patched: its body does not have the text "Gold"', said)

    def test_a_test_that_calls_no_function_cannot_paste_what_the_top_level_or_another_test_copied(self):
        self.write("index.html", '<input value="mine"><textarea></textarea>')
        paste = 'open site\npress "Control+V" on css "textarea"\nexpect value of css "textarea" == ""\n'
        copy = 'open site\npress "Control+A" on css "input"\npress "Control+C"\n'
        test = f'{paste}{copy}press "Control+V" on css "textarea"\nexpect value of css "textarea" == "mine"\n'
        self.run_on_site(f'{copy}test "a" {{\n{test}}}\ntest "b" {{\n{test}}}', "--jobs", "1")

    def test_jobs_have_a_clipboard_each(self):
        self.run_on_site('''
            test "${n}" for n in range(2) {
              set_clipboard("${n}")
              write_text("ready-${n}", "")
              wait until http_get("${site}/ready-${1 - n}").status == 200 within 1m
              let text = clipboard()
              expect text == "${n}"
            }
        ''', "--jobs", "2")

    def test_the_workers_of_a_loop_start_with_the_clock_scripts_and_permissions(self):
        found = self.outputs('''
            pause_clock()
            set_clock("2031-03-01T09:00:00Z")
            init_script("window.mark = 1")
            set_permissions({camera: true})
            parallel for n in [1] {
              open site
              advance_clock(60m)
              output js "navigator.permissions.query({name: 'camera'}).then(found => [new Date(), mark, found.state])"
            }
            output js "new Date()"
        ''')
        self.assertEqual(found, [["2031-03-01T10:00:00.000Z", 1, "granted"], "2031-03-01T09:00:00.000Z"])

    def test_permissions_end_with_their_test_in_a_profile_that_is_kept(self):
        ask = 'open site\nexpect js "navigator.permissions.query({name: \'camera\'}).then(found => found.state)"'
        self.run_on_site(f'test "a" {{\nset_permissions({{camera: true}})\n{ask} == "granted"\n}}\ntest "b" {{\n{ask} != "granted"\n}}',
                         "--jobs", "1", "--user-data-dir", "profile")

    def test_an_init_script_gives_a_secret_to_one_origin(self):
        source = '''
            secret token
            init_script("window.token = token", {token: token})
            for address in [site, other] {
              open address
              print js "'token' in window"
            }
        '''
        self.assertIn("which site its secret is for", self.run_on_site(source, status=2, env=SECRET).stderr)
        self.assertEqual(self.run_on_site(source, "--base-url", self.site.url, env=SECRET).stdout, "true\nfalse\n")

    def test_cookies_change_nothing_of_where_a_request_may_go(self):
        self.write("address.txt", self.site.url)
        done = self.run_script('''
            secret token
            let address = read_text("address.txt")
            set_cookie("token", token, {url: address})
            http_get(address, {cookies: true})
        ''', status=2, env=SECRET)
        self.assertIn("a secret may not be sent to", done.stderr)
        self.assertEqual(self.site.requests, [])

    def test_a_recording_keeps_the_calls(self):
        self.run_on_site('''
            secret token
            http_get("${site}/cookies?set=in=1", {cookies: true, headers: {"X-Token": token}})
            init_script("window.token = token", {token: token}, site)
            pause_clock()
            open site
            advance_clock(2s)
            mouse move css "h1" using {wheel: [0, 10]}
        ''', "--record", "run.json", env=SECRET)
        self.assertNotIn(SECRET["HAG_SECRET_TOKEN"], (self.folder / "run.json").read_text())
        script = self.hag("gen", "run.json", "--to", "hag").stdout
        for kept in "cookies: true", "pause_clock()", "advance_clock(2s)", "wheel: [0, 10]":
            self.assertIn(kept, script)
