"""What the runner's tests share: runs in the background, their processes, and their verdicts."""

import json
import os
import subprocess
from pathlib import Path

from support import HAG, HagTest, environment, eventually

REPORT = ("--json", "report.json")


class RunnerTest(HagTest):
    def lines(self, source, *arguments, **options):
        return self.run_script(source, *arguments, **options).stdout.splitlines()

    def statuses(self):
        """By name, from the report that REPORT asks for."""
        tests = json.loads((self.folder / "report.json").read_text())["tests"]
        statuses = {test.get("name") or test["file"]: test["status"] for test in tests}
        self.assertEqual(len(statuses), len(tests), "a test was reported twice")
        return statuses

    def start(self, *arguments):
        """Starts `hag run`, with a mark that all its descendants inherit. Its log goes to a file."""
        (self.folder / "tmp").mkdir(exist_ok=True)
        with open(self.folder / "log", "a") as log:
            process = subprocess.Popen([HAG, "run", *map(str, arguments)], cwd=self.folder, text=True,
                                       env=environment(TMPDIR=str(self.folder / "tmp")), stdin=subprocess.DEVNULL,
                                       stdout=subprocess.PIPE, stderr=log)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, *statuses):
        printed = process.stdout.read()
        self.assertIn(process.wait(60), statuses, (self.folder / "log").read_text()[-4000:])
        return printed.splitlines()

    def processes(self):
        """Command lines by process id, of all that start() has led to and that still live."""
        mark = str(self.folder / "tmp").encode()
        found, others = {}, {}
        for entry in Path("/proc").glob("[0-9]*"):
            try:
                command = (entry / "cmdline").read_bytes()
                if not command:
                    continue
                others[int(entry.name)] = int((entry / "stat").read_bytes().rpartition(b")")[2].split()[1]), command
                # Chromium writes its titles over its environment, but keeps its working folder.
                if mark in command + (entry / "environ").read_bytes() or (entry / "cwd").readlink() == self.folder:
                    found[int(entry.name)] = others.pop(int(entry.name))[1]
            except OSError:
                continue
        # In Chromium's sandbox, only its parent tells whose a process is.
        while children := [pid for pid, (parent, _) in others.items() if parent in found]:
            found |= {pid: others.pop(pid)[1] for pid in children}
        return {pid: command.decode(errors="replace").replace("\0", " ") for pid, command in found.items()}

    def browsers(self):
        return [pid for pid, command in self.processes().items()
                if "--remote-debugging" in command and "--type=" not in command and not command.startswith("/bin/sh")
                and "crashpad_handler" not in command]

    def assert_nothing_left(self):
        eventually(lambda: not self.processes(), 10)
        self.assertEqual(self.processes(), {})
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
