"""`clean up`, `finally`, `after all` and `tests in order`."""

import signal

from cli.runner.common import REPORT, RunnerTest
from support.site import Site

LIBRARY = """
    fn thing(name) {
      print "make " + name
      clean up { print "remove " + name }
      return name
    }
"""
UNWINDING = """
    import "lib.hag"
    thing("of the file")
    after each { print "after each" }
    after all {
      open "about:blank"
      print "after all"
    }
    test "one" %s {
      thing("a")
      context "bob" {
        open "data:text/html,<p>bob's page"
        clean up { print text of css "p" }
        try {
          print "ready"
          %s
        } finally {
          click css "p"
          print "finally"
        }
      }
    }
"""
UNWOUND = ["finally", "after each", "bob's page", "remove a", "after all", "remove of the file"]


class FixtureTest(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("lib.hag", LIBRARY)


class CleanUp(FixtureTest):
    def test_it_runs_in_reverse_however_the_test_ends(self):
        for head, ending, status in [("", "", "passed"), ("", "return", "passed"), ("", 'fail "no"', "failed"), ("", 'skip "no"', "skipped"),
                                     ("", 'print 1 + "a"', "failed"), ("within 3s", "wait 10m", "failed")]:
            with self.subTest(ending):
                exit_status = 2 if "+" in ending else int(status == "failed")
                self.assertEqual(self.lines(UNWINDING % (head, ending), *REPORT, status=exit_status)[3:], UNWOUND)
                self.assertEqual(self.statuses(), {"one": status})

    def test_it_runs_after_an_interruption(self):
        self.write("a.hag", UNWINDING % ("", "wait 10m") + '    test "two" { thing("b") }')
        process = self.start("a.hag", "--jobs", "1", *REPORT)
        while process.stdout.readline() not in ("ready\n", ""):
            pass
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process, 130), UNWOUND)
        self.assertEqual(self.statuses(), {"one": "interrupted", "two": "not_run"})
        self.assert_nothing_left()

    def test_one_that_hangs_is_stopped_and_the_rest_run(self):
        done = self.run_script("""
            import "lib.hag"
            test "one" within 300ms {
              thing("a")
              clean up { wait 10m }
              try { } finally { wait 10m }
            }
        """, status=1)
        self.assertEqual(done.stdout, "make a\nremove a\n")
        self.assertEqual(done.stderr.count("time limit of 300ms is up"), 2, done.stderr)

    def test_its_failure_fails_the_test_and_hides_no_other(self):
        done = self.run_script("""
            import "lib.hag"
            test "passes" {
              thing("a")
              clean up { fail "cannot remove" }
            }
            test "skips" { try { skip "no" } finally { fail "cannot close" } }
            test "fails" {
              clean up { fail "the third" }
              try { fail "the first" } finally { fail "the second" }
            }
        """, "--jobs", "1", *REPORT, status=1)
        self.assertEqual(done.stdout, "make a\nremove a\n")
        self.assertEqual(set(self.statuses().values()), {"failed"})
        self.assertRegex(done.stderr, r"(?s)error: the first.*the clean-up failed too, at \S+: the second.*error: the third")

    def test_the_picture_is_from_before_finally(self):
        self.run_script("""
            viewport 300, 200
            try {
              try { fail "caught" } finally { viewport 400, 200 }
            } catch { }
            try { fail "no" } finally { viewport 500, 200 }
        """, status=1)
        [picture] = self.folder.glob("hag-results/*/failure.png")
        self.assertEqual(int.from_bytes(picture.read_bytes()[16:20], "big"), 400)

    def test_each_attempt_and_each_item_has_its_own(self):
        self.assertEqual(self.lines("""
            import "lib.hag"
            test "one" using {retries: 1} {
              parallel for name in ["a", "b"] { thing(name) }
              thing("c")
              fail "no"
            }
        """, status=1), 2 * ["make a", "remove a", "make b", "remove b", "make c", "remove c"])


