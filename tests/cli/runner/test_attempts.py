"""How a test runs: set-up, clean-up, skipping, retries, time limits and interruption."""

import signal

from cli.runner.common import REPORT, RunnerTest

COUNTED = """
    fn count(name) {
      let times = 1
      try { times = number(read_text(name)) + 1 } catch { }
      write_text(name, "${times}")
      return times
    }
"""


class Hooks(RunnerTest):
    def test_order_and_variables(self):
        self.assertEqual(self.lines("""
            let n = 0
            after each { print "after ${n}" }
            before each { n = n + 1 }
            before each { print "before ${n}" }
            test "a" { n = n + 10 }
            test "b" { return }
            after each { print "last" }
        """), ["before 1", "after 11", "last", "before 1", "after 1", "last"])

    def test_clean_up_follows_every_kind_of_ending(self):
        for ending, status in [('fail "no"', 1), ('print 1 + "1"', 2), ('if true { skip "later" }', 0), ("wait 10m", 1)]:
            with self.subTest(ending):
                source = f'after each {{ print "clean" }}\ntest "a" within 2s {{ {ending} }}'
                self.assertEqual(self.lines(source, status=status), ["clean"])

    def test_a_failed_set_up_leaves_out_the_body(self):
        self.assertEqual(self.lines("""
            before each { fail "no fixture" }
            after each { print "clean" }
            test "a" { print "body" }
        """, status=1), ["clean"])

    def test_a_failed_clean_up_fails_the_test_and_hides_nothing(self):
        done = self.run_script("""
            after each { fail "dirty" }
            after each { print "second" }
            test "passes" { }
            test "fails" { fail "broken" }
        """, *REPORT, status=1)
        self.assertEqual(done.stdout, "second\nsecond\n")
        self.assertIn("error: broken", done.stderr)
        self.assertEqual(self.statuses(), {"passes": "failed", "fails": "failed"})

    def test_they_share_the_page_even_after_a_time_limit(self):
        self.assertEqual(self.lines("""
            before each { open "data:text/html,<title>Mine</title>" }
            after each { print page.title }
            test "a" within 4s { click button "Never" within 10m }
        """, status=1), ["Mine"])
        self.assertTrue((self.folder / "hag-results/script-a/failure.png").exists())

    def test_misplaced(self):
        for source, message in [
            ("before each { }", "this file has no tests"),
            ('test "a" { after each { } }', "`after` can stand only at the top level"),
            ("before all { }", "expected `each`"),
            ('let n = 0\nsession "a" { n = 1 }', "a `session` cannot change `n`"),
            ('test "a" for row in [1] { }\nprint row', "unknown name `row`"),
        ]:
            self.assertIn(message, self.run_script(source, status=2).stderr)

    def test_the_new_words_are_still_names(self):
        self.assertEqual(self.lines("""
            fn skip(before) { return before }
            let session = skip(1)
            let after = [2]
            session = session + after[0]
            test "a" for each in [session] { print each }
        """), ["3"])


class Skipping(RunnerTest):
    def test_a_standing_skip_needs_no_set_up(self):
        self.assertEqual(self.lines("""
            secret absent
            print "top"
            before each { print "before" }
            test "a" {
              skip "not built yet"
              fail "ran"
            }
        """, *REPORT), [])
        self.assertEqual(self.statuses(), {"a": "skipped"})
        self.assertIn("not built yet", (self.folder / "report.json").read_text())

    def test_nothing_catches_or_retries_a_skip(self):
        self.assertEqual(self.lines("""
            fn need(thing) { skip "no ${thing}" }
            test "a" {
              print "once"
              retry 2 { try { task "t" { need("printer") } } catch { print "caught" } }
              fail "went on"
            }
        """, "--retries", "2", *REPORT), ["once"])
        self.assertEqual(self.statuses(), {"a": "skipped"})

    def test_at_the_top_level_it_skips_the_file(self):
        self.write("a.hag", 'skip "away"\ntest "a" { fail "ran" }\ntest "b" { fail "ran" }')
        self.write("b.hag", 'skip "away"\nfail "ran"')
        self.write("c.hag", 'skip "away"\ntest "c" for n in range(2) { fail "ran" }')
        self.hag("run", ".", *REPORT)
        self.assertEqual(self.statuses(), dict.fromkeys(["a", "b", "b.hag", "c.hag"], "skipped"))


