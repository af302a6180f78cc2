"""Browsers from a real Selenium Grid."""

import json
import subprocess

from external.apps import test_examples
from support import HAG, HagTest, environment
from support.grid import IDLE_SECONDS, PASSWORD, Grid
from support.transfers import check_transfers

GREETING = 'open "data:text/html,<h1>Hi</h1>"\nprint text of css "h1"\n'


def setUpModule():
    global grid
    grid = Grid()


def tearDownModule():
    grid.close()


class ApplicationsThroughTheGrid(test_examples.Applications):
    def hag(self, *arguments, env=None, **options):
        before = grid.log.read_text().count("Session created by the Node")
        done = super().hag(*arguments, env=(env or {}) | {"SELENIUM_REMOTE_URL": grid.url}, **options)
        self.assertEqual(grid.log.read_text().count("Session created by the Node"), before + 1)
        self.assertEqual(grid.sessions_left(), [])
        return done


class Sessions(HagTest):
    def tearDown(self):
        self.assertEqual(grid.sessions_left(), [])

    def start(self, source, *arguments):
        self.write("script.hag", GREETING + source)
        process = subprocess.Popen([HAG, "run", "script.hag", "--grid", grid.url, *arguments], cwd=self.folder, text=True,
                                   env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "Hi\n")
        return process

    def test_capabilities_reach_the_grid_and_a_signal_releases_the_session(self):
        process = self.start("wait 5m", "--grid-capability", "se:name=Checkout")
        self.assertEqual([session["capabilities"]["se:name"] for session in grid.sessions()], ["Checkout"])
        process.terminate()
        self.assertEqual(process.wait(30), 130)

    def test_a_session_outlasts_the_grids_idle_limit_and_is_released_after_a_failure(self):
        done = self.run_script(f'''{GREETING}wait {IDLE_SECONDS + 3}s\nprint js 'navigator.webdriver'\nfail "no"''',
                               "--grid", grid.url + "/wd/hub/", "--stealth", status=1)
        self.assertEqual(done.stdout, "Hi\nfalse\n")

    def test_a_session_that_the_grid_ends_is_status_3(self):
        process = self.start("wait 5m")
        grid.ask(f"/session/{grid.sessions()[0]['sessionId']}", "DELETE")
        self.assertEqual(process.wait(30), 3)
        self.assertNotIn("may still be open", process.stderr.read())

    def test_files_go_there_and_come_back(self):
        check_transfers(self, "--grid", grid.url)

    def test_refusals_say_why(self):
        self.write("hag.json", json.dumps({"grid": grid.url, "grid_capabilities": {"browserName": "firefox"}}))
        said = self.run_script(GREETING, status=3).stderr
        self.assertRegex(said, f"the grid at http://127.0.0.1:{grid.port} gave no browser(.|\n)*it said: ")
        self.assertNotIn(PASSWORD, said)
        self.assertIn("USER:PASSWORD", self.run_script(GREETING, "--grid", f"http://127.0.0.1:{grid.port}", status=3).stderr)
        # A flag for a local browser beats the file's grid.
        self.run_script(GREETING, "--browser", "chromium-headless-shell")
