"""Times hag, Playwright, Puppeteer and a bare protocol client in turn, on the same work and the same browser."""

import argparse
import contextlib
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import races
from pages import serve
from timing import HERE, MOST_GROWTH, Command, Setup
from tokens import count_tokens
from verbs import time_verbs

RIVALS = ["playwright", "puppeteer"]
PEERS = [*RIVALS, "floor"]

# How many times faster than the faster rival hag must be.
LEAST_SPEEDUP = {"cold": 1.8, "form": 3.0, "large": 3.0, "suite": 1.8}
MOST_MEGABYTES = 30
MOST_CHECK_SECONDS = 1
MOST_REPLAY_COST = 1.2  # Beside the same steps written by hand.
MOST_MEMORY_GROWTH = 1.2  # From the second fifth of a long suite to the last.


def peak_megabytes(command: Command) -> float:
    """Of the process alone, in a run of its own. What wait4 reports would include the browser."""
    kilobytes = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                    kilobytes = int(peak[1])
            time.sleep(0.005)
    if process.returncode != 0:
        raise SystemExit(f"exit {process.returncode}: {' '.join(command)}")
    return kilobytes * 1024 / 1e6


def print_row(*cells: str) -> None:
    print("| " + " | ".join(f"{cell:>12}" for cell in cells) + " |", flush=True)


def compare(setup: Setup, workloads: list[str], peers: list[str]) -> Iterator[str]:
    """Prints the table of median seconds, and gives the targets that were missed."""
    heads = ["workload", *peers, "hag", "rival ÷ hag", "least", "hag ÷ floor", "hag's MB"]
    print_row(*heads)
    print_row(*("---:" for _ in heads))
    for workload in workloads:
        command = setup.hag_command(workload)
        *others, own = setup.medians([*(setup.peer_command(peer, workload) for peer in peers), command])
        times = dict(zip(peers, others))
        rival = min((times[peer] for peer in peers if peer in RIVALS), default=None)
        megabytes = peak_megabytes(command)
        print_row(workload, *(f"{median:.2f} s" for median in (*others, own)),
                  f"{rival / own:.2f}" if rival else "", f"{LEAST_SPEEDUP[workload]:.1f}",
                  f"{own / times['floor']:.2f}" if "floor" in times else "", f"{megabytes:.1f}")
        if rival and rival / own < LEAST_SPEEDUP[workload]:
            yield f"{workload}: not {LEAST_SPEEDUP[workload]} times as fast as the faster rival"
        if megabytes >= MOST_MEGABYTES:
            yield f"{workload}: not under {MOST_MEGABYTES} MB"


def time_check(setup: Setup) -> Iterator[str]:
    block = ('let name{n} = "Customer ${{{n} * 2}}"\n'
             'if len(name{n}) > 3 {{\n'
             '  fill label "Customer" with name{n}\n'
             '  click button "Ship" in css "tr" containing name{n}\n'
             '}}\n')
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "long.hag")
        script.write_text("".join(block.format(n=n) for n in range(20_000)))
        [median] = setup.medians([[setup.hag, "check", str(script)]])
    print(f"hag check on 100,000 lines: {median:.2f} s")
    if median >= MOST_CHECK_SECONDS:
        yield f"check: not under {MOST_CHECK_SECONDS} s"


def time_scaling(setup: Setup) -> Iterator[str]:
    for what, workload, param, size in ("steps", "form", "orders", 100), ("elements", "large", "rows", 2000):
        small, large = setup.medians([setup.hag_command(workload, f"{param}={n}") for n in (size // 10, size)])
        print(f"ten times the {what}: {small:.2f} s to {large:.2f} s, {large / small:.1f} times")
        if large / small > MOST_GROWTH:
            yield f"scaling: ten times the {what} costs over {MOST_GROWTH} times as much"


def time_replay(setup: Setup) -> Iterator[str]:
    by_hand, locked = setup.medians([setup.hag_command("form"), [*setup.hag_command("replay"), "--frozen"]])
    print(f"by hand {by_hand:.2f} s, from the lock {locked:.2f} s, {locked / by_hand:.2f} times")
    if locked / by_hand > MOST_REPLAY_COST:
        yield f"replay: takes over {MOST_REPLAY_COST} times as long as the same steps written by hand"


def family_megabytes(pid: int) -> float:
    """Of a process and all below it, with each shared page counted once."""
    with contextlib.suppress(OSError):
        own = re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = [child for task in Path(f"/proc/{pid}/task").iterdir() for child in children_of(task)]
        return (int(own[1]) * 1024 / 1e6 if own else 0) + sum(map(family_megabytes, children))
    return 0


def children_of(task: Path) -> list[int]:
    with contextlib.suppress(OSError):
        return [int(child) for child in (task / "children").read_text().split()]
    return []


def measure_memory(setup: Setup) -> Iterator[str]:
    samples: dict[str, list[float]] = {"hag": [], "hag and its browsers": []}
    command = setup.hag_command("runner", "size=167", jobs=4)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if resident := re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                samples["hag"].append(int(resident[1]) * 1024 / 1e6)
                samples["hag and its browsers"].append(family_megabytes(process.pid))
            time.sleep(0.5)
    if process.returncode != 0:
        raise SystemExit(f"exit {process.returncode}: {' '.join(command)}")
    for what, megabytes in samples.items():
        count = len(megabytes)
        fifths = [statistics.median(megabytes[n * count // 5:(n + 1) * count // 5]) for n in range(5)]
        print(f"501 tests, 4 at a time, MB of {what} in each fifth: {', '.join(f'{one:.1f}' for one in fifths)}")
        if fifths[4] / fifths[1] > MOST_MEMORY_GROWTH:
            yield f"memory: that of {what} grows by over {MOST_MEMORY_GROWTH} times"


# Each prints its figures, and gives the targets that were missed.
EXTRAS: dict[str, Callable[[Setup], Iterator[str]]] = {
    "check": time_check,
    "scaling": time_scaling,
    "replay": time_replay,
    "runner": races.time_runner,
    "app": races.time_app,
    "app-parallel": races.time_parallel_app,
    "travel": races.time_travel,
    "rows": races.time_rows,
    "scrape": races.time_scrape,
    "calls": races.time_calls,
    "values": races.time_values,
    "memory": measure_memory,
    "mcp": count_tokens,
    "verbs": lambda setup: time_verbs(setup.hag, setup.browser, setup.base, setup.runs),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    known = [*LEAST_SPEEDUP, *EXTRAS]
    parser.add_argument("workloads", nargs="*", default=known, metavar="WORKLOAD", help=", ".join(known))
    parser.add_argument("--peers", default=",".join(PEERS), help="by default, %(default)s")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--browser", default="chromium-headless-shell")
    options = parser.parse_args()
    peers = [peer for peer in options.peers.split(",") if peer]
    if unknown := (set(options.workloads) - set(known)) | (set(peers) - set(PEERS)):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    browser = shutil.which(options.browser) or parser.error(f"cannot find {options.browser}")

    missed: list[str] = []
    with serve() as base:
        setup = Setup(os.environ.get("HAG", str(HERE.parent / "build" / "hag")), browser, base, options.runs)
        if workloads := [name for name in options.workloads if name in LEAST_SPEEDUP]:
            missed += compare(setup, workloads, peers)
        for name in (name for name in EXTRAS if name in options.workloads):
            print()
            missed += EXTRAS[name](setup)
    for target in missed:
        print(f"missed {target}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
