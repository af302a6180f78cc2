"""Starting the application: a folder, or a command and a URL."""

import http.client
import json
import signal
import sys

from cli.runner.common import REPORT, RunnerTest
from support import eventually, free_port
from support.site import Site

# Slow to start and to stop, and started by a shell that stays, as `npm start` is.
SERVER = """
    import http.server, pathlib, signal, sys, time
    def stop(*_):
        time.sleep(0.3)
        pathlib.Path("stopped").touch()
        sys.exit()
    signal.signal(signal.SIGTERM, signal.SIG_IGN if "stubborn" in sys.argv else stop)
    time.sleep(0.3)
    http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), http.server.SimpleHTTPRequestHandler).serve_forever()
"""
TITLE = 'open "/"\nprint page.title'


class Folder(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("app/site/index.html", '<script type="module" src="title.mjs"></script>')
        self.write("app/site/title.mjs", 'document.title = "Café"')

    def test_by_flag_and_by_file(self):
        with Site(self.folder) as other:
            self.write("hag.json", json.dumps({"base_url": other.url}))
            self.assertEqual(self.lines(TITLE, "--serve", "app/site"), ["Café"])
        self.write("app/hag.json", '{"serve": "site"}')
        self.write("app/a.hag", TITLE)
        self.assertEqual(self.hag("run", "app").stdout, "Café\n")

    def test_a_missing_folder(self):
        self.assertIn("cannot serve none", self.run_script(TITLE, "--serve", "none", status=2).stderr)

    def test_what_it_serves(self):
        for name in "about.html", "a b/index.html", ".env", "../outside.txt", "../site.html":
            self.write(f"app/site/{name}", name)
        self.write("a.hag", 'print "ready"\nwait 10m')
        port = free_port()
        process = self.start("a.hag", "--serve", "app/site", "--base-url", f"http://127.0.0.1:{port}")
        self.assertEqual(process.stdout.readline(), "ready\n")

        def get(path, method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            self.addCleanup(connection.close)
            connection.request(method, path, headers=headers)
            reply = connection.getresponse()
            return reply.status, reply.getheader("Location") or reply.read().decode()

        self.assertEqual(get("/about?x=1"), (200, "about.html"))
        self.assertEqual(get("/a%20b/"), (200, "a b/index.html"))
        self.assertEqual(get("/a%20b?x=1"), (307, "/a%20b/?x=1"))
        self.assertIn("title.mjs", get("/")[1])
        for path in "/.env", "/../outside.txt", "/%2e%2e/outside.txt", f"/{self.folder}/app/outside.txt", "/about.html%00":
            self.assertEqual(get(path)[0], 404, path)
        self.assertEqual(get("/", "POST")[0], 405)
        self.assertEqual(get("/", Host="elsewhere.test")[0], 403)


class Command(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("server.py", SERVER)
        self.write("index.html", "<title>Started</title>")
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.server = f"{sys.executable} server.py {port}"
        self.command = self.server + "; echo over"
        self.flags = ["--start", self.command, "--wait-for", self.url + "/index.html"]

    def assert_stopped(self):
        (self.folder / "stopped").unlink()
        self.assert_nothing_left()

    def test_it_is_awaited_and_gives_the_base_url(self):
        self.write("a.hag", TITLE)
        self.assertEqual(self.finish(self.start("a.hag", *self.flags), 0), ["Started"])
        self.assert_stopped()

    def test_from_the_file_it_runs_in_the_files_folder_and_once(self):
        self.write("hag.json", json.dumps({"start": "echo >>starts; " + self.command, "base_url": self.url}))
        self.write("tests/a.hag", TITLE)
        self.write("tests/b.hag", 'test "b" for n in range(1) { }')
        self.assertEqual(self.hag("run", ".", cwd=self.folder / "tests").stdout, "Started\n")
        self.assertEqual((self.folder / "starts").read_text(), "\n")

    def test_two_projects_may_use_one_port(self):
        for name in "ab":
            self.write(f"{name}/hag.json", json.dumps({"start": self.command, "wait_for": self.url}))
            self.write(f"{name}/server.py", SERVER)
            self.write(f"{name}/index.html", f"<title>{name}</title>")
            self.write(f"{name}/test.hag", TITLE)
        self.assertEqual(self.hag("run", "a", "b").stdout, "a\nb\n")

    def test_it_is_stopped_after_a_failure_and_a_time_limit(self):
        for source, *flags in ['fail "no"'], ["wait 10m", "--run-timeout", "4s"]:
            self.write("a.hag", source)
            self.finish(self.start("a.hag", *self.flags, *flags), 1)
            self.assert_stopped()

    def test_it_is_stopped_on_any_signal(self):
        self.write("a.hag", 'print "ready"\nwait 10m')
        for number in signal.SIGINT, signal.SIGHUP, signal.SIGKILL:
            with self.subTest(number):
                process = self.start("a.hag", *self.flags)
                self.assertEqual(process.stdout.readline(), "ready\n")
                self.assertIn("server.py", "".join(self.processes().values()))
                process.send_signal(number)
                self.finish(process, -number if number == signal.SIGKILL else 130)
                if number == signal.SIGKILL:
                    eventually((self.folder / "stopped").exists)
                self.assert_stopped()

    def test_one_that_will_not_stop_is_killed(self):
        self.write("a.hag", "")
        self.finish(self.start("a.hag", "--start", self.server + " stubborn", "--wait-for", self.url), 0)
        self.assert_nothing_left()

    def test_an_interruption_while_it_starts(self):
        self.write("a.hag", 'test "a" { }')
        process = self.start("a.hag", "--start", "touch begun; sleep 600", "--wait-for", self.url, *REPORT)
        eventually((self.folder / "begun").exists)
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.assert_nothing_left()
        self.assertEqual(self.statuses(), {"a": "not_run"})

    def test_one_that_ends_is_quoted_without_secrets(self):
        done = self.run_script('secret key\ntest "a" { }', "--start", 'echo "bad key $HAG_SECRET_KEY"; exit 7',
                               "--wait-for", self.url, *REPORT, env={"HAG_SECRET_KEY": "hunter2"}, status=3)
        for part in "the application ended before", "it said: bad key ***", "exit status 7":
            self.assertIn(part, done.stderr)
        self.assertEqual(self.statuses(), {"script.hag": "failed", "a": "not_run"})

    def test_one_that_is_never_ready(self):
        self.write("a.hag", "print 1")
        with Site(self.folder) as site:
            self.finish(self.start("a.hag", "--start", "sleep 600", "--wait-for", site.url + "/_/status/503",
                                   "--start-timeout", "2s"), 3)
        self.assertRegex((self.folder / "log").read_text(), r"not ready within 2s\n.*status 503")
        self.assert_nothing_left()

    def test_one_that_dies_during_the_run_is_blamed(self):
        command = self.server + " & until [ -e die ]; do sleep 0.05; done; echo crashed; kill $!"
        done = self.run_script('write_text("die", "")\nwait until read_text("stopped") == ""\nwait 1s\nopen "/"',
                               "--start", command, "--wait-for", self.url, status=1)
        self.assertRegex(done.stderr, r"(?s)the application ended during the run.*it said: crashed")

    def test_a_copy_that_is_running_already(self):
        with Site(self.folder) as site:
            flags = ["--start", "touch begun", "--wait-for", site.url]
            self.assertIn("--no-start", self.run_script(TITLE, *flags, status=2).stderr)
            self.assertEqual(self.lines(TITLE, *flags, "--no-start"), ["Started"])
        self.assertFalse((self.folder / "begun").exists())

    def test_an_empty_shard_starts_nothing(self):
        self.run_script(TITLE, "--start", "exit 1", "--wait-for", self.url, "--shard", "2/2")

    def test_wrong_settings(self):
        self.assertIn("needs a URL to wait for", self.run_script("print 1", "--start", "true", status=2).stderr)
        self.assertIn("http or https", self.run_script("print 1", "--wait-for", "file:///x", status=2).stderr)
