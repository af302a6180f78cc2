"""Limits that take a browser to reach. tests/ai/agent has those on a model's calls, and tests/cli/reports that of a timeline."""

import contextlib
import json
import socket
import urllib.error
import urllib.request
import xml.etree.ElementTree as xml
from urllib.parse import urlsplit

from ai.agent.common import DONE, AgentTest
from language.limits.common import MIB, LimitTest, doubled
from cli.shell.common import ShellTest
from support.site import Site
from support.standin import Call, Fault


class Pages(LimitTest):
    def setUp(self):
        super().setUp()
        self.write("index.html", "<input type=file>")
        self.site = self.enterContext(Site(self.folder))

    def test_what_a_page_is_given(self):
        self.sparse("large.bin", 50 * MIB + 1)
        self.run_script("""
            before each { open "/" }
            test "sides are from 1 to 10000 pixels" { viewport 10001, 600 }
            test "1000 stubs at most" { for n in range(1001) { block("/${n}") } }
            test "50 MiB at most" { stub("/", {file: "large.bin"}) }
            test "4096 bytes at most" { set_cookie("a", join(range(2000))) }
        """, "--base-url", self.site.url, "--json", "report.json", status=2)
        tests = json.loads((self.folder / "report.json").read_text())["tests"]
        self.assertEqual(len(tests), 4)
        for test in tests:
            [problem] = test["problems"]
            self.assertIn(test["name"], "\n".join([problem["message"], *problem.get("hints", [])]))

    def test_logs_keep_the_last_entries(self):
        printed = self.run_script("""
            open "/"
            console_messages()
            js "for (let n = 0; n < 10010; n++) console.log(n); console.log('x'.repeat(20000))"
            wait until len(console_messages()) > 0 and len(reverse(console_messages())[0].text) > 9 within 1m
            let kept = console_messages()
            output [len(kept), kept[0].text, len(kept[9999].text)]
            js "fetch('/_/delay', {method: 'POST', body: 'x'.repeat(2 ** 22 + 1)}).then(() => 0)" within 1m
            output wait_for_request("/_/delay").body
        """, "--base-url", self.site.url, "--timeout", "1m").stdout
        self.assertEqual(printed.splitlines(), ['[10000,"11",16385]', '""'])

    def test_a_report_cuts_what_is_long(self):
        self.run_script(doubled("text", 16) + """
            open "/"
            js "console.error('first'); for (let n = 0; n < 400; n++) console.log(n)"
            js "document.body.innerHTML = Array.from({length: 300}, (_, n) => '<p>' + n + ' word'.repeat(200)).join('')"
            for n in range(10) { print text }
            fail text
        """, "--base-url", self.site.url, "--json", "report.json", "--junit", "report.xml", status=1)
        [attempt] = json.loads((self.folder / "report.json").read_text())["tests"][0]["attempts"]
        self.assertEqual([len(attempt["console"]), attempt["console"][0]["text"], attempt["console"][-1]["text"]], [300, "first", "399"])
        self.assertAlmostEqual(len(attempt["problems"][0]["message"]), 20_000, delta=500)
        self.assertAlmostEqual(len(attempt["timeline"][-1]["text"]), 4_000, delta=500)
        self.assertAlmostEqual(len(attempt["snapshot"]), 200_000, delta=500)
        self.assertAlmostEqual(len(xml.parse(self.folder / "report.xml").findtext(".//system-out")), 20_000, delta=500)


class Models(AgentTest):
    def test_calls_in_a_reply(self):
        def click_often(page):
            return [Call("click", {"ref": page.one("button").ref})] * 26

        done = self.play('<button onclick="document.title += 1">Go</button>', 'ai "go"\nprint page.title', click_often, DONE)
        self.assertEqual(done.stdout, "Start" + "1" * 25 + "\n")
        self.assertIn("were not made", self.requests[-1].text)

    def test_frames_in_a_snapshot(self):
        for n in range(12):
            self.write(f"{n}.html", f'<p>Level {n + 1}</p><iframe src="{n + 1}.html"></iframe>')
        self.play('<iframe src="0.html"></iframe>', 'wait until js "document.readyState" == "complete"\nai "look"', DONE)
        self.assertRegex(self.requests[0].text, r"Level 10.*\n.*unreadable")
        self.assertNotIn("Level 11", self.requests[0].text)

    def test_a_long_pause(self):
        said = self.play("", 'ai "look"', Fault("rate_limit", retry_after=121), status=3).stderr
        self.assertEqual(len(self.requests), 1)
        self.assertIn("121", said)


class Shell(ShellTest):
    def test_the_name_of_a_session(self):
        self.assertIn("up to 64", self.hag("close", "--session", "s" * 65, status=2).stderr)

    def test_connections_to_the_live_view(self):
        self.open()
        url = self.out("stream", "start")
        with contextlib.ExitStack() as idle, self.assertRaises(urllib.error.HTTPError) as refusal:
            for _ in range(16):
                idle.enter_context(socket.create_connection(("127.0.0.1", urlsplit(url).port)))
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url)
        with refusal.exception as reply:
            self.assertEqual((reply.status, reply.read()), (429, b"over 16 connections are open\n"))
