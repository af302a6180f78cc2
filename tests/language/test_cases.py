"""Runs each cases/AREA/NAME.hag, and compares all that it writes with NAME.out.

A case may open with `# args: …` and `# env: NAME=VALUE …` lines. After a deliberate change, run this with
HAG_REGENERATE=1 and read the diff.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from support import HAG, HagTest, environment

CASES = Path(__file__).parent / "cases"


def directive(source, name):
    found = re.search(rf"^# {name}: (.*)$", source, re.MULTILINE)
    return shlex.split(found[1]) if found else []


class Cases(HagTest):
    def compare(self, script):
        source = script.read_text(encoding="utf-8")
        variables = dict(pair.split("=", 1) for pair in directive(source, "env"))
        if script.parent.name != "browser":
            variables["HAG_BROWSER"] = "/no/browser/is/needed"
        shutil.copytree(script.parent, self.folder, dirs_exist_ok=True)
        done = subprocess.run([HAG, "run", "--quiet", script.name, *directive(source, "args")], cwd=self.folder,
                              env=environment(**variables), capture_output=True, encoding="utf-8", timeout=120)
        actual = done.stdout + (f"--- status {done.returncode}\n{done.stderr}" if done.returncode or done.stderr else "")
        expected = script.with_suffix(".out")
        if os.environ.get("HAG_REGENERATE"):
            expected.write_text(actual, encoding="utf-8")
        self.assertEqual(actual, expected.read_text(encoding="utf-8"))


for case in sorted(CASES.glob("*/*.hag")):
    setattr(Cases, f"test_{case.parent.name}_{case.stem.replace('-', '_')}", lambda self, case=case: self.compare(case))
