"""The workers of a `parallel for`: their number, their pages, their order and their ends."""

import json
import signal
import time

from ai.lock.common import LockTest, found
from language.parallel.common import ERROR_PAGES, ParallelTest
from support import HAG, environment
from support.terminal import Terminal


class Workers(ParallelTest):
    def test_items_overlap_up_to_the_limit_and_come_out_in_order(self):
        self.shop.answer_if(lambda number: False)
        self.write("script.hag", """
            output parallel for n in range(1, 8) using {workers: 3} {
              open "/item/${n}"
              print n
              append_csv("out.csv", {n: n})
              return text of css "h1"
            }
        """)
        run = self.start("script.hag", *self.site)
        self.shop.await_visits(3)
        self.assertCountEqual(self.shop.visits, [1, 2, 3])
        self.shop.answer_if(lambda number: number != 1 or 7 in self.shop.visits)
        numbers = list("1234567")
        self.assertEqual(self.finish(run, 0), [*numbers, json.dumps([f"Item {n}" for n in numbers], separators=(",", ":"))])
        self.assertEqual(self.column(), numbers)
        log = (self.folder / "log").read_text()
        self.assertEqual([line.split("/item/")[1][0] for line in log.splitlines() if "open" in line], numbers)
        self.assertNotRegex(log, "[━┄\x1b]")

    def test_an_error_page_or_a_sign_in_page_fails_its_step(self):
        source, printed = ERROR_PAGES
        self.assertEqual(self.go(source).stdout, printed)

    def test_a_worker_is_signed_in_and_set_up_like_its_parent_which_it_leaves_alone(self):
        done = self.go("""
            set_headers({"X-Team": "blue"})
            emulate({locale: "nb-NO", viewport: [500, 400]})
            stub("/api", {body: "stubbed"})
            open "/item/0"
            set_cookie("user", "ada", {http_only: true})
            js "localStorage.token = 't'; sessionStorage.step = 's'"
            let seen = parallel for n in [1, 2] {
              open "/item/${n}"
              let state = js "Promise.all([localStorage.token, sessionStorage.step, navigator.language, innerWidth, fetch('/api').then((r) => r.text())])"
              js "localStorage.token = 'changed'"
              return append(state, text of css "p")
            }
            output unique(seen)
            output [text of css "h1", js "localStorage.token"]
        """)
        self.assertEqual(done.stdout.splitlines(), ['[["t","s","nb-NO",500,"stubbed","user=ada blue"]]', '["Item 0","t"]'])

    def test_an_item_sees_no_page_of_another_but_keeps_a_renewed_cookie(self):
        done = self.go("""
            output parallel for n in [1, 2, 3] using {workers: 1} {
              let start = page.url
              open "/item/${n}"
              let sent = text of css "p"
              set_cookie("turn", n)
              if n == 2 { new tab }
              return [start, sent]
            }
        """)
        self.assertEqual(json.loads(done.stdout), [["about:blank", sent] for sent in ("None None", "turn=1 None", "turn=2 None")])

    def test_an_element_of_the_parent_is_none_of_a_workers(self):
        done = self.go('open "/item/0"\nparallel for link in all css "a" { click link }', status=2)
        self.assertIn("a worker cannot be given one", done.stderr)
        done = self.go("""
            open "/item/0"
            let heading = (all css "h1")[0]
            parallel for n in [1] {
              open "/item/${n}"
              let _own = all css "h1"
              print text of heading within 300ms
            }
        """, status=1)
        self.assertEqual(done.stdout, "")

    def test_a_failure_names_its_item_lets_the_others_end_and_starts_no_more(self):
        self.shop.broken = {2}
        self.write("script.hag", """
            parallel for n in range(1, 100) using {workers: 3} {
              open "/item/${n}"
              append_csv("out.csv", {n: n})
              if text of css "h1" == "gone" { fail "it is gone" }
            }
        """)
        self.shop.answer_if(lambda number: 3 in self.shop.visits)
        done = self.hag("run", "script.hag", *self.site, status=1)
        self.assertRegex(done.stderr, r"it is gone[\s\S]*in item 2 of 99: 2[\s\S]*screenshot: ")
        self.assertEqual(self.column(), [str(n) for n in sorted(self.shop.visits) if n != 2])
        self.assertLess(len(self.shop.visits), 60)

    def test_a_time_limit_ends_the_loop_whatever_failures_it_allows(self):
        done = self.go("parallel for n in range(1000) using {max_failures: 1000} { while true {} } within 200ms", status=1)
        self.assertRegex(done.stderr, r"the time limit of 200ms is up[\s\S]*in item 1 of")
        self.assertNotIn("item 9 failed", done.stderr)

    def test_ctrl_c_keeps_the_items_that_have_ended(self):
        self.shop.answer_if(lambda number: number not in (2, 5))
        self.write("script.hag", """
            parallel for n in range(1, 7) using {workers: 2, checkpoint: "job"} {
              open "/item/${n}"
              append_csv("out.csv", {n: n})
            }
        """)
        run = self.start("script.hag", *self.site)
        self.shop.await_visits(5)
        run.send_signal(signal.SIGINT)
        self.finish(run, 130, -signal.SIGINT)
        self.assertEqual(self.column(), list("134"))
        self.assert_nothing_left()
        self.shop.answer_if(lambda number: True)
        self.hag("run", "script.hag", *self.site)
        self.assertEqual(self.column(), list("134256"))

    def test_requests_opens_and_clicks_keep_to_the_rate(self):
        for options, block, least in [("workers: 8, rate: 10", 'http_get("/item/${n}")', 0.7),
                                      ("workers: 2, rate: 8", 'open "/item/${n}"\nclick link "More"', 15 / 8)]:
            start = time.monotonic()
            self.go(f"parallel for n in range(8) using {{{options}}} {{\n{block}\n}}")
            # A lower bound, which no slow machine can break.
            self.assertGreaterEqual(time.monotonic() - start, least)

    def test_a_host_does_not_wait_for_another(self):
        self.go(f'parallel for site in ["{self.shop.url}", "{self.shop.other_url}"] using {{rate: 0.001}} {{ open "${{site}}/item/1" }}')
        self.assertEqual(self.shop.visits, [1, 1])

    def test_a_terminal_shows_how_far_it_has_come(self):
        self.shop.answer_if(lambda number: number < 3)
        self.write("script.hag", 'parallel for n in range(5) { http_get("/item/${n}") }')
        terminal = Terminal([HAG, "run", "script.hag", *self.site], self.folder, environment())
        self.addCleanup(terminal.close)
        terminal.expect("━━━━━━━━━━━━┄┄┄┄┄┄┄┄ 3/5  about ")
        self.shop.answer_if(lambda number: True)
        self.assertEqual(terminal.wait(), 0)

    def test_a_recording_says_that_it_lacks_the_workers_steps(self):
        self.go('open "/item/0"\nparallel for n in [1] { open "/item/${n}" }', "--record", "run.json")
        self.assertIn("were not recorded", self.hag("replay", "run.json", status=1).stderr)


class Locks(LockTest):
    def test_a_model_is_paid_for_the_first_item_only(self):
        self.page("<h1>Lamp</h1>")
        self.script('output parallel for _n in range(4) {\n  open "/"\n  return extract "the name"\n}')
        self.assertEqual(self.pay(found("Lamp", 'return text of css "h1"')).stdout, '["Lamp","Lamp","Lamp","Lamp"]\n')
        self.go("--frozen")
