"""editors/vscode: it builds and packages, and VS Code's own library reads its grammar."""

import json
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from cli.lsp import highlights
from support import ROOT

# By the start of the innermost scope.
KINDS = {"comment": "comment", "keyword.control": "keyword", "keyword.other": "step", "keyword.operator": "operator",
         "string.quoted": "text", "string.regexp": "pattern", "constant.character": "escape", "punctuation": "escape",
         "constant.numeric": "number", "constant.language": "constant", "support.type": "type", "support.class": "finder",
         "entity.name.function": "function", "meta": "", "source": ""}


class Extension(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name) / "vscode"
        shutil.copytree(ROOT / "editors/vscode", cls.folder, ignore=shutil.ignore_patterns("node_modules", "dist", "*.vsix"))
        cls.call("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")

    @classmethod
    def call(cls, *command, text=""):
        done = subprocess.run(command, cwd=cls.folder, input=text, capture_output=True, encoding="utf-8", timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def test_highlighting(self):
        lines = json.loads(self.call("node", Path(__file__).with_name("textmate_scopes.mjs"), text=highlights.SCRIPT))
        kinds = [[next(kind for start, kind in KINDS.items() if scopes[-1].startswith(start)) for scopes in line]
                 for line in lines]
        self.assertEqual(highlights.marked(kinds), highlights.EXPECTED)

    def test_the_package_has_each_file_that_its_manifest_names(self):
        self.call("npm", "run", "package")
        with zipfile.ZipFile(self.folder / "hag.vsix") as package:
            manifest = json.loads(package.read("extension/package.json"))
            files = {name.removeprefix("extension/") for name in package.namelist() if name.startswith("extension/")}
        parts = manifest["contributes"]
        self.assertEqual(files, {"package.json", "readme.md", manifest["main"], parts["grammars"][0]["path"],
                                 parts["languages"][0]["configuration"]})
