"""The limits of `hag serve`."""

import contextlib
import json
import os
import select
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from language.limits.common import doubled
from support import HAG, ROOT
from support.server import TOKEN, Server, ServerTest

# Sanitizers keep freed memory, or a shadow of all memory.
IS_SANITIZED = Path(HAG).parent.name in ("sanitize", "threads")


def setUpModule():
    """Starts the one request that has to be waited for, so that the other tests run meanwhile."""
    server = Server(ROOT)
    unittest.addModuleCleanup(server.close)
    Patience.line = unittest.enterModuleContext(socket.create_connection(("127.0.0.1", server.port), timeout=120))
    Patience.line.sendall(b"GET /health HTTP/1.1\r\n")


class Limits(ServerTest):
    def assert_over(self, result, words):
        self.assertEqual((result["status"], result["error"]["kind"]), ("failed", "limit"), result["error"])
        self.assertIn(words, result["error"]["message"])

    def test_a_large_body(self):
        server = self.serve("--max-body", 1)
        for path in ("/jobs", "/convert"):
            server.call("POST", path, {"script": "#" * 2**20}, status=413)
        self.assertEqual(server.run("#" * 10**6 + "\noutput 1")["value"], 1)
        server.call("POST", "/jobs", b"[" * 10**6, status=400)
        server.call("POST", "/jobs", {"script": "print " + "(" * 10**5}, status=422)

    def test_bodies_in_hand(self):
        server = self.serve("--max-body", 32)
        head = f"POST /jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {2**25}\r\n\r\n"
        lines = [self.enterContext(socket.create_connection(("127.0.0.1", server.port))) for _ in range(3)]
        for line in lines:
            with contextlib.suppress(ConnectionError):
                line.sendall(head.encode() + b" " * 22 * 2**20)
        refused = select.select(lines, [], [], 60)[0][0]
        self.assertIn(b" 429 ", refused.recv(100))

    def test_fields(self):
        server = self.serve()
        item = {"name": "a", "value": "b"}
        for inventory in ([item | {"name": f"n{n}"} for n in range(101)], [item | {"name": "n" * 101}],
                          [item | {"value": "v" * 10001}]):
            self.assertIn("inventory", server.call("POST", "/jobs", {"script": "", "inventory": inventory}, status=422)["message"])
        self.assertIn("0 to 60", server.call("GET", server.submit("") + "?wait=61", status=422)["message"])
        nested = b'{"script": "", "params": {"a": %s}}' % (b"[" * 498 + b"]" * 498)
        self.assertIn("500 deep", server.call("POST", "/jobs", nested, status=422)["message"])

    def test_checks_and_conversions_are_held_to_the_limits_of_a_job(self):
        long_script = {"script": "1+1+1+1\n" * 220_000}
        long_flow = {"recording": {"steps": [{"type": "click", "selectors": [f"#a{n}"]} for n in range(30_000)]}}
        server = self.serve("--max-run-time", "50ms")
        for path, body in ("/jobs", long_script), ("/convert", long_flow):
            problem = server.call("POST", path, body, status=422)
            self.assertEqual((problem["kind"], problem["message"]), ("limit", "the job ran for over 50ms"))
        server = self.serve("--max-memory", 64)
        self.assertIn("64 MiB", server.call("POST", "/jobs", long_script, status=422)["message"])
        self.assertLess(server.peak_megabytes(), 1500 if IS_SANITIZED else 64)

    def test_a_check_that_would_never_end(self):
        os.mkfifo(self.folder / "silent.hag")
        problem = self.serve("--allow", "files").call("POST", "/jobs", {"script": 'import "silent.hag"'}, status=422)
        self.assertIn("over 10s", problem["message"])

    def test_the_queue_and_how_many_run(self):
        server = self.serve("--max-running", 2, "--max-queued", 1)
        jobs = [server.submit("wait 10m") for _ in range(3)]
        server.wait_for(jobs[1], status="running")
        with server.open("POST", "/jobs", {"script": ""}) as response:
            self.assertEqual((response.status, response.getheader("Retry-After")), (429, "2"))
        self.assertEqual([job["status"] for job in server.call("GET", "/jobs")], ["running", "running", "queued"])
        server.call("POST", jobs[0] + "/cancel")
        server.wait_for(jobs[2], status="running")
        server.submit("")

    def test_run_time(self):
        server = self.serve("--max-run-time", "2s")
        jobs = [server.submit("while true { }", max_seconds=999), server.submit("wait 10m", max_seconds=1)]
        self.assert_over(server.result(jobs[0]), "over 2s")
        self.assert_over(server.result(jobs[1]), "over 1s")

    def test_memory_in_the_script_or_in_the_page(self):
        server = self.serve("--max-memory", 400, "--timeout", "2m")
        self.assert_over(server.run("""
            let text = join(range(100000), ",")
            let all = []
            while true { all = append(all, text + "a") }
        """), "400 MiB")
        self.assert_over(server.run("""
            js "window.all = []; for (let i = 0; i < 100; i++) all.push(new Uint8Array(1e7).fill(1))"
            wait 1m
        """), "400 MiB")
        self.assertEqual(server.run("output 1")["value"], 1)

    def test_results_and_events(self):
        server = self.serve()
        self.assert_over(server.run('let text = join(range(10000), ",")\nwhile true { print text }'), "4 MiB")
        self.assert_over(server.run('let text = join(range(900000), ",")\noutput text'), "4 MiB")
        job = server.submit('let text = join(range(10000), ",")\nfor n in range(40) { print text }')
        self.assertEqual(len(server.result(job)["printed"]), 40)
        self.assertEqual([event["type"] for event in server.events(job)][-3:], ["print", "note", "status"])

    def test_a_recording(self):
        server = self.serve("--timeout", "1m")
        job = server.submit(doubled("text", 20) + 'open "about:blank"\nfor n in range(5) { dialog accept text + string(n) }')
        self.assertEqual(server.result(job)["status"], "succeeded")
        server.call("GET", job + "/recording", status=409)

    def test_kept_bytes(self):
        server = self.serve()
        script = doubled("text", 18) + "for n in range(15) { print text }"
        for _ in range(35):
            with server.open("POST", "/jobs", {"script": script}) as response:
                answer = json.load(response)
            if response.status != 202:
                break
            server.call("GET", f"/jobs/{answer['id']}?wait=60")
        self.assertEqual((response.status, answer.get("message")), (429, "the server keeps at most 1000 jobs and 128 MiB"))

    def test_only_fetched_results_make_room(self):
        server = self.serve("--max-kept", 2)
        first, second = server.submit("output 1"), server.submit("output 2")
        for job in (first, second):
            server.wait_for(job, status="succeeded")
        server.call("POST", "/jobs", {"script": ""}, status=429)
        server.result(second)
        server.submit("")
        server.call("GET", second, status=404)
        self.assertEqual(server.result(first)["value"], 1)

    def test_results_expire(self):
        server = self.serve("--keep", "1ms")
        server.submit("")
        for _ in range(20000):
            if not server.call("GET", "/jobs"):
                return
        self.fail("the job is still kept")

    def test_connections(self):
        server = self.serve()
        with contextlib.ExitStack() as idle:
            for _ in range(256):
                idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            server.call("GET", "/health", status=429)

    def test_two_hundred_jobs_at_once_finish_or_are_refused(self):
        server = self.serve()

        def attempt(number):
            # Every twentieth has a browser.
            value = f'js "{number}"' if number % 20 == 0 else number
            with server.open("POST", "/jobs", {"script": f"#{' ' * 2000}\noutput {value}"}) as response:
                answer = json.load(response)
            if response.status == 429:
                return answer["message"]
            self.assertEqual(server.result("/jobs/" + answer["id"])["value"], number)
            return "done"

        with ThreadPoolExecutor(200) as pool:
            outcomes = list(pool.map(attempt, range(200)))
        self.assertLessEqual(set(outcomes), {"done", "the queue is full: it holds 100 jobs"})
        self.assertGreaterEqual(outcomes.count("done"), 102)
        self.assertLess(server.peak_megabytes(), 1500 if IS_SANITIZED else 200)


class Patience(unittest.TestCase):
    def test_a_request_that_never_ends(self):
        self.assertIn(b" 408 ", self.line.recv(100))
