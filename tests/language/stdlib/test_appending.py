"""`append_csv` and `append_jsonl`, on files as other programs leave them."""

import csv
import subprocess

from support import HAG, HagTest, environment

BOM = b"\xef\xbb\xbf"


class Appending(HagTest):
    def appended(self, name, before, rows, status=0):
        (self.folder / name).write_bytes(before)
        done = self.run_script(f'append_{name.split(".")[1]}("{name}", {rows})', status=status)
        after = (self.folder / name).read_bytes()
        self.assertEqual(after if status else after[:len(before)], before)
        return done.stderr if status else after[len(before):]

    def test_rows_follow_the_columns_separator_and_line_ends_of_the_file(self):
        for before, added in [
            (b"", b"b,a\n'=x,1\n"), (BOM, b"b,a\n'=x,1\n"), (b"a,b\n", b"1,'=x\n"), (b"a,b", b"\n1,'=x\n"),
            (BOM + b"a;c;b\r\n1,5;2;3\r\n", b"1;;'=x\r\n"), (b"a\tb\r\n1\t2", b"\r\n1\t'=x\r\n"), (b"a,b\r1,2\r", b"1,'=x\r"),
            (b"sep=;\r\na;b\r\n", b"1;'=x\r\n"), (b'\n"b", a ,"two\nlines"\n', b"'=x,1,\n"), (b'a,b\n5" nail,2\n', b"1,'=x\n"),
        ]:
            with self.subTest(before):
                self.assertEqual(self.appended("t.csv", before, '{b: "=x", a: 1}'), added)

    def test_lines_of_json(self):
        for before, added in (b"", b'{"a":1}\n[2]\n'), (BOM + b"1\r\n2", b'\r\n{"a":1}\r\n[2]\r\n'):
            self.assertEqual(self.appended("t.jsonl", before, "[{a: 1}, [2]]"), added)
        self.assertEqual(self.run_script('output read_jsonl("t.jsonl")').stdout, '[1,2,{"a":1},[2]]\n')
        self.write("t.jsonl", "1\n\n{\n")
        self.assertIn("line 3 is not JSON", self.run_script('output read_jsonl("t.jsonl")', status=1).stderr)

    def test_a_file_that_the_rows_do_not_fit_is_left_as_it_is(self):
        for name, before, complaint in [
            ("t.csv", b"a,c\n", "it has no column `b`"), ("t.csv", b'a,b\n1,"torn', "never closed"),
            ("t.csv", "a,b\nå,1\n".encode("cp1252"), "not UTF-8 text (see line 2)"),
            ("t.csv", "a\tb\r\n".encode("utf-16"), "not UTF-8"), ("t.csv", b"a,b,a\n", "two columns"),
            ("t.jsonl", b'{"a":1}\n{"a', "last line is not JSON"), ("t.jsonl", b'[\n  1\n]\n', "last line is not JSON"),
        ]:
            with self.subTest(complaint):
                self.assertIn(complaint, self.appended(name, before, "[{a: 1}, {b: 2}]", status=1))

    def test_a_file_that_is_replaced_between_two_rows_is_read_again(self):
        self.run_script('append_csv("t.csv", {a: 1, b: 2})\nwrite_text("t.csv", "b;a\\n1;2\\n")\nappend_csv("t.csv", {a: 3, b: 4})')
        self.assertEqual((self.folder / "t.csv").read_text(), "b;a\n1;2\n4;3\n")

    def test_runs_at_once_write_one_header_and_whole_rows(self):
        self.write("script.hag", 'param who\nfor n in range(300) { append_csv("t.csv", {who: who, n: n}) }')
        runs = [subprocess.Popen([HAG, "run", "script.hag", "--quiet", "--param", f"who={who}"], cwd=self.folder, env=environment())
                for who in "abc"]
        self.assertEqual([run.wait(60) for run in runs], [0, 0, 0])
        self.assertCountEqual(csv.reader((self.folder / "t.csv").read_text().splitlines()),
                              [["who", "n"], *([who, str(n)] for who in "abc" for n in range(300))])

    def test_a_secret_is_refused(self):
        done = self.run_script('secret key\nappend_csv("t.csv", {a: "x${key}"})', env={"HAG_SECRET_KEY": "hunter2"}, status=2)
        self.assertIn("`append_csv` cannot write a secret", done.stderr)
        self.assertFalse((self.folder / "t.csv").exists())
