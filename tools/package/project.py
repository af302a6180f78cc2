"""What every package says of the project, and the tree of files that it holds."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
# In an installed tree.
DOCS = Path("share/doc/hag")

[(VERSION, SUMMARY)] = re.findall(r'project\(hag VERSION (\S+) DESCRIPTION "(.*?)"',
                                  (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))


def output_of(*command: str | Path, cwd: Path = BUILD) -> str:
    return subprocess.check_output(command, cwd=cwd, encoding="utf-8")


def install(tree: Path) -> None:
    """Puts the default build's program, manual and examples there."""
    output_of("cmake", "--install", BUILD, "--component", "program", "--strip", "--prefix", tree)
