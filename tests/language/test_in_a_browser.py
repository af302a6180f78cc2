"""What the interpreter does around the browser and the model: contexts, screenshots, bodies that fail."""

import os
import re
import signal
import subprocess
from pathlib import Path

from support import HAG, HagTest, environment
from support.site import Site
from support.standin import Call, StandIn, in_turn


class BrowserTest(HagTest):
    def setUp(self):
        super().setUp()
        self.site = Site(Path(__file__).parent / "cases" / "browser")
        self.addCleanup(self.site.close)

    def run_on_site(self, source, *arguments, **options):
        return self.run_script(source, "--base-url", self.site.url, *arguments, **options)


class JavaScript(BrowserTest):
    def test_a_binding_has_the_name_of_a_variable(self):
        done = self.run_on_site("""
            print js "größe + $_1" using {"größe": 1, "$_1": 2}
            print js "1" using {"a = 1, b": 2}
        """, status=2)
        self.assertEqual(done.stdout, "3\n")
        self.assertIn('"a = 1, b" cannot be the name of a JavaScript variable', done.stderr)


class Contexts(BrowserTest):
    def test_tests_share_no_browser_state(self):
        source = """
            fn visit() {
              open "/shop.html"
              print js "[document.cookie, localStorage.length]"
              js "document.cookie = 'seen=1'; localStorage.seen = 1"
            }
            visit()
            test "a" { visit() }
            test "b" { visit() }
            test "c" { visit() }
        """
        for jobs in [1, 2]:
            with self.subTest(jobs=jobs):
                self.assertEqual(self.run_on_site(source, "--jobs", jobs).stdout, '["", 0]\n' * 4)

    def test_a_failure_points_at_the_locator_and_leaves_a_screenshot(self):
        done = self.run_on_site("""
            test "../one/two" {
              open "/shop.html"
              fill label "None" with "x" within 200ms
            }
        """, status=1)
        self.assertIn('script.hag:3:8\n   |\n 3 |   fill label "None" with "x" within 200ms\n   |        ^^^^^^^^^^^^\n',
                      done.stderr)
        self.assertIn("= screenshot: hag-results/script-one-two/failure.png\n", done.stderr)
        self.assertEqual((self.folder / "hag-results/script-one-two/failure.png").read_bytes()[:4], b"\x89PNG")

    def test_response_gives_what_its_block_fetched(self):
        done = self.run_on_site("""
            open "/shop.html"
            let reply = response /delay/ { js "void fetch('/_/delay')" }
            print [reply.status, reply.body]
        """)
        self.assertEqual(done.stdout, '[200, "ok"]\n')

    def test_a_browser_that_cannot_start_is_reported_once(self):
        done = self.run_on_site('test "a" { open "/" }\ntest "b" { open "/" }', "--browser", "/no/such/browser", status=3)
        self.assertEqual(done.stderr.count("error:"), 1)

    def test_the_test_after_a_lost_browser_gets_another(self):
        self.lose_the_browser_after('open "/shop.html"')

    def test_a_browser_lost_after_its_last_tab_is_noticed(self):
        self.lose_the_browser_after('open "/shop.html"\nclose tab')

    def lose_the_browser_after(self, steps):
        browser = environment().get("HAG_BROWSER", "chromium-headless-shell")
        launcher = self.write(Path(browser).name, f'#!/bin/sh\necho $$ > "{self.folder}/pid"\nexec "{browser}" "$@"\n')
        launcher.chmod(0o755)
        self.write("a.hag", """
            test "loses it" {
              STEPS
              print "ready"
              expect css "#none" is visible within 1m
            }
            test "goes on" {
              open "/shop.html"
              print page.title
            }
        """.replace("STEPS", steps))
        with subprocess.Popen([HAG, "run", "a.hag", "--base-url", self.site.url, "--browser", launcher], cwd=self.folder,
                              env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            self.assertEqual(process.stdout.readline(), "ready\n")
            os.kill(int((self.folder / "pid").read_text()), signal.SIGKILL)
            self.assertEqual((process.stdout.read(), process.wait()), ("Shop\n", 3))


class WithAModel(BrowserTest):
    def run_with_model(self, answer, source, *arguments, status=0, env=None):
        with StandIn("compatible", answer) as model:
            done = self.run_on_site('open "/shop.html"\n' + source, *arguments, status=status,
                                    env=model.env() | (env or {}))
        return done, model.requests

    def test_a_body_that_works_costs_no_call(self):
        done, requests = self.run_with_model(in_turn("unused"), 'print extract "the log" { text of css "#log" }')
        self.assertEqual((done.stdout, requests), ("ready\n", []))

    def test_the_model_takes_over_and_is_told_what_the_body_did(self):
        done, requests = self.run_with_model(in_turn(Call("done", {"answer": "rescued"})), """
            print ai "book a table" {
              fill label "Name" with "Ada"
              click button "Gone"
            } within 8s
        """)
        self.assertEqual(done.stdout, "rescued\n")
        self.assertIn('fill label "Name" with "Ada"', requests[0].text)
        self.assertIn("Gone", requests[0].text)
        self.assertRegex(done.stderr, r"1 passed in .*; 1 model call, \d+ tokens in")

    def test_frozen_calls_no_model(self):
        done, requests = self.run_with_model(in_turn("unused"), 'ai "go" { fail "stale" }', "--frozen", status=1)
        self.assertEqual(requests, [])
        self.assertIn("--update", done.stderr)

    def test_a_check_asks_again_only_after_a_change_and_three_times_at_most(self):
        no = in_turn({"reason": "not yet", "answer": False})
        _, requests = self.run_with_model(no, 'expect ask "it is done" within 2s', status=1)
        self.assertEqual(len(requests), 1)
        changing = 'expect js "Boolean(log.textContent += 1)" and ask "it is done" within 6s'
        _, requests = self.run_with_model(no, changing, status=1)
        self.assertEqual(len(requests), 3)

    def test_an_action_is_a_tool_and_secrets_stay_out_of_requests(self):
        def answer(request):
            told = re.search(r"\d+ in stock", request.text)
            if told:
                return Call("done", {"answer": told[0]})
            return Call("stock", {"sku": "lamp" if "no such product" in request.text else "lmp"})

        done, requests = self.run_with_model(answer, """
            secret key
            action stock(sku: string) "How many are in stock" {
              if sku != "lamp" { fail "no such product" }
              return "${len(sku)} in stock, says ${key}"
            }
            print ai "count the lamps, as ${key} or ${key[0] + key[1] + key[2]}"
        """, env={"HAG_SECRET_KEY": "zq9hunter2"})
        self.assertEqual(done.stdout, "4 in stock\n")
        self.assertNotIn("zq9", "".join(request.text for request in requests))

    def test_a_mistake_in_an_action_ends_the_test_at_its_place(self):
        done, _ = self.run_with_model(in_turn(Call("broken", {})), 'action broken() "Breaks" { return 1 + "1" }\nai "go"',
                                      status=2)
        self.assertIn("script.hag:2:35", done.stderr)
