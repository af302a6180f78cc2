"""The JUnit report as junitparser reads it, the GitHub Action, the release workflow and the files in examples/ci."""

import fnmatch
import hashlib
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from cli.reports.common import ReportTest
from support import HAG, ROOT, environment
from support.site import Site

TOOLS = ROOT / "build" / "ci-tools"
ACTIONLINT = ROOT / "build" / "actionlint" / "bin" / "actionlint"
EXAMPLES = ROOT / "examples" / "ci"
ACTION = ROOT / "action.yml"
RELEASE = ROOT / ".github" / "workflows" / "release.yml"
# The first major version of each that declares `using: node24`.
ON_NODE_24 = {"actions/checkout": 5, "actions/upload-artifact": 6, "actions/download-artifact": 7}


def setUpModule():
    wanted, installed = Path(__file__).with_name("ci-tools.txt"), TOOLS / "installed.txt"
    if not installed.is_file() or installed.read_text() != wanted.read_text():
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", TOOLS, "-r", wanted], check=True)
        installed.write_text(wanted.read_text())
    sys.path.insert(0, str(TOOLS))


def load(path):
    import yaml
    return yaml.safe_load(path.read_text())


class CiTest(ReportTest):
    def cases(self, name):
        from junitparser.xunit2 import JUnitXml
        self.xml = JUnitXml.fromfile(str(self.folder / name))
        return [case for suite in self.xml for case in suite]

    def tarball(self):
        """Shaped like the package: one folder with bin/hag."""
        self.write("unpacked/hag-1.2.3/bin/hag", f'#!/bin/sh\nexec "{HAG}" "$@"\n').chmod(0o755)
        with tarfile.open(self.folder / "hag.tar.gz", "w:gz") as archive:
            archive.add(self.folder / "unpacked/hag-1.2.3", "hag-1.2.3")
        return "hag.tar.gz"

    def write_suite(self):
        self.write("tests/suite.hag", 'test "t${n}" for n in range(5) { if n == 0 { open "about:blank" } }')


class Junit(CiTest):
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


class Actionlint(CiTest):
    def lint(self, workflow):
        """What actionlint, with ShellCheck, finds in a repository that has the Action in both of its places."""
        self.assertTrue(shutil.which("shellcheck"))
        (self.folder / ".git").mkdir(exist_ok=True)
        for place in "action.yml", ".github/actions/hag/action.yml":
            self.write(place, ACTION.read_text())
        self.write(".github/workflows/one.yml", workflow)
        done = subprocess.run([ACTIONLINT], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1 if done.stdout else 0, done.stderr)
        return done.stdout

    def test_the_workflows_pass_and_broken_ones_do_not(self):
        for file in RELEASE, EXAMPLES / "github-actions.yml":
            self.assertEqual(self.lint(file.read_text()), "")
            self.assertIn('input "packet" is not defined', self.lint(file.read_text().replace(" package: ", " packet: ")))

    def test_the_actions_steps_pass(self):
        # actionlint reads steps only in a workflow.
        action = load(ACTION)
        workflow = json.dumps({"on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
                               "jobs": {"action": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}}}, indent=1)
        self.assertEqual(self.lint(workflow), "")
        self.assertIn('"test" is not defined', self.lint(workflow.replace("inputs.tests", "inputs.test")))

    def test_no_script_has_an_expression_and_no_action_a_retired_node(self):
        jobs = [load(ACTION)["runs"], *load(RELEASE)["jobs"].values(), *load(EXAMPLES / "github-actions.yml")["jobs"].values()]
        for step in itertools.chain.from_iterable(job["steps"] for job in jobs):
            self.assertNotIn("${{", step.get("run", ""))
            if not step.get("uses", "./").startswith("./"):
                name, major = step["uses"].split("@v")
                self.assertGreaterEqual(int(major), ON_NODE_24[name])


def filled(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)