class AfterAll(FixtureTest):
    SUITE = """
        import "lib.hag"
        let made = thing("shared")
        after all { print "after all " + made }
        test "${n}" for n in [1, 2, 3] {
          wait n * 50ms
          print n
        }
    """

    def test_once_after_the_last_test_in_each_shard_that_began(self):
        for source in self.SUITE, self.SUITE.replace('"${n}"', '"same"'):
            printed = self.lines(source, "--jobs", "3", "--repeat", "2")
            self.assertEqual(printed[:1] + sorted(printed[1:-2]) + printed[-2:],
                             ["make shared", *"112233", "after all shared", "remove shared"])
        self.assertEqual(self.lines(self.SUITE, "--shard", "2/4"), ["make shared", "2", "after all shared", "remove shared"])
        self.assertEqual(self.lines(self.SUITE, "--shard", "4/4"), ["make shared", "after all shared", "remove shared"])
        self.assertEqual(self.lines(self.SUITE.replace('"${n}"', '"same"'), "--shard", "4/4"), [])

    def test_a_list_leaves_nothing_behind(self):
        self.run_script('clean up { write_text("removed", "") }\ntest "${n}" for n in range(2) { }', "--list")
        self.assertTrue((self.folder / "removed").exists())

    def test_after_a_top_level_that_stopped_half_way(self):
        for ending, status in ('fail "no"', 1), ('skip "no"', 0):
            done = self.run_script(f"""
                import "lib.hag"
                after all {{ print early }}
                after all {{ print late }}
                let early = thing("a")
                {ending}
                let late = thing("b")
                test "one" {{ }}
            """, status=status)
            self.assertEqual(done.stdout, "make a\na\nremove a\n")
            self.assertNotIn("no value yet", done.stderr)

    def test_it_is_signed_in_as_the_top_level_was(self):
        self.write("site/page.html", "<p>page")
        site = self.enterContext(Site(self.folder / "site"))
        self.assertEqual(self.lines("""
            fn become(name) {
              open "/page.html"
              js "document.cookie = 'user=' + name" using {name: name}
              clean up {
                open "/page.html"
                print js "document.cookie"
              }
            }
            become("admin")
            context "bob" { become("bob") }
            test "one" { become("ada") }
        """, "--base-url", site.url), ["user=ada", "user=bob", "user=admin"])

    def test_its_failure_fails_the_run_and_is_remembered(self):
        source = 'after all { fail "cannot remove" }\ntest "one" { print 1 }'
        done = self.run_script(source, *REPORT, "--junit", "report.xml", status=1)
        self.assertIn("(after all)", done.stderr)
        self.assertEqual(self.statuses(), {"one": "passed", "(after all)": "failed"})
        self.assertIn("cannot remove", (self.folder / "report.xml").read_text())
        self.assertEqual(self.lines(source, "--last-failed", status=1), ["1"])


class InOrder(FixtureTest):
    def setUp(self):
        super().setUp()
        self.write("a.hag", """
            tests in order
            param breaks = false
            let trail = ""
            after all { print trail }
            test "a" {
              wait 100ms
              trail = trail + "a"
            }
            test "b" using {tags: "slow"} { trail = trail + "b" }
            test "c" {
              trail = trail + "c"
              if breaks { fail "at " + trail }
            }
            test "d" { trail = trail + "d" }
        """.lstrip("\n"))

    def trails(self, *arguments, **options):
        return self.hag("run", *arguments, **options).stdout.split()

    def test_one_job_and_one_shard_has_them_all(self):
        self.write("b.hag", 'test "other" { print "other" }')
        self.assertEqual(self.trails("a.hag", "--jobs", "4", "--repeat", "2"), ["abcd"])
        self.assertEqual([self.trails("a.hag", "b.hag", "--shard", f"{n}/2", "--json", f"{n}.json") for n in (1, 2)], [["abcd"], ["other"]])
        self.hag("report", "1.json", "2.json")

    def test_a_failure_is_retried_alone_and_stops_the_rest(self):
        done = self.hag("run", "a.hag", "--param", "breaks=true", "--retries", "1", *REPORT, status=1)
        self.assertEqual(done.stderr.count("error: at abc\n"), 2)
        self.assertEqual(done.stdout, "abc\n")
        self.assertEqual(self.statuses(), {"a": "passed", "b": "passed", "c": "failed", "d": "not_run"})
        self.assertEqual(self.trails("a.hag", "--last-failed"), ["abcd"])

    def test_selecting_one_selects_those_before_it(self):
        self.assertEqual(self.trails("a.hag:11"), ["abc"])
        self.assertEqual(self.trails("a.hag", "--grep", "^b"), ["ab"])
        self.assertEqual(self.trails("a.hag", "--grep", "^d", "--skip-tag", "slow"), ["acd"])
