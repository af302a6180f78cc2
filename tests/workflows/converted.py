#!/usr/bin/env python3
"""Scores a benchmark's locks as C++ and as Playwright tests: `converted.py SUITE LOCKS [FLAG...]`.

The suite's runner calls `hag run`. It gets a stand-in for hag, which runs the converted script with the same params.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
FOLDER = BUILD / "converted/workflows"
MODULES = ROOT / "tests/external/peers/node_modules"


def convert(suite: Path, locks: Path) -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(locks, FOLDER)
    for script in (suite / "tasks").glob("*.hag"):
        shutil.copy(script, FOLDER)
        subprocess.run([BUILD / "hag", "gen", script.name, "--quiet", "-o", f"{script.stem}.spec.ts"], cwd=FOLDER, check=True)
    (FOLDER / "node_modules").symlink_to(MODULES)
    use = {"launchOptions": {"executablePath": shutil.which("chromium-headless-shell")}}
    (FOLDER / "playwright.config.js").write_text(f"module.exports = {json.dumps({'use': use, 'reporter': 'json'})};")
    subprocess.run([MODULES / ".bin/tsc", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--module", "nodenext",
                    "--types", "node", *FOLDER.glob("*.spec.ts")], cwd=FOLDER, check=True)
    subprocess.run(["cmake", BUILD], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["ninja", "-C", BUILD, "--quiet", "converted_workflows"], check=True)


def run_converted(target: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("script", type=Path)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--param", action="append", default=[])
    given, _ = parser.parse_known_args(arguments)
    params = (param.split("=", 1) for param in given.param)
    settings = os.environ | {f"HAG_PARAM_{name.upper()}": value for name, value in params} | {"HAG_BASE_URL": given.base_url}
    if target == "cpp":
        return subprocess.run([BUILD / "tests/codegen/targets/converted_workflows", f"workflows/{given.script.stem}"], env=settings).returncode
    done = subprocess.run([MODULES / ".bin/playwright", "test", f"/{given.script.stem}.spec.ts", "--output", Path.cwd() / "results"],
                          cwd=FOLDER, env=settings, stdout=subprocess.PIPE)
    [result] = json.loads(done.stdout)["suites"][0]["specs"][0]["tests"][0]["results"]
    print("".join(part["text"] for part in result["stdout"]), end="")
    for error in result["errors"]:
        print("error:", " ".join(error["message"].split()), file=sys.stderr)
    return done.returncode


def score(suite: Path, locks: Path, flags: list[str]) -> int:
    convert(suite, locks)
    status = 0
    for target in "cpp", "playwright":
        stand_in = FOLDER / f"hag-{target}"
        stand_in.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-B", str(Path(__file__).resolve()), "--as", target])} "$@"\n')
        stand_in.chmod(0o755)
        print(f"as {target}:", flush=True)
        status |= subprocess.run([sys.executable, "-B", suite / "run.py", stand_in, "replay", "--locks", locks,
                                  "--designs", "stock", "--min-right", "1", *flags]).returncode
    return status


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--as", target, "run", *arguments]:
            sys.exit(run_converted(target, arguments))
        case [suite, locks, *flags]:
            sys.exit(score(Path(suite), Path(locks), flags))
        case _:
            sys.exit(__doc__)
