"""The limits of `hag serve`."""

import contextlib
import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

from support import HAG
from support.server import ServerTest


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
        # Sanitizers keep freed memory, or a shadow of all memory.
        self.assertLess(server.peak_megabytes(), 1500 if {"sanitize", "threads"} & set(HAG.split(os.sep)) else 200)
