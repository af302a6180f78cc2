"""hag run and hag check as programs: flags, files as they are saved, the log, limits and faults."""

import os
import pty
import re
import signal
import subprocess

from support import HAG, HagTest, environment


class Flags(HagTest):
    def test_check_needs_no_values_and_runs_nothing(self):
        self.write("a.hag", 'param base\nsecret key\nwrite_text("ran.txt", key)\nopen base\n')
        done = self.hag("check", "a.hag")
        self.assertEqual((done.stdout, done.stderr), ("", ""))
        self.assertFalse((self.folder / "ran.txt").exists())

    def test_a_folder_runs_in_order_and_a_failure_does_not_stop_it(self):
        self.write("suite/b.hag", 'print "b"')
        self.write("suite/a.hag", 'print "a"\nfail "no"')
        self.write("suite/deep/c.hag", 'print "c"')
        self.write("suite/node_modules/d.hag", "not a script")
        done = self.hag("run", "suite", "suite/b.hag", status=1)
        self.assertEqual(done.stdout, "a\nb\nc\n")
        self.assertIn("failed: suite/a.hag\n  suite/a.hag:2:1: no\n1 failed, 2 passed in ", done.stderr)

    def test_nothing_runs_unless_every_file_is_right(self):
        self.write("a.hag", 'print "a"')
        self.write("b.hag", "print nothing")
        self.assertEqual(self.hag("run", "a.hag", "b.hag", status=2).stdout, "")

    def test_wrong_calls(self):
        self.write("a.hag", "")
        (self.folder / "empty").mkdir()
        for arguments, message in [
            (["none.hag"], "cannot read none.hag"),
            (["empty"], "there are no .hag files in empty"),
            (["a.hag", "--timeout", "5"], "--timeout needs a duration"),
            (["a.hag", "--jobs", "0"], "--jobs needs a number"),
            (["a.hag", "--param", "x"], "--param needs NAME=VALUE"),
            (["a.hag", "--frozen", "--update"], "give only one"),
            (["a.hag", "--secrets-file", "none"], "cannot read none"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, self.hag("run", *arguments, status=2).stderr)

    def test_flags_may_come_before_the_file(self):
        self.write("a.hag", "param a\nparam b\nprint a + b")
        self.assertEqual(self.hag("run", "--param", "a=1", "--param", "b==2", "a.hag").stdout, "1=2\n")

    def test_a_spare_param_is_a_warning(self):
        self.assertIn("warning: no script has a param `base`", self.run_script("", "--param", "base=x").stderr)

    def test_jobs_run_tests_at_the_same_time(self):
        done = self.run_script("""
            print "once"
            test "waits" { wait until read_text("signal.txt") == "here" }
            test "signals" { write_text("signal.txt", "here") }
        """, "--jobs", "2")
        self.assertEqual(done.stdout, "once\n")
        self.assertIn("2 passed", done.stderr)

    def test_secrets_files(self):
        for content in [b'# keys\r\n\r\nexport key = "a b=#c"\r\n', b"\xef\xbb\xbfHAG_SECRET_KEY=a b=#c",
                        b'key="a b=#c" # from "ops"', b'{"key": "a b=#c"}', "KEY='a b=#c'\n".encode("utf-16")]:
            with self.subTest(content):
                (self.folder / "secrets").write_bytes(content)
                done = self.run_script('secret key\nprint [key, key == "a b=#c"]', "--secrets-file", "secrets",
                                       env={"HAG_SECRET_KEY": "beaten"})
                self.assertEqual(done.stdout, "[***, true]\n")

    def test_a_bad_secrets_file_is_not_quoted(self):
        for content in ["hunter2 alone", "key=hunter2 # or not", '{"key": hunter2}']:
            self.write("secrets", content)
            self.assertNotIn("hunter2", self.run_script("", "--secrets-file", "secrets", status=2).stderr)


class Files(HagTest):
    def run_bytes(self, source, status=0):
        (self.folder / "a.hag").write_bytes(source)
        return self.hag("run", "--quiet", "a.hag", status=status)

    def test_line_endings_and_a_byte_order_mark_change_nothing(self):
        source = b'# c\nprint """\n  a\n  b\n  """\nprint 1 +\n 2 # c\nfail "x"\n'
        plain = self.run_bytes(source, 1)
        for variant in [b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"), source.replace(b"\n", b"\r")]:
            done = self.run_bytes(variant, 1)
            self.assertEqual((done.stdout, done.stderr), (plain.stdout, plain.stderr))
        self.assertIn("a.hag:1:7\n", self.run_bytes(b"\xef\xbb\xbfprint x", 2).stderr)

    def test_other_encodings_are_named(self):
        self.assertIn("is UTF-16", self.run_bytes("print 1".encode("utf-16"), 2).stderr)
        self.assertIn("not UTF-8 text\n  --> a.hag:2:11", self.run_bytes(b'\nprint "caf\xe9"', 2).stderr)
        (self.folder / "rows.csv").write_bytes(b"name\ncaf\xe9\n")
        self.assertIn("rows.csv is not UTF-8 text (see line 2)", self.run_bytes(b'read_csv("rows.csv")', 1).stderr)

    def test_a_long_line_is_shown_in_part(self):
        done = self.run_script(f'print ["{"é" * 5000}", nothing, "{"é" * 5000}"]', status=2)
        line, carets = done.stderr.splitlines()[3:5]
        self.assertLess(len(line), 200)
        self.assertEqual(line[carets.index("^"):len(carets)], "nothing")

    def test_paths_are_read_beside_the_script_and_written_where_hag_runs(self):
        self.write("sub/in.txt", "x")
        self.write("sub/a.hag", 'write_text("out.txt", read_text("in.txt"))')
        self.hag("run", "sub/a.hag")
        self.assertEqual((self.folder / "out.txt").read_text(), "x")


class Limits(HagTest):
    def test_absurd_nesting_is_an_error(self):
        many = 100_000
        for source in ["print " + "(" * many, "print " + "[" * many, "print " + "{a:" * many, "print " + '"${' * many,
                       "print " + "not " * many + "true", "print " + "-" * many + "1", "if true {" * many,
                       "extract " + "[" * many, 'ai "x" {' * many, "print " + 'css "a" in ' * many]:
            with self.subTest(source[:20]):
                self.assertIn("nested more than 100 deep", self.run_script(source, status=2).stderr)

    def test_absurd_chains_are_an_error(self):
        for link in [" + 1", " and true", ".a", "[0]", " first", ' | css "a"']:
            with self.subTest(link):
                self.assertIn("more than 2000 operators", self.run_script("print x" + link * 100_000, status=2).stderr)

    def test_what_is_within_the_limits_runs(self):
        source = f"print {'(' * 99}1{' + 1' * 1999}{')' * 99}\nif false {{ }}{' else if false { }' * 5000}"
        self.assertEqual(self.run_script(source).stdout, "2000\n")

    def test_growing_a_list_or_text_in_a_loop(self):
        done = self.run_script("""
            let items = []
            let text = ""
            for n in range(300000) {
              items = append(items, n)
              text = text + "0123456789" + "é"
            }
            print [len(items), len(text)]
        """)
        self.assertEqual(done.stdout, "[300000, 3300000]\n")

    def test_a_flood_of_errors_is_cut_short(self):
        self.assertIn("and 950 more errors", self.run_script("print nothing\n" * 1000, status=2).stderr)


class Log(HagTest):
    SCRIPT = 'task "a" {\n  wait 1ms\n  ai "b" { }\n}\ntest "c" { expect true }\n'

    def on_terminal(self, source, **variables):
        self.write("a.hag", source)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run([HAG, "run", "a.hag"], cwd=self.folder, env=environment(**variables), stdout=theirs,
                       stderr=theirs, timeout=60, check=False)
        self.addCleanup(os.close, theirs)
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 65536)
        return shown.decode()

    def test_one_line_for_each_step(self):
        log = re.sub(r"(  | in )[\d.]+m?s$", r"\1TIME", self.run_script(self.SCRIPT).stderr, flags=re.MULTILINE)
        self.assertEqual(log.splitlines(), [
            'task "a"', "  ✓ wait 1ms  TIME", '  ✓ ai "b"  TIME', '✓ task "a"  TIME',
            'test "c"', "  ✓ expect true  TIME", '✓ test "c"  TIME', "1 passed in TIME"])

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.assertIn("\x1b[32m", self.on_terminal(self.SCRIPT))
        self.assertNotIn("\x1b", self.on_terminal(self.SCRIPT, NO_COLOR="1"))

    def test_control_characters_do_not_reach_a_terminal(self):
        source = r'let t = "\u{1b}[2J\u{9b}"' + "\nprint t\noutput t\ntask t { fail t }"
        self.assertNotRegex(self.on_terminal(source, NO_COLOR="1"), "[\x1b\x9b]")


class Faults(HagTest):
    def start(self, source, stdout=subprocess.PIPE):
        self.write("a.hag", source)
        process = subprocess.Popen([HAG, "run", "a.hag"], cwd=self.folder, env=environment(), stdout=stdout,
                                   stderr=subprocess.PIPE, encoding="utf-8")
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_a_closed_pipe_ends_the_run(self):
        process = self.start('test "a" { while true { try { print "x" } catch { } } }\ntest "b" { while true { } }')
        process.stdout.close()
        self.assertEqual(process.wait(30), 1)
        self.assertIn("cannot write to standard output: Broken pipe", process.stderr.read())

    def test_a_full_disk(self):
        with open("/dev/full", "w", encoding="utf-8") as full:
            process = self.start("output 1", full)
        self.assertEqual(process.wait(30), 1)
        self.assertIn("No space left on device", process.stderr.read())

    def test_interruption(self):
        for busy in ["while true { try { } catch { } }", "wait 10m", 'wait until env("NEVER") != null within 10m',
                     'while true { print "nobody reads this" }']:
            with self.subTest(busy):
                process = self.start(f'print "ready"\n{busy}')
                process.stdout.readline()
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(30), 130)
