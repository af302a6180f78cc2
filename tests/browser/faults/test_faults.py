"""What happens when the browser, the machine or hag itself fails."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from support import HAG, HagTest, environment, eventually, is_running
from support.site import Site

WAITING = 'open "data:text/html,<h1>Hi</h1>"\nprint "ready"\nclick button "Never" within 5m\n'


class FaultTest(HagTest):
    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.groups = set()

    def start(self, source, *arguments, **options):
        """Starts hag, and returns once the script has printed its first line."""
        self.write("script.hag", source)
        process = subprocess.Popen([HAG, "run", "script.hag", *arguments], cwd=self.folder, text=True,
                                   env=environment(TMPDIR=str(self.temporary)), stdin=subprocess.DEVNULL,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "ready\n")
        self.browser_processes()
        return process

    def browser_processes(self):
        """Command lines by process id: all that live in the process group of a browser with our temporary folder."""
        living = []
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                command = (entry / "cmdline").read_text(errors="replace").replace("\0", " ")
                living.append((int(entry.name), os.getpgid(int(entry.name)), command))
            except OSError:
                continue
        self.groups |= {group for _, group, command in living if f"{self.temporary}/" in command}
        return {pid: command for pid, group, command in living if group in self.groups and command}

    def kill_browser(self):
        [pid] = [pid for pid, command in self.browser_processes().items()
                 if "--remote-debugging" in command and "--type=" not in command and not command.startswith("/bin/sh")
                 and "crashpad_handler" not in command]
        os.kill(pid, signal.SIGKILL)

    def assert_nothing_left(self):
        self.assertEqual([command for pid, command in self.browser_processes().items() if is_running(pid)], [])
        self.assertEqual(list(self.temporary.iterdir()), [])


class Endings(FaultTest):
    def test_a_passing_run_leaves_nothing(self):
        for browser in ("chromium-headless-shell", "chromium"):
            with self.subTest(browser):
                process = self.start('open "about:blank"\nprint "ready"\n', "--browser", browser)
                self.assertEqual(process.wait(30), 0)
                self.assert_nothing_left()

    def test_a_killed_browser_is_status_3(self):
        for waiting in (WAITING, WAITING.replace('click button "Never" within', "wait")):
            with self.subTest(waiting):
                process = self.start(waiting)
                self.kill_browser()
                self.assertEqual(process.wait(30), 3)
                self.assertRegex(process.stderr.read(), r"error: the browser (exited|was killed)")
                self.assert_nothing_left()

    def test_stop_signals_leave_nothing(self):
        for browser, number in (("chromium-headless-shell", signal.SIGINT), ("chromium", signal.SIGTERM)):
            with self.subTest(number):
                process = self.start(WAITING, "--browser", browser)
                self.assertNotEqual(self.browser_processes(), {})
                process.send_signal(number)
                self.assertEqual(process.wait(30), 130)
                self.assert_nothing_left()

    def test_a_signal_that_comes_twice_leaves_nothing(self):
        process = self.start(WAITING)
        process.send_signal(signal.SIGINT)
        time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(30), 130)
        self.assert_nothing_left()

    def test_the_browser_goes_when_hag_is_killed(self):
        stuck = 'open "data:text/html,<script>setTimeout(() => { for (;;); }, 100)</script>"\nprint "ready"\nwait 5m\n'
        for browser in ("chromium-headless-shell", "chromium"):
            with self.subTest(browser):
                process = self.start(stuck, "--browser", browser)
                time.sleep(0.3)
                self.assertNotEqual(self.browser_processes(), {})
                process.kill()
                self.assertTrue(eventually(lambda: not self.browser_processes()))


class Tabs(FaultTest):
    NEXT = 'test "next" {\n open "data:text/html,<h1>Fine</h1>"\n print text of css "h1"\n}\n'

    def test_a_crashed_tab_fails_its_step_and_the_next_test_runs(self):
        process = self.start(f'test "crashes" {{\n{WAITING}}}\n{self.NEXT}', "--jobs", "1")
        # The next test's tab is made ahead, by a younger process.
        renderers = [pid for pid, command in self.browser_processes().items() if "--type=renderer" in command]
        os.kill(min(renderers, key=lambda pid: (int(Path(f"/proc/{pid}/stat").read_text().split()[21]), pid)), signal.SIGKILL)
        self.assertEqual(process.wait(30), 1)
        self.assertEqual(process.stdout.read(), "Fine\n")
        self.assertIn("error: the tab crashed", process.stderr.read())

    def test_a_crashed_tab_can_be_opened_again(self):
        done = self.run_script("""
            open "data:text/html,<h1>One</h1>"
            try { open "chrome://crash" within 5s } catch err { }
            try { print text of css "h2" } catch err { print err.message }
            open "data:text/html,<h1>Two</h1>"
            print text of css "h1"
            """)
        self.assertEqual(done.stdout, "the tab crashed\nTwo\n")

    def test_a_hung_tab_fails_its_step_and_the_next_test_runs(self):
        hangs = 'open "data:text/html,<button onclick=for(;;);>Spin</button>"\nclick button "Spin" within 1s\n'
        done = self.run_script(f'test "hangs" {{\n{hangs}}}\n{self.NEXT}', "--jobs", "1", status=1)
        self.assertEqual(done.stdout, "Fine\n")
        self.assertIn("error: the page did not respond in time", done.stderr)

    def test_the_next_test_gets_a_new_browser(self):
        process = self.start(f'test "dies" {{\n{WAITING}}}\n{self.NEXT}', "--jobs", "1")
        self.kill_browser()
        self.assertEqual(process.wait(30), 3)
        self.assertEqual(process.stdout.read(), "Fine\n")


class Machine(FaultTest):
    def test_a_closed_pipe_ends_the_run(self):
        process = self.start('open "about:blank"\nwhile true { print "ready" }\n')
        process.stdout.close()
        self.assertNotEqual(process.wait(30), 0)
        self.assertIn("standard output", process.stderr.read())
        self.assert_nothing_left()

    def test_a_closed_log_does_not_stop_the_clean_up(self):
        process = self.start('open "about:blank"\nprint "ready"\nwait 200ms\nreload\nfail "late"\n')
        process.stderr.close()
        self.assertEqual(process.wait(30), 1)
        self.assert_nothing_left()

    def test_a_full_disk_is_named(self):
        done = self.run_script('open "about:blank"\nscreenshot "/dev/full"\n', status=1)
        self.assertIn("cannot write /dev/full: No space left on device", done.stderr)

    def test_a_write_that_fails_part_way_keeps_the_old_file(self):
        self.write("out/page.png", "old")
        process = self.start('open "data:text/html,Hi"\nprint "ready"\nwait until read_text("go") == ""\nscreenshot "out/page.png"\n')
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, 100))
        self.write("go", "")
        self.assertEqual(process.wait(30), 1)
        self.assertIn("cannot write out/page.png", process.stderr.read())
        self.assertEqual([(path.name, path.read_text()) for path in (self.folder / "out").iterdir()], [("page.png", "old")])

    def test_no_room_for_a_profile(self):
        done = self.run_script('open "about:blank"', status=3, env={"TMPDIR": str(self.folder / "missing")})
        self.assertIn("cannot make a temporary folder for the browser", done.stderr)

    def test_a_missing_browser(self):
        done = self.run_script('open "about:blank"', "--browser", "no-such-browser", status=3)
        self.assertIn('cannot find the browser "no-such-browser"', done.stderr)

    def test_a_browser_that_will_not_start_has_its_last_words_shown(self):
        self.write("broken", "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n").chmod(0o755)
        done = self.run_script('open "about:blank"', "--browser", "./broken", status=3, env={"TMPDIR": str(self.temporary)})
        self.assertIn("the browser did not start: it exited with status 127", done.stderr)
        self.assertIn("it said: libnss3.so: cannot open shared object file", done.stderr)
        self.assert_nothing_left()


class Remote(FaultTest):
    def setUp(self):
        super().setUp()
        profile = self.temporary / "profile"
        flags = ["--remote-debugging-port=0", f"--user-data-dir={profile}", "--disable-background-networking"]
        self.browser = subprocess.Popen(["chromium-headless-shell", *flags, *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"],
                                        stderr=subprocess.DEVNULL, start_new_session=True)
        self.addCleanup(lambda: eventually(lambda: not self.browser_processes()))
        self.addCleanup(self.browser.wait)
        self.addCleanup(os.killpg, self.browser.pid, signal.SIGKILL)
        address = profile / "DevToolsActivePort"
        self.port, self.path = eventually(lambda: address.exists() and len(parts := address.read_text().split()) == 2 and parts)

    def test_http_and_ws_addresses_reach_a_browser_that_stays_up(self):
        self.write("index.html", "<button onclick='this.append(1)'>Go</button>")
        with Site(self.folder) as site:
            for url in (f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}{self.path}"):
                done = self.run_script(f'open "{site.url}"\nclick button "Go"\nprint text of role button', "--cdp-url", url)
                self.assertEqual(done.stdout, "Go1\n")

    def test_a_dropped_connection_is_status_3(self):
        process = self.start(WAITING, "--cdp-url", f"http://127.0.0.1:{self.port}")
        self.kill_browser()
        self.assertEqual(process.wait(30), 3)
        self.assertIn("the connection to the browser was lost", process.stderr.read())

    def test_an_address_that_is_no_browser(self):
        with Site(self.folder) as site:
            done = self.run_script('open "about:blank"', "--cdp-url", f"{site.url}?token=hunter2", status=3)
        self.assertIn("names no browser", done.stderr)
        self.assertNotIn("hunter2", done.stderr)
