"""A run does not look green when a check failed or a test was missed."""

from cli.runner.common import REPORT, RunnerTest


class GreenRuns(RunnerTest):
    def test_a_skip_does_not_undo_a_soft_failure(self):
        self.run_script('test "t" {\n expect 1 == 2 using {soft: true}\n skip "later"\n}', *REPORT, status=1)
        self.assertEqual(self.statuses(), {"t": "failed"})

    def test_linked_folders_are_run_and_none_twice(self):
        self.write("tests/real/a.hag", "print 1")
        self.write("elsewhere/b.hag", 'fail "broken"')
        for link, target in ("tests/shared", "../elsewhere"), ("tests/alias", "real"), ("elsewhere/loop", "../tests"):
            (self.folder / link).symlink_to(target)
        self.hag("run", "tests", *REPORT, status=1)
        self.assertEqual(self.statuses(), {"tests/real/a.hag": "passed", "tests/shared/b.hag": "failed"})

    def test_a_file_with_no_statements_is_no_pass(self):
        for name, source in {"a.hag": "print 1", "b.hag": "", "c.hag": "# print 1"}.items():
            self.write(name, source)
        self.hag("run", ".", *REPORT)
        self.assertEqual(self.statuses(), {"a.hag": "passed", "b.hag": "skipped", "c.hag": "skipped"})
