"""hag report."""

import json
from xml.etree import ElementTree

from cli.reports.common import ReportTest


class Merging(ReportTest):
    def shards(self, *numbers):
        self.write("suite.hag", 'print "top"\ntest "t${n}" for n in range(10) { expect n != 5 or read_json("up.json") }')
        self.write("up.json", "false")
        for number in numbers:
            self.hag("run", "suite.hag", "--shard", f"{number}/4", "--json", f"shards/{number}/part.json", status=int(number == 2))

    def test_shards_merge_in_the_order_of_the_source(self):
        self.shards(4, 3, 2, 1)
        done = self.hag("report", "shards", "--json", "report.json", "--github")
        self.assertEqual([test["name"] for test in self.json()["tests"]], [f"t{n}" for n in range(10)])
        self.assertRegex(done.stderr, r'^failed: suite.hag: test "t5"\n  suite.hag:2:\d+: expected .*\n1 failed, 9 passed in ')
        self.assertRegex(done.stdout, r"^::error file=suite.hag,line=2,.*title=t5::")
        self.assertEqual(self.hag("report", "report.json").stderr, done.stderr)

    def test_each_format_is_the_same_from_the_json_as_from_the_run(self):
        self.run_outcomes("--json", "1.json", "--junit", "1.xml", "--html", "1.html")
        self.hag("report", "1.json", "--json", "2.json", "--junit", "2.xml", "--html", "2.html")
        for ending in "json", "xml", "html":
            self.assertEqual((self.folder / f"1.{ending}").read_bytes(), (self.folder / f"2.{ending}").read_bytes())

    def test_a_missing_shard_is_said_until_it_comes(self):
        self.shards(1, 3, 4)
        self.assertEqual(self.json("shards/1/part.json")["gaps"], [])
        done = self.hag("report", "shards", "--json", "report.json", "--junit", "junit.xml", "--github")
        for text in (done.stderr, done.stdout, self.json()["gaps"][0],
                     ElementTree.parse(self.folder / "junit.xml").find(".//error").get("message")):
            self.assertIn("shard 2/4 is missing", text)
        self.shards(2)
        self.assertNotIn("warning", self.hag("report", "report.json", "shards/2").stderr)

    def test_a_repeated_shard_counts_once_with_its_later_result(self):
        self.shards(1, 2, 3, 4)
        self.write("up.json", "true")
        self.hag("run", "suite.hag", "--shard", "2/4", "--json", "again.json", "-q", env={"CI_JOB_ID": "7"})
        for files in ("shards", "again.json"), ("again.json", "shards", "again.json"):
            log = self.hag("report", *files).stderr
            self.assertIn("warning: shard 2/4 is repeated", log)
            self.assertIn("\n10 passed in ", log)

    def test_another_runs_pass_does_not_make_a_failure_green(self):
        self.run_script('fail "broken"', "--json", "desktop.json", status=1)
        self.run_script("print 1", "--json", "phone.json")
        for files in ("desktop.json", "phone.json"), ("phone.json", "desktop.json"):
            self.hag("report", *files, "--junit", "junit.xml")
            self.assertIn("desktop.json has failures that are not shown, since phone.json has",
                          ElementTree.parse(self.folder / "junit.xml").find(".//error").get("message"))

    def test_nor_does_the_same_shard_with_other_params(self):
        for device, status in ("phone", 1), ("desk", 0):
            self.run_script('param device\nexpect device == "desk"', "--param", f"device={device}", "--shard", "1/2",
                            "--json", f"{device}.json", status=status)
        self.assertIn("phone.json has failures that are not shown", self.hag("report", "phone.json", "desk.json").stderr)

    def test_nor_does_one_with_other_settings_or_variables(self):
        def run(name, *flags, **variables):
            self.write("up.json", json.dumps(name == "later"))
            self.run_script('let _plan = env("PLAN")\nexpect read_json("up.json")', "--shard", "1/2", "--json", f"{name}.json",
                            *flags, env=variables, status=int(name == "first"))
            return "first.json has failures that are not shown" in self.hag("report", "first.json", f"{name}.json").stderr

        run("first")
        self.assertFalse(run("later"))
        for flags in ["--time-zone", "Asia/Tokyo"], ["--base-url", "http://localhost:1"], ["--browser", "chromium"]:
            self.assertTrue(run("later", *flags), flags)
        for name in "TZ", "PLAN", "HAG_PARAM_PLAN":
            self.assertTrue(run("later", **{name: "Asia/Tokyo"}), name)
        self.write("hag.json", '{"locale": "de"}')
        self.assertTrue(run("later"))

    def test_nor_does_one_with_another_secret(self):
        for name, status in ("guest", 1), ("owner", 0):
            self.run_script('secret key\nexpect len(key) == 9', "--shard", "1/2", "--json", f"{name}.json", status=status,
                            env={"HAG_SECRET_KEY": name + "-key" * (1 - status)})
            self.assertEqual(self.json(f"{name}.json")["runs"][0]["variant"], "")
        self.assertIn("guest.json has failures that are not shown", self.hag("report", "guest.json", "owner.json").stderr)

    def test_a_test_that_ran_in_no_shard_is_said(self):
        self.write("suite.hag", 'test "${row}" for row in read_json("rows.json") { }')
        for shard, rows, name in (1, "[1, 2, 3]", "1.json"), (2, "[1, 2, 3]", "2.json"), (2, "[2, 1, 3]", "other.json"):
            self.write("rows.json", rows)
            self.hag("run", "suite.hag", "--shard", f"{shard}/2", "--repeat", "2", "--json", name)
        self.assertNotIn("warning", self.hag("report", "1.json", "2.json").stderr)
        self.assertIn("some tests ran in no shard", self.hag("report", "1.json", "other.json").stderr)

    def test_a_top_level_that_failed_in_one_shard_stays_failed(self):
        self.write("suite.hag", 'expect env("BROKEN") == null\ntest "a" { }\ntest "b" { }')
        self.hag("run", "suite.hag", "--shard", "1/2", "--json", "1.json", env={"BROKEN": "1"}, status=1)
        self.hag("run", "suite.hag", "--shard", "2/2", "--json", "2.json")
        self.assertIn("1 failed, 1 passed, 1 not run", self.hag("report", "1.json", "2.json").stderr)

    def test_what_is_no_report_is_refused_and_nothing_is_written(self):
        self.shards(1)
        good = self.json("shards/1/part.json")
        for text, words in (("", "is not a JSON report"), (json.dumps(good)[:-9], "is not a JSON report"),
                            ("[]", "is not a report of hag's"), (json.dumps(good | {"version": 3}), "has version 3"),
                            (json.dumps(good | {"runs": []}), "damaged: runs"),
                            (json.dumps(good | {"tests": [{"name": "a"}]}), "damaged: tests[0].status"),
                            (json.dumps(good | {"tests": [{"status": "passed", "attempts": [{"timeline": 1}]}]}),
                             "damaged: tests[0].attempts[0].timeline")):
            with self.subTest(words):
                self.write("bad.json", text)
                self.assertIn(words, self.hag("report", "shards", "bad.json", "--html", "report.html", status=2).stderr)
                self.assertFalse((self.folder / "report.html").exists())
        self.assertIn("would overwrite", self.hag("report", "bad.json", "--html", "bad.json", status=2).stderr)
