"""The JUnit report as junitparser reads it, and the CI files in examples/ci."""

import os
import subprocess
import sys
from pathlib import Path

from cli.reports.common import ReportTest
from support import HAG, ROOT, environment

TOOLS = ROOT / "build" / "ci-tools"
EXAMPLES = ROOT / "examples" / "ci"
# The last release that Debian 12's Go can build.
ACTIONLINT = "github.com/rhysd/actionlint/cmd/actionlint@v1.6.27"


def setUpModule():
    wanted, installed = Path(__file__).with_name("ci-tools.txt"), TOOLS / "installed.txt"
    if not installed.is_file() or installed.read_text() != wanted.read_text() + ACTIONLINT:
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", TOOLS, "-r", wanted], check=True)
        subprocess.run(["go", "install", ACTIONLINT], env=os.environ | {"GOBIN": str(TOOLS)}, check=True)
        installed.write_text(wanted.read_text() + ACTIONLINT)
    sys.path.insert(0, str(TOOLS))


class Ci(ReportTest):
    def cases(self, name):
        from junitparser.xunit2 import JUnitXml
        self.xml = JUnitXml.fromfile(str(self.folder / name))
        return [case for suite in self.xml for case in suite]

    def test_junitparser_reads_each_outcome(self):
        self.run_outcomes("--junit", "junit.xml")
        cases = self.cases("junit.xml")
        self.assertEqual([(case.classname, case.name, [type(result).__name__ for result in case.result]) for case in cases], [
            ("suite.hag", "passes", []), ("suite.hag", "fails, a: b", ["Failure"]), ("suite.hag", "is flaky", []),
            ("suite.hag", "is skipped", ["Skipped"]), ("suite.hag", "is wrong", ["Error"]), ("suite.hag", "quotes a page", ["Failure"])])
        self.assertEqual((cases[0].system_out, cases[1].result[0].message), ("hello\n", "expected total == 3"))
        self.assertEqual([failure.message for failure in cases[2].flaky_failures()], ["first time"])
        written = self.xml.tests, self.xml.failures, self.xml.errors, self.xml.skipped
        self.xml.update_statistics()
        self.assertEqual((self.xml.tests, self.xml.failures, self.xml.errors, self.xml.skipped), written)

    def test_actionlint_passes_the_workflow_and_not_a_broken_one(self):
        workflow = EXAMPLES / "github-actions.yml"
        broken = self.write("broken.yml", workflow.read_text().replace("matrix.shard", "matrix.part"))
        for file, status in (workflow, 0), (broken, 1):
            done = subprocess.run([TOOLS / "actionlint", file], capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stdout)

    def pipeline(self, name):
        import yaml
        self.write("tests/suite.hag", 'test "t${n}" for n in range(9) { }')
        return yaml.safe_load((EXAMPLES / name).read_text())

    def job(self, commands, **variables):
        path = f"{Path(HAG).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=self.folder, env=environment(PATH=path, CI="true", **variables),
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_the_workflows_commands(self):
        jobs = self.pipeline("github-actions.yml")["jobs"]
        test, report = ([step["run"] for step in jobs[name]["steps"] if "run" in step] for name in ("test", "report"))
        shards = jobs["test"]["strategy"]["matrix"]["shard"]
        for shard in shards:
            self.job(test, SHARD=str(shard), SHARDS=str(len(shards)))
        self.assertRegex(self.job(report), "^9 passed")
        self.assertEqual([case.name for case in self.cases("junit.xml")], [f"t{n}" for n in range(9)])

    def test_gitlabs_commands(self):
        jobs = self.pipeline("gitlab-ci.yml")
        for index in range(jobs["test"]["parallel"]):
            self.job(jobs["test"]["script"], CI_NODE_INDEX=str(index + 1), CI_NODE_TOTAL=str(jobs["test"]["parallel"]))
        self.assertTrue(self.cases(jobs["test"]["artifacts"]["reports"]["junit"]))
        self.assertRegex(self.job(jobs["report"]["script"]), "^9 passed")
        self.assertTrue((self.folder / jobs["report"]["artifacts"]["paths"][0]).is_file())
