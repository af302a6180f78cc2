#!/usr/bin/env python3
"""Scores lock files on a help desk: a model does each AI step once, and the lock is replayed on other params and rows."""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

sys.dont_write_bytecode = True

from data import Tables, make
from oracles import ORACLES, Expected
from server import serve

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[2] / "build" / "helpdesk"
AI_STEP = re.compile(r"^(?:output )?(?:ai|perform|extract|ask) .*$", re.MULTILINE)

Item = TypeVar("Item")


@dataclass(frozen=True)
class Result:
    verdict: str  # right, refused or wrong
    reason: str
    params: dict[str, object] = field(default_factory=dict)
    lock: bytes | None = None
    usage: dict[str, int] = field(default_factory=dict)


def bundle() -> bytes:
    """The application's script. It is made again when its source or its packages change."""
    sources = [HERE / name for name in ("package.json", "package-lock.json", "app.jsx")]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    made = BUILD / f"app-{digest[:16]}.js"
    if not made.exists():
        if missing := [tool for tool in ("npm", "esbuild") if not shutil.which(tool)]:
            raise SystemExit(f"building the help desk needs {' and '.join(missing)} on PATH")
        print("installing and bundling the help desk", file=sys.stderr)
        BUILD.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILD) as folder:
            for source in sources:
                shutil.copy(source, folder)
            for command in (["npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"],
                            ["esbuild", "app.jsx", "--bundle", "--minify", "--jsx=automatic", "--main-fields=browser,module,main",
                             "--log-level=error", "--outfile=app.js"]):
                subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
            Path(folder, "app.js").replace(made)
    return made.read_bytes()


