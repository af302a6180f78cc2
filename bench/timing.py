"""The commands that are timed, and how."""

import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MOST_GROWTH = 11  # For ten times the work; the rest is room for noise.

Command = list[str]


@dataclass(frozen=True)
class Setup:
    hag: str
    browser: str
    base: str
    runs: int

    def peer_command(self, peer: str, workload: str) -> Command:
        return ["node", str(HERE / "peer.mjs"), peer, workload, self.base, self.browser]

    def playwright_test_command(self, suite: str, workers: int) -> Command:
        return ["env", f"BENCH_BASE={self.base}", f"BENCH_BROWSER={self.browser}",
                str(HERE / "node_modules/.bin/playwright"), "test", "--config", str(HERE / "playwright"),
                f"--workers={workers}", f"{suite}.spec.mjs"]

    def script_command(self, workload: str, *params: str) -> Command:
        return [self.hag, "run", str(HERE / "scripts" / f"{workload}.hag"), *(f"--param={param}" for param in params)]

    def hag_command(self, workload: str, *params: str, jobs: int = 1) -> Command:
        return [*self.script_command(workload, f"base={self.base}", *params), "--browser", self.browser, f"--jobs={jobs}"]

    def medians(self, commands: list[Command]) -> list[float]:
        """The commands take turns, so that a busy moment costs each of them alike."""
        rounds = [[seconds(command) for command in commands] for _ in range(self.runs)]
        return [statistics.median(times) for times in zip(*rounds)]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{done.stderr[-2000:]}\nexit {done.returncode}: {' '.join(command)}")
    return time.perf_counter() - start
