"""Running one test by its line, those that failed, and again on each save."""

import signal
import subprocess

from cli.runner.common import RunnerTest
from support import HAG, environment

SUITE = """test "one" { print 1 }

test "two ${n}" for n in [2, 3] {
  print n
}
test "last" { print 4 }
"""


class Lines(RunnerTest):
    def test_any_line_of_a_test_selects_it(self):
        self.write("a.hag", SUITE)
        self.write("b.hag", "print 5")
        for paths, printed in [("a.hag:1", "1"), ("a.hag:4", "2 3"), ("./a.hag:5:1 a.hag:6:", "2 3 4"), ("a.hag:6 b.hag", "4 5"),
                               ("a.hag:1 .", "1 2 3 4 5")]:
            with self.subTest(paths):
                self.assertEqual(self.hag("run", *paths.split(), "--jobs", "1").stdout.split(), printed.split())

    def test_a_line_in_no_test_runs_nothing(self):
        self.write("a.hag", SUITE)
        done = self.hag("run", "a.hag:1", "a.hag:2", status=2)
        self.assertEqual(done.stdout, "")
        self.assertIn("line 2 of a.hag is in no test", done.stderr)

    def test_a_file_may_have_such_a_name(self):
        self.write("a.hag:1", "print 7")
        self.assertEqual(self.hag("run", "a.hag:1").stdout, "7\n")


class LastFailed(RunnerTest):
    def run_suite(self, *arguments, broken="", status=0):
        return self.hag("run", *arguments, "--jobs", "1", env={"BROKEN": broken}, status=status).stdout.split()

    def test_a_failure_is_kept_until_that_test_passes(self):
        self.write("a.hag", 'test "${n}" for n in ["a", "b", "c"] {\nprint n\nexpect not (env("BROKEN", "") contains n)\n}')
        self.run_suite(".", broken="bc", status=1)
        self.assertEqual(self.run_suite("a.hag", "--grep", "a"), ["a"])
        self.assertEqual(self.run_suite(self.folder / "a.hag", "--last-failed", broken="c", status=1), ["b", "c"])
        self.assertEqual(self.run_suite(".", "--last-failed"), ["c"])
        self.assertIn("none of these failed", self.hag("run", ".", "--last-failed", status=2).stderr)

    def test_a_failed_top_level_stands_for_its_tests(self):
        check = 'expect env("BROKEN", "") == ""\n'
        self.write("a.hag", check + 'test "a" { print "a" }\ntest "b" { print "b" }')
        self.write("b.hag", check + 'test "${n}" for n in ["c"] { print n }')
        self.write("c.hag", 'print "d"')
        self.run_suite(".", broken="yes", status=1)
        self.assertEqual(self.run_suite(".", "--last-failed"), ["a", "b", "c"])
        self.run_suite(".", "--last-failed", status=2)


class Watch(RunnerTest):
    def test_a_save_runs_the_scripts_that_it_bears_on(self):
        self.write("lib/words.hag", 'fn word() { return "old" }')
        self.write("suite/a.hag", 'import "../lib/words.hag"\nprint word()')
        self.write("suite/b.hag", 'print "b"')
        with subprocess.Popen([HAG, "run", "suite", "--watch", "--quiet", "--jobs", "1"], cwd=self.folder, env=environment(),
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            self.addCleanup(process.kill)

            def after_saving(name, text):
                self.write("saved.tmp", text).replace(self.folder / name)
                return "".join(iter(lambda: process.stdout.readline() or self.fail("it ended"), "watching for changes; Ctrl-C stops\n"))

            try:
                self.assertEqual(after_saving("notes.txt", ""), "old\nb\n")
                self.assertIn("words.hag:1", after_saving("lib/words.hag", "fn word( {"))
                self.assertEqual(after_saving("lib/words.hag", 'fn word() { return "new" }'), "new\n")
                self.assertEqual(after_saving("suite/c.hag", 'print "c"'), "c\n")
            finally:
                process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), 130)
