"""Browsers from Hyperbrowser, against a stand-in for its API."""

import json
import signal
import subprocess
import time

from support import HAG, HagTest, environment
from support.hyperbrowser import Hyperbrowser
from support.site import Site
from support.transfers import check_transfers

GREETING = 'open "data:text/html,<h1>Hi</h1>"\nprint text of css "h1"\n'


class Sessions(HagTest):
    def setUp(self):
        super().setUp()
        self.service = Hyperbrowser()
        self.addCleanup(self.service.close)

    def run_there(self, source, *arguments, **options):
        done = self.run_script(source, "--hyperbrowser", *arguments, **{"env": self.service.env} | options)
        for session in self.service.sessions:
            self.assertNotIn(session.token, done.stderr)
        return done

    def start(self, source):
        self.write("script.hag", source)
        process = subprocess.Popen([HAG, "run", "script.hag", "--hyperbrowser"], cwd=self.folder, text=True,
                                   env=environment(**self.service.env), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_options_come_from_flags_and_the_file(self):
        self.write("hag.json", json.dumps({"hyperbrowser_options": {"proxyCountry": "US", "timeoutMinutes": 5}}))
        done = self.run_there(GREETING, "--stealth", "--window-size", "1000x700", "--browser-arg=--mute-audio",
                              "--hyperbrowser-option", "useProxy=true", "--hyperbrowser-option", "proxyCountry=DE")
        self.assertEqual(done.stdout, "Hi\n")
        self.assertEqual([session.options for session in self.service.sessions],
                         [{"useStealth": True, "screen": {"width": 1000, "height": 700}, "browserArgs": ["--mute-audio"],
                           "useProxy": True, "proxyCountry": "DE", "timeoutMinutes": 5}])
        self.assertEqual(self.service.statuses(), ["closed"])

    def test_tests_share_a_session_and_share_cookies_only_with_a_profile(self):
        self.write("index.html", "<p>Hi</p>")
        with Site(self.folder) as site:
            visit = f'''{{ open "{site.url}"\nprint js 'document.cookie'\nset_cookie("a", "b") }}\n'''
            source = f'test "one" {visit}test "two" {visit}'
            self.assertEqual(self.run_there(source).stdout, "\n\n")
            self.assertEqual(self.run_there(source, "--hyperbrowser-option", 'profile={"id": "p"}').stdout, "\na=b\n")
        self.assertEqual(self.service.statuses(), ["closed"] * 2)

    def test_with_options_each_test_has_the_default_context_of_a_session_of_its_own(self):
        self.write("index.html", "<p>Hi</p>")
        before = []
        self.service.before_answer = lambda: before.append(self.service.statuses())
        with Site(self.folder) as site:
            visit = f'''{{ open "{site.url}"\nprint js 'document.cookie'\nset_cookie("a", "b") }}\n'''
            done = self.run_there(f'test "one" {visit}test "two" {visit}', "--hyperbrowser-option", "adblock=true")
        self.assertEqual(done.stdout, "\n\n")
        self.assertEqual(before, [["active"], ["closed", "active"]])
        self.assertEqual(self.service.statuses(), ["closed"] * 2)

    def test_a_script_that_needs_no_browser_rents_none(self):
        self.run_there('print "hi"')
        self.assertEqual(self.service.sessions, [])

    def test_it_is_released_after_a_failure_and_a_refused_socket(self):
        self.run_there(GREETING + 'fail "no"', status=1)
        self.service.refuses_sockets = True
        self.run_there(GREETING, status=3)
        self.assertEqual(self.service.statuses(), ["closed"] * 2)

    def test_it_is_released_on_a_signal(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            process = self.start(GREETING + "wait 5m")
            self.assertEqual(process.stdout.readline(), "Hi\n")
            process.send_signal(number)
            self.assertEqual(process.wait(30), 130)
        self.assertEqual(self.service.statuses(), ["closed"] * 3)

    def test_it_is_released_on_a_signal_that_comes_while_it_starts(self):
        self.service.before_answer = lambda: (process.terminate(), time.sleep(0.3))
        process = self.start(GREETING)
        self.assertEqual(process.wait(60), 130)
        self.assertEqual(self.service.statuses(), ["closed"])

    def test_a_dropped_connection_is_status_3_and_the_next_test_gets_a_new_session(self):
        process = self.start(f'test "cut" {{\n{GREETING}wait 5m }}\ntest "next" {{\n{GREETING}}}')
        self.assertEqual(process.stdout.readline(), "Hi\n")
        self.service.sessions[0].drop()
        self.assertEqual(process.wait(60), 3)
        said = process.stderr.read()
        self.assertIn("the connection to the browser was lost", said)
        self.assertEqual((process.stdout.read(), self.service.statuses()), ("Hi\n", ["closed"] * 2), said)

    def test_a_connection_that_falls_silent_is_status_3(self):
        process = self.start(GREETING + 'click button "Never" within 3s')
        self.assertEqual(process.stdout.readline(), "Hi\n")
        self.service.sessions[0].is_silent = True
        self.assertEqual(process.wait(60), 3)
        self.assertEqual(self.service.statuses(), ["closed"])

    def test_only_a_request_that_was_turned_away_is_repeated(self):
        self.service.faults = {"POST": [429], "PUT": [502]}
        self.run_there(GREETING)
        self.assertEqual(self.service.statuses(), ["closed"])
        self.service.faults["POST"] = [504]
        self.assertIn("status 504\n", self.run_there(GREETING, status=3).stderr)
        self.assertEqual(len(self.service.sessions), 1)

    def test_a_session_that_cannot_be_stopped_is_named(self):
        self.service.faults["PUT"] = [500] * 3
        said = self.run_there(GREETING).stderr
        self.assertIn(f"the Hyperbrowser session {self.service.sessions[0].id} may still be open: status 500", said)

    def test_refusals_say_why(self):
        self.assertIn("Invalid option useProxi", self.run_there(GREETING, "--hyperbrowser-option", "useProxi=true", status=3).stderr)
        said = self.run_there(GREETING, env=self.service.env | {"HYPERBROWSER_API_KEY": "hb_wrong"}, status=3).stderr
        self.assertIn("Invalid API key ***", said)
        said = self.run_there(GREETING, env=self.service.env | {"HYPERBROWSER_API_KEY": ""}, status=3).stderr
        self.assertIn("set HYPERBROWSER_API_KEY", said)

    def test_files_go_there_and_come_back(self):
        check_transfers(self, "--hyperbrowser", env=self.service.env)

    def test_an_upload_that_is_too_large(self):
        with open(self.folder / "large.bin", "wb") as file:
            file.truncate((50 << 20) + 1)
        done = self.run_there('open "data:text/html,<input type=file>"\nupload "large.bin" into css "input"', status=1)
        self.assertIn("50 MiB in all", done.stderr)

    def test_a_folder_cannot_be_uploaded_and_says_so(self):
        (self.folder / "photos").mkdir()
        done = self.run_there('open "data:text/html,<input type=file webkitdirectory>"\nupload "photos" into css "input"', status=1)
        self.assertIn("to a remote browser", done.stderr)