class Retries(RunnerTest):
    def attempts(self, name):
        return int((self.folder / name).read_text())

    def test_a_pass_on_retry_is_flaky(self):
        done = self.run_script(COUNTED + """
            test "third time" { if count("a") < 3 { fail "not yet" } }
            test "steady" { count("b") }
        """, "--retries", "5", *REPORT)
        self.assertEqual((self.attempts("a"), self.attempts("b")), (3, 1))
        self.assertEqual(self.statuses(), {"third time": "flaky", "steady": "passed"})
        self.assertIn("1 flaky", done.stderr)

    def test_a_skip_on_retry_does_not_excuse_the_failure(self):
        self.run_script(COUNTED + 'test "a" { if count("a") == 1 { fail "no" } else { skip "gone" } }',
                        "--retries", "1", *REPORT, status=1)
        self.assertEqual(self.statuses(), {"a": "failed"})

    def test_how_often(self):
        self.write("hag.json", '{"retries": 2}')
        self.run_script(COUNTED + """
            test "by the file" { fail count("a") }
            test "by itself" using {retries: 0} { fail count("b") }
            test "wrong" { print count("c") + "1" }
        """, status=2)
        self.assertEqual([self.attempts(name) for name in "abc"], [3, 1, 1])

    def test_the_top_level_is_retried_and_its_failure_accounts_for_its_tests(self):
        source = COUNTED + 'if count("a") < 3 { fail "not yet" }\ntest "t" { }'
        self.run_script(source, *REPORT, status=1)
        self.assertEqual(self.statuses(), {"script.hag": "failed", "t": "not_run"})
        self.run_script(source, "--retries", "1", *REPORT)
        self.assertEqual(self.statuses(), {"t": "passed"})

    def test_each_attempt_and_repeat_starts_afresh_and_keeps_its_own_screenshot(self):
        self.write("site/index.html", "<title>Home</title>")
        self.assertEqual(self.lines("""
            let n = 0
            test "a" {
              open "/"
              n = n + 1
              print [n, js "localStorage.seen ?? null"]
              js "localStorage.seen = 1"
              fail "always"
            }
        """, "--serve", "site", "--retries", "1", "--repeat", "2", status=1), ["[1, null]"] * 4)
        results = self.folder / "hag-results" / "script-a"
        self.assertCountEqual([str(path.parent.relative_to(results)) for path in results.rglob("failure.png")],
                              [".", "retry-1", "repeat-2", "repeat-2/retry-1"])

    def test_fail_fast_waits_for_the_retries_and_reports_the_rest(self):
        self.write("a.hag", COUNTED + """
            test "flaky" { if count("a") < 2 { fail "not yet" } }
            test "bad" { fail "no" }
            test "next" { }
        """)
        self.write("b/hag.json", "{}")
        self.write("b/b.hag", 'print "ran"\ntest "later" { }')
        self.assertEqual(self.hag("run", ".", "--fail-fast", "--retries", "1", *REPORT, status=1).stdout, "")
        self.assertEqual(self.statuses(), {"flaky": "flaky", "bad": "failed", "next": "not_run", "later": "not_run"})


class TimeLimits(RunnerTest):
    def test_nothing_outlasts_a_tests_limit(self):
        done = self.run_script("""
            test "loops" { while true { try { } catch { } } }
            test "catches" { retry 1000 { try { wait 10m } catch { print "caught" } } }
            test "spins the tab" {
              open "about:blank"
              let never = js "for (;;);" within 10m
            }
            test "has its own" within 1m { wait 1200ms }
        """, "--test-timeout", "1s", "--jobs", "4", *REPORT, status=1)
        self.assertIn("error: the test's time limit of 1s is up", done.stderr)
        self.assertNotIn("interrupted", done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.statuses(), {"loops": "failed", "catches": "failed", "spins the tab": "failed",
                                           "has its own": "passed"})

    def test_a_script_and_a_clean_up_have_it_too(self):
        self.write("hag.json", '{"test_timeout": "200ms"}')
        self.assertIn("the script's time limit of 200ms is up", self.run_script("wait 10m", status=1).stderr)
        self.assertIn("the test's time limit", self.run_script('after each { wait 10m }\ntest "a" { }', status=1).stderr)

    def test_starting_the_browser_does_not_count(self):
        browser = self.write("slow-browser", '#!/bin/sh\nsleep 4\nexec chromium-headless-shell "$@"\n')
        browser.chmod(0o755)
        self.run_script('test "a" within 3s { open "about:blank" }', "--browser", browser)

    def test_the_runs_limit(self):
        done = self.run_script('test "a" { }\ntest "b" { wait 10m }\ntest "c" { }', "--run-timeout", "2s", "--retries", "3",
                               *REPORT, status=1)
        self.assertIn("the run's time limit of 2s is up", done.stderr)
        self.assertEqual(self.statuses(), {"a": "passed", "b": "interrupted", "c": "not_run"})


class Interruption(RunnerTest):
    def test_the_reports_are_written(self):
        self.write("a.hag", """
            test "done" { }
            test "cut short" {
              open "about:blank"
              print "ready"
              click button "Never" within 10m
            }
            test "waiting" { }
        """)
        for number in signal.SIGINT, signal.SIGTERM:
            with self.subTest(number):
                process = self.start("a.hag", "--retries", "2", "--test-timeout", "5m", *REPORT,
                                     "--junit", f"{number}.xml", "--html", f"{number}.html")
                self.assertEqual(process.stdout.readline(), "ready\n")
                process.send_signal(number)
                self.assertEqual(self.finish(process, 130), [])
                self.assertEqual(self.statuses(), {"done": "passed", "cut short": "interrupted", "waiting": "not_run"})
                for kind in "xml", "html":
                    self.assertIn("cut short", (self.folder / f"{number}.{kind}").read_text())
                self.assert_nothing_left()
