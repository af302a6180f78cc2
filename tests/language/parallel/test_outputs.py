"""A loop stops rather than lose or repeat rows in its files."""

from language.parallel.common import ParallelTest

LOOP = 'parallel for n in %s using {workers: 1, checkpoint: "%s"} { append_csv("out.csv", {n: n}) }\n'


class Outputs(ParallelTest):
    def test_a_file_that_changes_during_the_run_stops_it(self):
        out = self.folder / "out.csv"
        self.write("script.hag", """
            parallel for n in [1, 2, 3, 4] using {workers: 1, checkpoint: "job"} {
              http_get("/item/${n}")
              append_csv("out.csv", {n: n})
            }
        """)
        for name, change in {"deleted": out.unlink, "edited": lambda: out.write_text("n\n9\n2\n"),
                             "saved": lambda: out.write_text("n\n1\n")}.items():
            with self.subTest(name):
                for file in out, self.folder / "job":
                    file.unlink(missing_ok=True)
                self.shop.visits.clear()
                self.shop.answer_if(lambda number: number < 3)
                run = self.start("script.hag", *self.site)
                self.shop.await_visits(3)
                change()
                self.shop.answer_if(lambda number: True)
                self.finish(run, 2)
                self.assertIn("out.csv was saved, replaced or deleted", (self.folder / "log").read_text())
                out.write_text("n\n")
                self.hag("run", "script.hag", *self.site)
                self.assertEqual(self.column(), list("1234"))

    def test_a_deleted_file_is_rebuilt_with_consent(self):
        self.go(LOOP % ([1, 2], "job"))
        (self.folder / "out.csv").unlink()
        self.assertIn("hag rebuilds it", self.go(LOOP % ([1, 2], "job"), status=2).stderr)
        self.go((LOOP % ([1, 2, 3], "job")).replace("workers: 1", "allow_changes: true"))
        self.assertEqual(self.column(), list("123"))

    def test_a_lost_checkpoint_repeats_no_row(self):
        self.write("out.csv", "n\n")
        self.go(LOOP % ([1], "a"))
        both = LOOP % ([1, 2], "a") + LOOP % ([3], "b")
        self.go(both)
        (self.folder / "b").unlink()
        for _ in range(2):
            self.assertIn("out.csv already has rows that b does not list", self.go(both, status=2).stderr)
        self.assertEqual(self.column(), list("123"))
        self.go(both.replace("workers: 1", "allow_changes: true"))
        self.assertEqual(self.column(), list("1233"))

    def test_rows_of_the_same_run_are_no_obstacle(self):
        self.go('write_csv("out.csv", [{n: 1}])\nappend_csv("out.csv", {n: 2})\n' + LOOP % ([3], "a") + LOOP % ([4], "b"))
        self.assertEqual(self.column(), list("1234"))

    def test_two_items_cannot_replace_one_file_even_in_two_runs(self):
        source = 'parallel for n in [1, 2] using {workers: 1, checkpoint: "job"} { write_csv("out.csv", [{n: n}]) }'
        for _ in range(2):
            self.assertIn("append_csv", self.go(source, status=2).stderr)
        self.assertEqual(self.column(), ["1"])

    def test_nor_can_their_steps(self):
        for step in ('screenshot "one.png"', 'pdf "one.pdf"', 'save session "one.json"'):
            with self.subTest(step):
                failed = self.go(f'parallel for n in [1, 2] {{\n  open "/item/${{n}}"\n  {step}\n}}', status=2)
                self.assertIn("each would replace what the other wrote", failed.stderr)

    def test_results_are_appended_after_the_loop_only_once(self):
        source = """
            let rows = parallel for n in [1, 2] using {workers: 1, checkpoint: "job"} {
              if http_get("/item/${n}").body contains "gone" { fail "it is gone" }
              return {n: n}
            }
            for row in rows { append_csv("out.csv", row) }
        """
        self.shop.broken = {2}
        self.go(source, status=1)
        self.shop.broken = set()
        self.go(source)
        self.assertIn("out.csv has rows from an earlier run", self.go(source, status=2).stderr)
        self.assertEqual(self.column(), list("12"))

    def test_the_order_of_fields_makes_no_other_item(self):
        source = 'parallel for n in [%s] using {checkpoint: "job"} { print n.a }'
        self.go(source % "{a: 1, b: [{c: 1, d: 2}]}")
        self.assertEqual(self.go(source % "{b: [{d: 2, c: 1}], a: 1}").stdout, "")
        self.assertIn("none of the items is among", self.go(source % "{a: 2}").stderr)

    def test_the_checkpoint_is_no_output(self):
        self.assertIn("is the loop's checkpoint", self.go(LOOP % ([1], "./out.csv"), status=2).stderr)

    def test_a_secret_is_not_written_as_the_name_of_a_field(self):
        self.write("page.html", "<h1>It is hunter2</h1>")
        loop = 'output parallel for _n in [1] using {checkpoint: "job"} { return %s }'
        for line in ['write_json("out", to_object([key], [1]))', 'append_csv("out", to_object([key[0]], [1]))',
                     'append_jsonl("out", {a: [parse_json(\'{"hunter2": 1}\')]})', loop % 'parse_json(\'{"hunter2": 1}\')',
                     'open "page.html"\nwrite_csv("out", [to_object([text of css "h1"], [1])])']:
            with self.subTest(line):
                done = self.go(f"secret key\n{line}", env={"HAG_SECRET_KEY": "hunter2"}, status=2)
                self.assertRegex(done.stderr, "cannot (keep|write) .*a secret")
                self.assertFalse((self.folder / "out").exists())
