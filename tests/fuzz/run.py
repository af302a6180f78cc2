"""Runs the fuzz targets, one after another. `./dev fuzz` builds them and runs this."""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build" / "fuzz"
LONGEST_INPUT = 4096
SAMPLES = "tests/codegen/recordings"
SHARED_BY_READERS = "codegen/import/[fs]*.cpp"

# For each target: its seeds besides those in inputs/, and the sources whose quoted words are its dictionary.
TARGETS = {
    "grammar": (["tests/language/cases/*/*.hag", "stdlib/std/*.hag", "examples/*.hag"],
                ["grammar/rules.hpp", "grammar/vocabulary.cpp"]),
    "lock": (["tests/codegen/targets/tour/*.hag.lock", "bench/scripts/*.hag.lock"], ["codegen/lock/[rw]*.cpp", "grammar/rules.hpp"]),
    "recording": ([], ["runtime/ir/*.cpp", "runtime/core/locators.cpp", "grammar/vocabulary.cpp"]),
    "hyperagent": ([f"{SAMPLES}/hyperagent-*"], ["codegen/import/hyperagent/cache.cpp", SHARED_BY_READERS]),
    "recorder": ([f"{SAMPLES}/recorder-*"], ["codegen/import/chrome/*.cpp", SHARED_BY_READERS]),
    "selenium": ([f"{SAMPLES}/selenium-*"], ["codegen/import/selenium/*.cpp", SHARED_BY_READERS]),
    "mapper": ([f"{SAMPLES}/mapper-*"], ["codegen/import/mapper/*.cpp", "grammar/vocabulary.cpp", SHARED_BY_READERS]),
    "playwright": ([f"{SAMPLES}/playwright-*"], ["codegen/import/playwright/*.cpp"]),
    "stagehand": ([f"{SAMPLES}/stagehand-*"], ["codegen/import/stagehand/*.cpp", SHARED_BY_READERS]),
    "browser-use": ([f"{SAMPLES}/browser-use-*"], ["codegen/import/browser_use/*.cpp", SHARED_BY_READERS]),
    "server": ([], ["cli/serve/openapi.json", "cli/serve/api.cpp", "runtime/schema/schema.cpp", "runtime/net/gate.cpp",
                    "grammar/rules.hpp", "stdlib/builtins.cpp"]),
}


def matching(patterns):
    return [file for pattern in patterns for file in sorted(ROOT.glob(pattern))]


def seed_files(target):
    return [*sorted((HERE / "inputs" / target).glob("*")), *matching(TARGETS[target][0])]


def excerpts(value):
    """Copies of a recording with a few of its steps each, since small inputs run much faster."""
    if isinstance(value, list):
        if len(value) > 3:
            yield from (value[start:start + 3] for start in range(0, len(value), 2))
        else:
            yield from ([part] for item in value for part in excerpts(item))
    elif isinstance(value, dict):
        for name in sorted(value.keys() & {"steps", "tests", "commands", "edges", "history"}):
            yield from (value | {name: part} for part in excerpts(value[name]))


def seeds(target):
    for file in seed_files(target):
        if file.suffix in (".json", ".side"):
            whole = json.loads(file.read_bytes())
            yield from (json.dumps(part, separators=(",", ":")).encode() for part in [whole, *excerpts(whole)])
        else:
            yield file.read_bytes()


def dictionary(target):
    sources = "".join(file.read_text(encoding="utf-8") for file in matching(TARGETS[target][1]))
    words = set(re.findall(r'"((?:[^"\\\n]|\\.)*)"', sources))
    return "".join(f'"{word}"\n' for word in sorted(words) if re.fullmatch(r"[!-\[\]-~]{1,40}( \w+)?", word))


def command_for(target, seconds):
    """Also lays out the target's folder. Its corpus grows from run to run."""
    folder = BUILD / "runs" / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    (folder / "words").write_text(dictionary(target), encoding="utf-8")
    for seed in seeds(target):
        if len(seed) <= LONGEST_INPUT:
            (folder / "corpus" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    return [BUILD / "hag_fuzz", f"--target={target}", f"-max_total_time={seconds}", f"-max_len={LONGEST_INPUT}",
            "-timeout=60", f"-dict={folder}/words", f"-artifact_prefix={folder}/", "-verbosity=0",
            "-print_funcs=0", "-print_final_stats=1", folder / "corpus"]


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)}; by default, all")
    parser.add_argument("--seconds", type=int, default=60, metavar="N", help="for each target (default 60)")
    arguments = parser.parse_args()
    if unknown := [target for target in arguments.targets if target not in TARGETS]:
        parser.error(f"there is no target {unknown[0]}; choose from {', '.join(TARGETS)}")
    if arguments.seconds < 1:
        parser.error("--seconds must be 1 or more")

    failed = []
    for target in arguments.targets or TARGETS:
        print(f"{target}: {arguments.seconds} s", flush=True)
        before = cpu_seconds()
        if subprocess.run(command_for(target, arguments.seconds), check=False).returncode != 0:
            failed.append(target)
        print(f"{target}: had {cpu_seconds() - before:.0f} s of CPU", flush=True)
    print(f"fuzzing found a fault in: {', '.join(failed)}" if failed else "fuzzing found nothing")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
