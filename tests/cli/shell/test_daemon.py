"""The life of a session's daemon."""

import json
import os
import signal
import stat
import time

from cli.shell.common import ShellTest
from support import wait_for

DAEMON = "--session-daemon"


class Daemon(ShellTest):
    def test_sessions_are_private_and_apart_and_leave_nothing(self):
        self.open("index.html")
        self.hag("--session", "b", "open", f"{self.site.url}/other.html")
        self.assertEqual([self.out("get", "title"), self.out("get", "title", "--session=b"),
                          self.out("get", "title", env={"HAG_SESSION": "b"})], ["Workbench", "Other", "Other"])
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in (self.sockets, self.sockets / "b.sock")],
                         [0o700, 0o600])
        self.assertEqual([self.data("close"), self.data("close"), self.data("close", "--session", "b")],
                         [{"closed": True}, {"closed": False}, {"closed": True}])
        self.assertEqual(list(self.folder.rglob("*")), [self.sockets])

    def test_a_folder_that_others_can_open_is_refused(self):
        self.sockets.mkdir()
        self.sockets.chmod(0o777)
        self.assertIn("only you can open", self.hag("get", "title", status=3).stderr)

    def test_a_long_folder(self):
        long = self.folder / ("long" * 40)
        long.mkdir()
        self.assertEqual(self.data("close", "--session", "s" * 64, env={"TMPDIR": str(long)}), {"closed": False})

    def test_clients_that_start_at_once_share_one_daemon(self):
        clients = [self.start("tab", "new", f"{self.site.url}/other.html") for _ in range(5)]
        self.assertEqual([client.wait(120) for client in clients], [0] * 5)
        self.assertEqual(len(self.processes(DAEMON)), 1)
        self.assertEqual(len(self.data("tab")["tabs"]), 6)

    def test_it_ends_when_idle_or_told_to_or_when_its_socket_goes(self):
        self.open("index.html", "--idle-timeout", "100")
        wait_for(lambda: not self.processes())
        for end in (lambda: os.kill(*self.processes(DAEMON), signal.SIGTERM), (self.sockets / "default.sock").unlink):
            self.open()
            end()
            wait_for(lambda: not self.processes())
        self.assertEqual(list(self.folder.rglob("*")), [self.sockets])

    def test_a_stale_socket(self):
        self.open()
        [submit] = self.refs('button "Submit"')
        os.kill(*self.processes(DAEMON), signal.SIGKILL)
        wait_for(lambda: not self.processes())
        self.assertTrue((self.sockets / "default.sock").exists())
        self.open()
        self.assertIn("no snapshot", self.hag("click", submit, status=1).stderr)

    def test_nothing_answers_for_a_page_that_has_gone_with_its_daemon(self):
        self.open()
        os.kill(*self.processes(DAEMON), signal.SIGKILL)
        wait_for(lambda: not self.processes())
        for first in ["close"], ["viewport", "800", "600"]:
            self.hag(*first)
            for words in ["get", "count", "button"], ["wait", "--text", "Submit", "--hidden"], ["save", "s.json"], ["press", "a"]:
                self.assertIn("has no page open", self.hag(*words, status=3).stderr)
        self.hag("open", "about:blank")
        self.assertEqual(self.out("get", "count", "button"), "0")

    def test_a_stopped_daemon_is_given_up_on_and_a_busy_one_is_not(self):
        self.open()
        self.hag("--session", "b", "open", "about:blank")
        busy = self.start("wait", "7s", "--session", "b")
        [daemon] = self.processes(DAEMON + "\0default")
        os.kill(daemon, signal.SIGSTOP)
        try:
            self.assertIn("does not answer", self.hag("click", "text=Submit", "--timeout", "1s", status=3).stderr)
        finally:
            os.kill(daemon, signal.SIGCONT)
        self.assertEqual(self.out("get", "text", "#log"), "ready")
        self.assertEqual(busy.wait(60), 0)

    def test_the_folder_of_a_killed_daemon_goes_with_the_next_browser(self):
        self.hag("--session", "b", "open", "about:blank")
        kept = {*self.folder.glob("hag-??????"), self.write("hag-report/mine.txt", "").parent}
        self.open()
        [left] = set(self.folder.glob("hag-??????")) - kept
        os.kill(*self.processes(DAEMON + "\0default"), signal.SIGKILL)
        wait_for(lambda: not self.processes(str(left)))
        self.run_script('open "about:blank"')
        self.assertEqual(set(self.folder.glob("hag-??????")), kept)

    def signal_browser(self, number):
        os.killpg(os.getpgid(min(self.processes("--remote-debugging-pipe"))), number)

    def kill_browser(self):
        [daemon] = self.processes(DAEMON)
        self.signal_browser(signal.SIGKILL)
        wait_for(lambda: self.processes() == [daemon])

    def test_a_dead_browser_is_replaced_and_nothing_acts_unseen(self):
        self.open()
        [submit] = self.refs('button "Submit"')
        self.kill_browser()
        done = self.hag("get", "title", status=3)
        self.assertEqual(done.stdout, "")
        self.assertIn("the browser had ended", done.stderr)
        self.assertNotEqual(self.refs('button "Submit"'), [submit])
        self.hag("click", submit, status=1)
        self.kill_browser()
        self.assertIn("`click` was not done", self.hag("click", "text=Submit", status=3).stderr)
        self.assertEqual(self.out("get", "text", "#log"), "ready")
        self.kill_browser()
        self.assertIn("Other", self.open("other.html"))

    def test_a_verb_that_comes_before_the_news_of_a_dead_browser(self):
        self.open()
        self.signal_browser(signal.SIGSTOP)
        client = self.start("click", "text=Submit", "--timeout", "1m")
        time.sleep(0.5)  # For the verb to arrive. If it comes later, the outcome is the same.
        self.signal_browser(signal.SIGKILL)
        self.assertIn("`click` was not done", client.communicate(timeout=60)[1])
        self.assertEqual(self.out("get", "text", "#log"), "ready")

    def test_a_browser_that_cannot_start_leaves_no_session(self):
        reply = json.loads(self.open("index.html", "--browser", "/bin/false", "--json", status=3))
        self.assertIn("did not start", reply["error"])
        self.open()

    def test_an_interrupted_verb_stops_and_the_session_goes_on(self):
        self.open()
        client = self.start("open", f"{self.site.url}/_/hang", "--timeout", "10m")
        wait_for(lambda: any("/_/hang" in request for request in self.site.requests))
        client.send_signal(signal.SIGINT)
        self.assertEqual(client.wait(60), 130)
        self.assertEqual(self.out("get", "title"), "Workbench")

    def test_options_that_start_a_session_cannot_change_later(self):
        self.open("index.html", "--window-size", "800x500")
        self.hag("get", "title", "--window-size", "800x500", "--headless", "--engine", "chromium")
        for flags in (["--no-headless"], ["--window-size", "900x500"], ["--user-data-dir", "profile"]):
            self.assertIn("hag close", self.hag("get", "title", *flags, status=2).stderr)
