"""Runs clang-tidy on each folder as one translation unit, and remembers the units that passed."""

import hashlib
import json
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from includes import ROOT, closure, included_names, sees_boost

BUILD = ROOT / "build" / "lint"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hag-lint"
# The commands in the database are g++'s, with some options that clang does not know.
COMMAND = ["clang-tidy-16", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"-p={BUILD}",
           "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-unused-command-line-argument",
           "--extra-arg=-Wno-error", "--extra-arg=-Wreserved-identifier"]


@dataclass(frozen=True)
class Unit:
    file: Path
    command: str
    sources: list[Path]

    @property
    def name(self) -> str:
        return str(self.sources[0].parent if len(self.sources) > 1 else self.sources[0])

    def cost(self) -> tuple[bool, int]:
        return any(map(sees_boost, self.sources)), sum((ROOT / source).stat().st_size for source in self.sources)

    def stamp(self, version: str) -> Path:
        """A file named for all that the verdict depends on, wherever the checkout is."""
        digest = hashlib.sha256(" ".join([version, *COMMAND, self.command]).replace(str(ROOT), "").encode())
        for file in sorted(closure(self.sources) | {Path(".clang-tidy")}):
            digest.update(b"\0".join([b"", bytes(file), (ROOT / file).read_bytes()]))
        return CACHE / digest.hexdigest()


def units() -> list[Unit]:
    subprocess.run(["cmake", "--preset", "lint", "--log-level=WARNING"], cwd=ROOT, check=True,
                   stdout=subprocess.DEVNULL)
    found = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        file = Path(entry["file"])
        parts = [Path(name) for _, name in included_names(file)] if file.parent.name == "Unity" else [file]
        if sources := [part.relative_to(ROOT) for part in parts if not part.is_relative_to(BUILD)]:
            found.append(Unit(file, entry["command"], sources))
    return found


def passes(unit: Unit, stamp: Path) -> bool:
    if stamp.exists():
        return True
    start = time.monotonic()
    done = subprocess.run([*COMMAND, unit.file], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          encoding="utf-8", errors="replace", check=False)
    findings = re.sub(r"(?m)^\d+ warnings? .*generated\.\n", "", done.stdout).replace(f"{ROOT}/", "")
    print(f"{findings}  {unit.name}: {time.monotonic() - start:.0f} s", flush=True)
    if done.returncode == 0:
        CACHE.mkdir(parents=True, exist_ok=True)
        stamp.touch()
    return done.returncode == 0


def check(files: list[Path]) -> bool:
    """Checks each unit that holds any of the files, the longest first."""
    version = subprocess.check_output([COMMAND[0], "--version"], encoding="utf-8").splitlines()[0]
    chosen = sorted((unit for unit in units() if set(unit.sources) & set(files)), key=Unit.cost, reverse=True)
    with ThreadPoolExecutor(max_workers=2) as pool:
        verdicts = list(pool.map(passes, chosen, [unit.stamp(version) for unit in chosen]))
    return all(verdicts)
