"""Times single shell verbs of hag and of agent-browser, each in a session that is already running."""

import contextlib
import os
import platform
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

PEER = (Path(__file__).resolve().parent / "node_modules" / "agent-browser" / "bin"
        / f"agent-browser-linux-{'x64' if platform.machine() == 'x86_64' else 'arm64'}")
VERBS = {"get title": ["get", "title"], "click": ["click", "#add"]}
CALLS_IN_A_RUN = 40


def time_verbs(hag: str, browser: str, base: str, runs: int) -> Iterator[str]:
    """Prints the median time of a whole command, and gives the targets that were missed."""
    PEER.chmod(0o755)  # Its install script, which is not run, would do this.
    programs = [str(PEER), hag]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as sessions:
        settings = {"PATH": os.environ["PATH"], "HOME": folder, "TMPDIR": folder, "HAG_BROWSER": browser,
                    "AGENT_BROWSER_EXECUTABLE_PATH": browser, "AGENT_BROWSER_ARGS": "--no-sandbox"}

        def call(*command: str) -> str:
            return subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout

        def milliseconds(*command: str) -> float:
            start = time.perf_counter()
            call(*command)
            return 1000 * (time.perf_counter() - start)

        for program in programs:
            sessions.callback(call, program, "close")
            call(program, "open", f"{base}/counter.html")
        print()
        for name, words in VERBS.items():
            rounds = [[milliseconds(program, *words) for program in programs] for _ in range(runs * CALLS_IN_A_RUN)]
            theirs, own = (statistics.median(times) for times in zip(*rounds))
            print(f"{name}: agent-browser {theirs:.1f} ms, hag {own:.1f} ms, {theirs / own:.2f} times as fast")
            if own > theirs:
                yield f"verbs: {name} is slower than agent-browser's"
        for program in programs:
            if int(call(program, "get", "text", "output")) != runs * CALLS_IN_A_RUN:
                raise SystemExit(f"not every click of {program} arrived")
