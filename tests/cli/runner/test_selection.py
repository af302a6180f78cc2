"""Which tests a run takes: --list, --grep, tags, shards, repeats and rows."""

from cli.runner.common import REPORT, RunnerTest
from support import free_port

SUITE = """
    test "adds to the cart" using {tags: ["smoke", "cart"]} { print "adds" }
    test "empties the cart" using {tags: "@cart"} { print "empties" }
    test "pays" using {tags: ["slow"]} { print "pays" }
    test "signs out" { print "out" }
"""


class Filters(RunnerTest):
    def test_each_filter(self):
        for arguments, expected in [
            (["--grep", "CART"], "adds empties"),
            (["--grep", "^pays$", "-g", "out"], "pays out"),
            (["--grep", "@smoke"], "adds"),
            (["--grep-invert", "cart|@slow"], "out"),
            (["--grep-invert", ""], "adds empties pays out"),
            (["--tag", "cart"], "adds empties"),
            (["--tag", "@Smoke,slow"], "adds pays"),
            (["--skip-tag", "cart", "--skip-tag", "slow"], "out"),
            (["--tag", "cart", "--skip-tag", "smoke", "--grep", "the"], "empties"),
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.lines(SUITE, *arguments), expected.split())

    def test_a_script_is_matched_by_its_path(self):
        self.write("a/login.hag", 'print "login"')
        self.write("a/other.hag", 'print "other"')
        self.assertEqual(self.hag("run", "a", "--grep", "login").stdout, "login\n")

    def test_a_file_with_nothing_selected_needs_no_secret_and_is_not_set_up(self):
        self.write("a.hag", 'secret password\nprint "set up"\ntest "private" { print password }')
        self.write("b.hag", 'test "public" { print "public" }')
        self.assertEqual(self.hag("run", ".", "--grep", "public").stdout, "public\n")
        self.assertEqual(self.hag("run", ".", status=2).stdout, "")

    def test_finding_no_test_is_an_error(self):
        for arguments in ["--grep", "nothing"], ["--tag", "x", "--list"], ["--tag", "x", "--shard", "1/2"]:
            self.assertIn("found no tests", self.run_script(SUITE, *arguments, status=2).stderr)

    def test_a_file_of_functions_is_no_test(self):
        self.write("lib.hag", "secret password\nfn sign_in() { print password }")
        self.assertIn("found no tests", self.hag("run", ".", status=2).stderr)
        self.write("a.hag", "test 'a' { }")
        self.assertEqual(self.hag("run", ".", "--list").stdout, "a.hag:1: a\n")

    def test_wrong_flags(self):
        for flag, value, message in [
            *(("--shard", shard, "--shard needs I/N") for shard in ("0/2", "3/2", "2", "1/99999999999")),
            ("--grep", "(", "--grep: "),
            ("--repeat", "0", "--repeat needs a number"),
            ("--retries", "x", "--retries needs a whole number"),
            ("--retries", "101", "100 retries at most"),
            ("--test-timeout", "5", "--test-timeout needs a duration"),
            ("--run-timeout", "0s", "--run-timeout needs a duration"),
        ]:
            with self.subTest(flag + value):
                self.assertIn(message, self.run_script(SUITE, flag, value, status=2).stderr)


class Listing(RunnerTest):
    def test_it_runs_nothing_and_needs_no_values(self):
        self.write("a.hag", 'secret key\nwrite_text("ran", "")\ntest "one" using {tags: ["x"]} { write_text("ran", "") }')
        self.write("b.hag", 'write_text("ran", "")')
        done = self.hag("run", ".", "--list", "--start", "touch ran", "--wait-for", f"http://127.0.0.1:{free_port()}")
        self.assertEqual((done.stdout, done.stderr), ("a.hag:3: one @x\nb.hag\n", "2 tests\n"))
        self.assertFalse((self.folder / "ran").exists())

    def test_it_computes_rows_in_silence(self):
        self.assertEqual(self.lines("""
            let sizes = ["S", "M"]
            print "noise"
            test "size ${size}" for size in sizes { fail "ran" }
        """, "--list"), ["script.hag:3: size S", "script.hag:3: size M"])

    def test_it_reports_rows_that_cannot_be_read(self):
        done = self.run_script('test "a" for row in read_csv("none.csv") { }', "--list", status=1)
        self.assertIn("none.csv", done.stderr)


