"""A loop with a checkpoint gives each row once, or stops."""

import json
import os
import random
import time

from language.parallel.common import ParallelTest

SEED = int(os.environ.get("SEED", 1))
JOB = """
    param items = [1, 2, 3]
    param label = "a"
    param changes = false
    output parallel for n in items using {workers: 1, checkpoint: "job", allow_changes: changes} {
      if http_get("/item/${n}").body contains "gone" { fail "it is gone" }
      append_csv("out.csv", {n: n, label: label})
      return n * 10
    }
"""


class Kills(ParallelTest):
    def kill_at_random(self, items, kills):
        """Each run dies a random while after a random number of further requests."""
        chance = random.Random(SEED)
        for _ in range(kills):
            wanted = len(self.shop.visits) + chance.randint(1, items // kills)
            run = self.start("script.hag", *self.site, "--quiet")
            self.shop.await_visits(wanted)
            time.sleep(chance.random() / 200)
            run.kill()
            run.wait()
        return json.loads(self.hag("run", "script.hag", *self.site).stdout)

    def test_a_scrape_gives_each_row_once(self):
        self.write("script.hag", """
            output parallel for n in range(60) using {workers: 3, checkpoint: "job"} {
              open "/item/${n}"
              append_csv("out.csv", {n: n, name: text of css "h1"})
              return n
            }
        """)
        self.assertEqual(self.kill_at_random(60, 4), list(range(60)))
        self.assertEqual(self.column("name"), [f"Item {n}" for n in range(60)])

    def test_so_does_a_job_that_spends_its_time_writing_to_two_files(self):
        self.write("script.hag", """
            let filler = join(range(3000), "\\n")
            output parallel for n in range(400) map it % 150 using {checkpoint: "job"} {
              http_get("/item/${n}")
              append_csv("out.csv", [{n: n, text: filler}, {n: n, text: "é"}])
              append_jsonl("out.jsonl", {n: n})
              return n
            }
        """)
        items = [n % 150 for n in range(400)]
        self.assertEqual(self.kill_at_random(300, 25), items)
        self.assertEqual(self.column(), [str(n) for n in items for _ in "ab"])
        self.assertEqual((self.folder / "out.jsonl").read_text(), "".join(f'{{"n":{n}}}\n' for n in items))


class Resuming(ParallelTest):
    def job(self, *params, source=JOB, **options):
        self.shop.visits.clear()
        return self.go(source, *(word for param in params for word in ("--param", param)), **options)

    def test_wherever_a_run_was_cut_off_the_next_completes_it(self):
        self.job()
        job, out = self.folder / "job", self.folder / "out.csv"
        log, rows = job.read_bytes(), out.read_bytes()
        last_line, last_row = log.rindex(b"\n", 0, -1) + 1, len(rows) - len("3,a\n")
        first_item = log.index(b"\n", log.index(b'"item"')) + 1
        cuts = [(0, 0), (5, 0), (first_item - 9, 0), (first_item, 0), (first_item, 3), (last_line + 1, last_row),
                (len(log) - 1, last_row), (len(log), last_row), (len(log), last_row + 1)]
        for logged, written in cuts:
            with self.subTest(logged=logged, written=written):
                job.write_bytes(log[:logged])
                out.write_bytes(rows[:written])
                self.assertEqual(self.job().stdout, "[10,20,30]\n")
                self.assertEqual((job.read_bytes(), out.read_bytes()), (log, rows))

    def test_only_what_failed_is_done_again_and_then_nothing(self):
        self.shop.broken = {2, 4}
        source = JOB.replace("workers: 1", "max_failures: 9")
        self.assertIn("2 items failed: 2, 4", self.job("items=[1,2,3,4,5]", source=source, status=1).stderr)
        self.shop.broken = set()
        for visits in [2, 4], []:
            done = self.job("items=[1,2,3,4,5]", source=source)
            self.assertEqual((done.stdout, sorted(self.shop.visits), self.column()), ("[10,20,30,40,50]\n", visits, list("13524")))
        self.assertIn("job has 5 of 5 items as done; to start again, delete it", done.stderr)

    def test_an_item_is_known_by_its_value_and_counts_as_often_as_it_is_listed(self):
        self.job("items=[1,1,2]")
        self.assertEqual(self.job("items=[3,1,1,1]").stdout, "[30,10,10,10]\n")
        self.assertEqual((self.shop.visits, self.column()), ([3, 1], list("11231")))

    def test_other_code_or_values_need_consent_but_layout_and_options_do_not(self):
        self.job()
        self.job(source=JOB.replace("return n * 10", "return n*10  # Tenfold.").replace("workers: 1", "workers: 2"))
        self.assertIn("the loop's code has changed", self.job(source=JOB.replace("10", "11"), status=2).stderr)
        self.assertIn("the value of `label` has changed", self.job("label=b", status=2).stderr)
        self.assertIn("the base URL has changed", self.hag("run", "script.hag", "--base-url", self.shop.other_url, status=2).stderr)
        self.job("label=b", "items=[1,2,3,4]", "changes=true")
        self.job("label=b", "items=[1,2,3,4,5]")
        self.assertEqual(self.column("label"), list("aaabb"))

    def test_what_its_functions_say_and_read_counts_too(self):
        source = 'param unit = "kg"\nfn row(n) { return {n: n, unit: unit} }\n' \
                 'parallel for n in [1] using {checkpoint: "job"} { append_csv("out.csv", row(n)) }'
        self.job(source=source)
        self.assertIn("`unit` has changed", self.job("unit=g", source=source, status=2).stderr)
        self.assertIn("code has changed", self.job(source=source.replace("n: n", "n: -n"), status=2).stderr)

    def test_an_output_that_was_deleted_or_edited_stops_it_and_nothing_is_touched(self):
        self.job()
        out = self.folder / "out.csv"
        rows, log = out.read_bytes(), (self.folder / "job").read_bytes()
        for edited in rows.replace(b"2,a\n", b""), rows.replace(b"2,a", b"2,b"), rows.replace(b"\n", b"\r\n"):
            out.write_bytes(edited)
            self.assertIn("out.csv has been edited", self.job("items=[4]", status=2).stderr)
            self.assertEqual(out.read_bytes(), edited)
        out.unlink()
        self.assertIn("out.csv has been deleted", self.job("items=[4]", status=2).stderr)
        self.assertEqual((out.exists(), (self.folder / "job").read_bytes()), (False, log))
        out.write_bytes(rows + b"9,mine")
        self.job("items=[4]")
        self.assertEqual(self.column(), list("12394"))

    def test_a_file_that_is_no_sound_checkpoint_is_refused_and_kept(self):
        self.job()
        log = (self.folder / "job").read_text()
        for text, complaint in [("my notes", "is not a checkpoint"), ("a,b\n1,2\n", "is not a checkpoint"),
                                (log.replace(":1}", ":2}", 1), "newer hag"), (log.replace('{"item"', "{", 1), "line 3 of"),
                                (log[:-9], "has rows that it does not list")]:
            with self.subTest(complaint):
                self.write("job", text)
                self.assertIn(complaint, self.job(status=2).stderr)
                self.assertEqual((self.folder / "job").read_text(), text)

    def test_a_second_run_at_once_is_refused(self):
        self.shop.answer_if(lambda number: False)
        self.write("script.hag", JOB)
        first = self.start("script.hag", *self.site)
        self.shop.await_visits(1)
        self.assertIn("another run is using the checkpoint job", self.hag("run", "script.hag", *self.site, status=2).stderr)
        self.shop.answer_if(lambda number: True)
        self.finish(first, 0)
        self.assertEqual(self.column(), list("123"))

    def test_a_second_round_is_not_taken_for_the_first(self):
        done = self.go('for _account in [1, 2] {\n  parallel for n in [1] using {checkpoint: "job"} { print n }\n}', status=2)
        self.assertIn("has already finished a loop with the checkpoint job", done.stderr)

    def test_it_keeps_no_secret(self):
        loop = 'secret key\nlet _all = parallel for n in %s using {checkpoint: "job"} {\n  %s\n}'
        env = {"HAG_SECRET_KEY": "hunter2"}
        for items, line in ('["a${key}"]', "print n"), ("[1]", "return [n, upper(key)]"), ("[1]", 'append_jsonl("out", {k: key})'):
            self.assertRegex(self.go(loop % (items, line), env=env, status=2).stderr, "cannot (keep|write) .*a secret")
        logs = set()
        for key in "hunter2", "another":
            (self.folder / "job").unlink()
            self.assertEqual(self.go(loop % ("[1]", "print key"), env={"HAG_SECRET_KEY": key}).stdout, "***\n")
            logs.add((self.folder / "job").read_text())
        self.assertEqual(len(logs), 1)
