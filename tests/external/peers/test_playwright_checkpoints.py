"""A loop with a checkpoint gives each row once in Playwright too, or stops."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from external.peers.test_playwright import MODULES, PlaywrightTest
from language.parallel.common import Shop

HEADER = '{"hag_checkpoint":1}\n'
ROWS = "n\né1\né2\né3\n"

# A loop for each, which does two items and fails at the third. Then the files are changed, and it runs again.
JOB = """
    secret token
    param label = "a"
    fn job(name, changes = false, note = "") {
      output parallel for n in [1, 2, 3] using {workers: 1, checkpoint: "${name}.job", allow_changes: changes} {
        if n == number(env("BROKEN")) { fail "it is broken" }
        print "doing ${n}${note}"
        append_csv("${name}.csv", {n: "é${n}"})
        return n + 9007199254740993
      }
    }
    test "kept" { job("kept") }
    test "cut" { job("cut") }
    test "header" { job("header") }
    test "rebuilt" { job("rebuilt", true) }
    test "further" { job("further") }
    test "deleted" { job("deleted") }
    test "edited" { job("edited") }
    test "lost" { job("lost") }
    test "torn" { job("torn") }
    test "changed" { job("changed", false, label) }
    test "afterwards" {
      try { job("afterwards") } catch {}
      append_jsonl("summary.jsonl", {n: 1})
    }
    test "secret" { print parallel for n in [1] using {checkpoint: "secret.job"} { return token } }
    test "duration" { print parallel for n in [1] using {checkpoint: "duration.job"} { return 1s } }
    test "own" { parallel for n in [1] using {checkpoint: "own.job"} { append_jsonl("./own.job", {n: n}) } }
"""


class Checkpoints(PlaywrightTest):
    def spoil(self):
        for name, text in {"cut": "n\né1\né", "header": "n\n", "further": "n\né1\né2\nx\n", "edited": "n\né7\né2\n"}.items():
            self.write(f"{name}.csv", text)
        for name in "deleted.csv", "rebuilt.csv", "lost.job":
            (self.folder / name).unlink()
        os.truncate(self.folder / "torn.job", (self.folder / "torn.job").stat().st_size - 5)

    def twice(self, run):
        secret = {"HAG_SECRET_TOKEN": "t0ken-of-mine"}
        first = run(secret | {"HAG_PARAM_LABEL": "a", "BROKEN": "3"})
        self.spoil()
        second = run(secret | {"HAG_PARAM_LABEL": "b", "BROKEN": "0"})
        files = {path.name: path.read_text() for path in [*self.folder.glob("*.csv"), *self.folder.glob("*.jsonl")]}
        for path in [*self.folder.glob("*.job"), *map(self.folder.joinpath, files)]:
            self.assertNotIn("t0ken", path.read_text())
            path.unlink()
        return first, second, files

    def test_a_second_run_goes_on_or_stops_as_in_hag(self):
        self.write("job.hag", JOB)
        self.hag("gen", "job.hag", "-o", "job.spec.ts")

        def in_hag(settings):
            printed = self.hag("run", "job.hag", "--jobs", "1", "--json", "job.json", status=2, env=settings).stdout
            return [test["status"] == "passed" for test in json.loads((self.folder / "job.json").read_text())["tests"]], printed

        def in_playwright(settings):
            self.settings = settings
            results, printed = self.play(status=1)
            return [result["status"] == "passed" for result in results], printed

        ours = self.twice(in_hag)
        self.assertEqual(self.twice(in_playwright), ours)
        self.assertEqual(ours[1][0], [True] * 5 + [False] * 9)
        self.assertEqual([ours[2][f"{name}.csv"] for name in ("kept", "cut", "header", "rebuilt")], [ROWS] * 4)

    def test_one_run_at_a_time_and_each_row_once_after_a_kill(self):
        shop = Shop(self.folder)
        self.addCleanup(shop.close)
        self.settings = {"HAG_BASE_URL": shop.url}
        self.write("job.hag", 'output parallel for n in [1, 2, 3] using {checkpoint: "job"} {\n'
                              'append_csv("out.csv", {n: "é${n}"})\nreturn http_get("/item/${n}").status + n\n}')
        self.hag("gen", "job.hag", "-o", "job.spec.ts")
        self.write("job", HEADER)
        self.assertIn("job is a checkpoint of hag's", self.play(status=1)[0][0]["error"]["message"])
        self.assertEqual((self.folder / "job").read_text(), HEADER)
        (self.folder / "job").unlink()

        def run(output, status):
            return self.execute(MODULES / ".bin/playwright", "test", "--output", output, status=status, env=self.settings).stdout

        shop.answer_if(lambda number: number != 2)
        with ThreadPoolExecutor() as pool:
            first = pool.submit(run, "first", 1)
            shop.await_visits(2)
            self.assertIn("another run is using the checkpoint", run("second", 1))
            [claim] = self.folder.glob("job.lock-*")
            os.kill(int(claim.name.removeprefix("job.lock-").partition("@")[0]), signal.SIGKILL)
            first.result()
        shop.answer_if(lambda number: True)
        self.assertIn("[201,202,203]\n", run("third", 0))
        self.assertEqual((shop.visits, (self.folder / "out.csv").read_text()), ([1, 2, 2, 3], ROWS))
        self.assertEqual(list(self.folder.glob("job.lock-*")), [])
        self.assertIn("job is a checkpoint of a Playwright test", self.hag("run", "job.hag", status=2, env=self.settings).stderr)