class Action(CiTest):
    """Its shell steps run for real. Folders stand in for GitHub's store of artifacts."""

    def use(self, status=0, **inputs):
        action = load(ACTION)
        context = {f"inputs.{name}": inputs.get(name, about.get("default", "")) for name, about in action["inputs"].items()}
        context["steps.prepare.outputs.folder"] = ""
        path, outputs = self.write("runner/path", ""), self.write("runner/outputs", "")
        ended, said = 0, ""
        for step in action["runs"]["steps"]:
            condition = step.get("if", "")
            tests = [(context[name] == "") == (sign == "==") for name, sign in re.findall(r"(\S+) ([!=]=) ''", condition)]
            if not all(tests) or (ended and "!cancelled()" not in condition):
                continue
            given = {name: filled(str(text), context) for name, text in step.get("env", step.get("with", {})).items()}
            if "uses" in step:
                self.move_artifacts(given)
                continue
            # The system's PATH only, since the developer's may have a hag.
            variables = environment(PATH=":".join([*path.read_text().split(), "/usr/bin", "/bin"]), CI="true", GITHUB_ACTIONS="true",
                                    RUNNER_TEMP=str(path.parent), GITHUB_PATH=str(path), GITHUB_OUTPUT=str(outputs), **given)
            done = subprocess.run(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]], cwd=self.folder,
                                  env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            ended, said = done.returncode, said + done.stdout + done.stderr
            if "id" in step:
                context |= dict(f"steps.{step['id']}.outputs.{line}".split("=", 1) for line in outputs.read_text().splitlines())
        self.assertEqual(ended, status, said)
        return said

    def move_artifacts(self, given):
        store = self.folder / "artifacts"
        if "name" in given:
            shutil.copytree(given["path"], store / given["name"], dirs_exist_ok=True)
            return
        for name in fnmatch.filter(os.listdir(store), given["pattern"]):
            shutil.copytree(store / name, Path(given["path"]) / name)

    def test_the_example_runs_shards_and_merges_them(self):
        self.write_suite()
        jobs = load(EXAMPLES / "github-actions.yml")["jobs"]
        shards = jobs["test"]["strategy"]["matrix"]["shard"]
        context = {"vars.HAG_PACKAGE": f"{self.enterContext(Site(self.folder)).url}/{self.tarball()}", "strategy.job-total": str(len(shards))}
        for job, shard in [*(("test", shard) for shard in shards), ("report", "")]:
            given = jobs[job]["steps"][-1]["with"]
            said = self.use(**{name: filled(text, context | {"matrix.shard": str(shard)}) for name, text in given.items()})
        self.assertIn("5 passed", said)
        self.assertEqual([case.name for case in self.cases("artifacts/hag-report/junit.xml")], [f"t{n}" for n in range(5)])

    def test_a_failure_fails_the_step_and_is_annotated_and_uploaded(self):
        self.write("tests/suite.hag", 'test "adds" { expect 1 + 1 == 3 }')
        self.assertIn("::error file=tests/suite.hag", self.use(package=self.tarball(), status=1))
        self.assertEqual(sorted(os.listdir(self.folder / "artifacts/hag-report")), ["junit.xml", "report.html", "report.json"])

    def test_inputs_stay_text(self):
        self.write("-my tests/suite.hag", "param note\nprint note")
        said = self.use(package=self.tarball(), tests='"-my tests"', arguments="--jobs 1\n--param 'note=$(touch ran) `id` $HOME; *'")
        self.assertIn("$(touch ran) `id` $HOME; *\n", said)
        self.assertIn("unmatched single quote", self.use(package=self.tarball(), arguments="--grep it's", status=1))
        self.use(package="$(touch ran)", status=1)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_wrong_or_missing_package_is_refused(self):
        self.write("tests/suite.hag", "print 1")
        package = self.tarball()
        self.assertIn("does not have the SHA-256", self.use(package=package, sha256="0" * 64, status=1))
        self.assertIn("hag is not on PATH", self.use(status=1))
        self.assertFalse((self.folder / "artifacts").exists())
        self.use(package=package, sha256=hashlib.sha256((self.folder / package).read_bytes()).hexdigest())


class GitLab(CiTest):
    def job(self, name, status=0, **variables):
        """Runs it in a user namespace that maps nobody, where Chromium can no more make a sandbox than in a container."""
        pipeline = load(EXAMPLES / "gitlab-ci.yml")
        job = pipeline[name]
        commands = ["apt-get() { :; }"]  # ./dev has installed the browser.
        done = subprocess.run(["unshare", "--user", "bash", "-ec", "\n".join(commands + pipeline["default"]["before_script"] + job["script"])],
                              cwd=self.folder, capture_output=True, text=True,
                              env=environment(CI="true", TMPDIR=str(self.folder), HAG_PACKAGE=self.package, **job.get("variables", {}) | variables))
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def test_its_commands_on_an_unprivileged_runner(self):
        self.write_suite()
        self.package = f"{self.enterContext(Site(self.folder)).url}/{self.tarball()}"
        jobs = load(EXAMPLES / "gitlab-ci.yml")
        self.assertIn("set HAG_NO_SANDBOX=1", self.job("test", status=3, HAG_NO_SANDBOX="", CI_NODE_INDEX="1", CI_NODE_TOTAL="1"))
        for index in range(jobs["test"]["parallel"]):
            self.job("test", CI_NODE_INDEX=str(index + 1), CI_NODE_TOTAL=str(jobs["test"]["parallel"]))
        self.assertTrue(self.cases(jobs["test"]["artifacts"]["reports"]["junit"]))
        self.assertRegex(self.job("report"), "^5 passed")
        self.assertTrue((self.folder / jobs["report"]["artifacts"]["paths"][0]).is_file())