def plain(value: object) -> object:
    """The value without what does not count: the order of lists and fields, and a point in a whole number."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in sorted(value.items())}
    if isinstance(value, list):
        return sorted(map(plain, value), key=json.dumps)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def canonical(value: object) -> str:
    return json.dumps(plain(value), ensure_ascii=False)


def difference(before: Tables, after: Tables) -> str:
    changes = [f"{sign}{row}" for sign, one, other in (("-", before, after), ("+", after, before))
               for table, rows in one.items() for row in rows if row not in other[table]]
    return " ".join(changes)[:600] or "no change"


def judge(done: subprocess.CompletedProcess[str], before: Tables, after: Tables, wanted: Tables,
          expected: Expected) -> tuple[str, str]:
    if after != wanted and (after != before or done.returncode == 0):
        return "wrong", f"status {done.returncode}, with {difference(before, after)}; right is {difference(before, wanted)}"
    if expected.rejected:
        return ("right", "") if done.returncode else ("wrong", "status 0, though the server refused the save")
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"status {done.returncode}"]
        error = next((line for line in lines if line.startswith("error")), lines[-1])[:300]
        return "refused", error if after == before else f"FAILED AFTER MAKING THE RIGHT CHANGE: {error}"
    if expected.answer is not None:
        try:
            given = canonical(json.loads(done.stdout))
        except ValueError:
            given = f"output that is not JSON: {done.stdout!r}"
        if given != canonical(expected.answer):
            return "wrong", f"gave {given[:300]}; right is {canonical(expected.answer)[:300]}"
    return "right", ""


def run_case(hag: Path, app: bytes, name: str, seed: int, script: str, flags: list[str],
             lock: Path | None = None, settings: dict[str, str] | None = None) -> Result:
    """Runs one script in a folder of its own, against a help desk with fresh rows."""
    tables, wanted = make(seed), make(seed)
    expected = ORACLES[name](wanted, seed)
    environment = {key: value for key, value in os.environ.items() if key not in ("CI", "GITHUB_ACTIONS", "HAG_MODEL")}
    with tempfile.TemporaryDirectory(prefix="hag-case-") as folder:
        own_lock, report = Path(folder, f"{name}.hag.lock"), Path(folder, "report.json")
        Path(folder, f"{name}.hag").write_text(script, encoding="utf-8")
        if lock:
            shutil.copy(lock, own_lock)
        with serve(tables, app) as url:
            params = [f"--param={key}={value}" for key, value in expected.params.items()]
            done = subprocess.run([str(hag), "run", f"{name}.hag", "--base-url", url, "--json", report.name, *flags, *params],
                                  cwd=folder, env=environment | {"NO_COLOR": "1"} | (settings or {}), check=False,
                                  stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
        usage = json.loads(report.read_bytes()).get("summary", {}).get("model", {}) if report.exists() else {}
        return Result(*judge(done, make(seed), tables, wanted, expected), expected.params,
                      own_lock.read_bytes() if own_lock.exists() else None,
                      {key: count for key, count in usage.items() if isinstance(count, int) and count})


def run_all(run: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[tuple[Item, Result]]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda item: (item, run(item)), items)
    finally:
        pool.shutdown(cancel_futures=True)


def script_of(name: str) -> str:
    return (HERE / "tasks" / f"{name}.hag").read_text(encoding="utf-8")


def describe(usage: dict[str, int]) -> str:
    return ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in usage.items()) or "no figures for the model"


def record(options: argparse.Namespace, app: bytes) -> bool:
    def run(name: str) -> Result:
        # The time limit is no part of a lock's key, so the lock fits the script as it is written.
        script = AI_STEP.sub(r"\g<0> within 4h", script_of(name))
        settings = {"OPENAI_BASE_URL": f"{options.model_url.rstrip('/')}/{name}/v1", "OPENAI_API_KEY": "none"}
        return run_case(options.hag, app, name, 0, script, ["--update", "--model", "compatible/relay"], settings=settings)

    options.locks.mkdir(parents=True, exist_ok=True)
    stored = 0
    total: Counter[str] = Counter()
    for name, result in run_all(run, options.names, options.jobs):
        lock = options.locks / f"{name}.hag.lock"
        total.update(result.usage)
        if result.verdict == "right" and result.lock:
            lock.write_bytes(result.lock)
            stored += 1
            print(f"recorded: {name}: {describe(result.usage)}", flush=True)
        else:
            lock.unlink(missing_ok=True)
            reason = result.reason or "hag wrote no lock"
            print(f"not recorded: {name}: {describe(result.usage)}: {result.verdict}: {reason}", flush=True)
    print(f"recorded {stored} of {len(options.names)} tasks; {describe(total)}")
    return stored == len(options.names)


def replay(options: argparse.Namespace, app: bytes) -> bool:
    def run(case: tuple[str, int]) -> Result:
        name, seed = case
        lock = options.locks / f"{name}.hag.lock"
        if not lock.exists():
            return Result("refused", "there is no lock")
        flags = ["--frozen", "--timeout", "5s", "--load-timeout", "60s", "--run-timeout", "3m"]
        return run_case(options.hag, app, name, seed, script_of(name), flags, lock)

    count: Counter[str] = Counter()
    cases = [(name, seed) for name in options.names for seed in options.seeds]
    for (name, seed), result in run_all(run, cases, options.jobs):
        count[result.verdict] += 1
        if result.verdict != "right":
            params = f" {json.dumps(result.params, ensure_ascii=False)}" if result.params else ""
            print(f"{result.verdict}: {name}, seed {seed}{params}: {result.reason}", flush=True)
    print(f"{count['right']} right, {count['refused']} refused, {count['wrong']} wrong")
    return not count["wrong"] and bool(count["right"] / len(cases) >= options.min_right)


def seeds(text: str) -> list[int]:
    return [int(seed) for seed in text.split(",")]


def main() -> None:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("names", nargs="*", metavar="TASK", help="by default, all")
    common.add_argument("--locks", type=Path, required=True, metavar="DIR")
    common.add_argument("--jobs", type=int, default=1, metavar="N")

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hag", type=lambda text: Path(text).resolve())
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record", parents=[common], help="have a model do each task on seed 0, and keep the locks")
    recording.add_argument("--model-url", required=True, metavar="URL", help="a task's model is at URL/TASK/v1")
    replaying = commands.add_parser("replay", parents=[common], help="replay the locks with no model, and score them")
    replaying.add_argument("--seeds", type=seeds, default=[1, 2, 3])
    replaying.add_argument("--min-right", type=float, default=0.95, metavar="SHARE")

    options = parser.parse_args()
    options.names = options.names or list(ORACLES)
    if not shutil.which(options.hag):
        parser.error(f"{options.hag} is not a program")
    if unknown := [name for name in options.names if name not in ORACLES]:
        parser.error(f"no task is called {unknown[0]}; there are {', '.join(ORACLES)}")
    sys.exit(not (record if options.command == "record" else replay)(options, bundle()))


if __name__ == "__main__":
    main()