class Shards(RunnerTest):
    def setUp(self):
        super().setUp()
        self.write("a.hag", "\n".join(f'test "a{n}" {{ print "a{n}" }}' for n in range(7)))
        self.write("b.hag", 'print "b"')
        self.write("c.hag", 'test "c${n}" for n in range(5) { print "c${n}" }')
        self.write("d/hag.json", "{}")
        self.write("d/d.hag", 'test "d0" { print "d0" }\ntest "d1" { print "d1" }')

    def shares(self, count, *arguments):
        return [self.hag("run", ".", "--shard", f"{n + 1}/{count}", *arguments).stdout.split() for n in range(count)]

    def test_each_test_is_in_exactly_one_even_if_some_are_empty(self):
        everything = self.hag("run", ".").stdout.split()
        self.assertEqual(len(everything), 15)
        for count in 1, 2, 3, 4, 17:
            with self.subTest(count):
                shares = self.shares(count)
                self.assertCountEqual(sum(shares, []), everything)
                self.assertLessEqual(max(map(len, shares)) - min(map(len, shares)), 2)

    def test_the_filter_comes_first_and_repeats_stay_together(self):
        self.assertEqual(self.shares(2, "--grep", "a[024]", "--repeat", "2"), [["a0", "a0", "a4", "a4"], ["a2", "a2"]])

    def test_rows_that_fail_in_one_shard_do_not_move_other_tests(self):
        before = [name for name in self.shares(2)[0] if not name.startswith("c")]
        self.write("c.hag", 'test "c${n}" for n in read_json("none.json") { }')
        self.assertEqual(self.hag("run", ".", "--shard", "1/2", status=1).stdout.split(), before)


class Rows(RunnerTest):
    def test_csv_and_json(self):
        self.write("users.csv", "name,tag\nAda,smoke\nGrace,\n")
        self.write("sums.json", '[{"a": 1, "sum": 2}, {"a": 2, "sum": 5}, {"a": 3, "sum": 6}]')
        source = """
            test "greets ${user.name}" for user in read_csv("users.csv") using {tags: user.tag} { print user.name }
            test "doubles" for row in read_json("sums.json") { expect row.a * 2 == row.sum }
        """
        self.assertEqual(self.lines(source, "--tag", "smoke"), ["Ada"])
        self.run_script(source, *REPORT, status=1)
        self.assertEqual(self.statuses(), {"greets Ada": "passed", "greets Grace": "passed", "doubles (1)": "passed",
                                           "doubles (2)": "failed", "doubles (3)": "passed"})

    def test_numbered_names_avoid_written_ones(self):
        self.assertEqual(self.lines('test "a" for n in [1, 2] { }\ntest "a (1)" { }', "--list"),
                         ["script.hag:1: a (2)", "script.hag:1: a (3)", "script.hag:2: a (1)"])

    def test_a_secret_in_a_name_is_masked(self):
        self.assertEqual(self.lines('secret key\ntest "with ${k}" for k in split(key, ",") { }', "--list",
                                    env={"HAG_SECRET_KEY": "hunter2,swordfish"}),
                         ["script.hag:2: with *** (1)", "script.hag:2: with *** (2)"])

    def test_wrong_first_lines(self):
        for head, message in [
            ("for row in []", "there are no rows to test"),
            ("for row in 3", "needs a list"),
            ("for row in range(100001)", "100000 tests at most"),
            ("using {tags: [1]}", "a tag needs text"),
            ('using {tags: "two words"}', "no space or comma"),
            ("using {tag: 'a'}", "did you mean `tags`?"),
            ("using {retries: -1}", "a whole number from 0 to 100"),
            ("using {timeout: 1s}", "a time limit is written `within 30s`"),
            ("within 3", "a duration above zero"),
        ]:
            with self.subTest(head):
                done = self.run_script(f'test "a" {head} {{ print "ran" }}', status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
