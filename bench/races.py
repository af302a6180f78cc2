"""Workloads that time hag beside one peer. Each prints its figures, and gives the targets that were missed."""

import sys
import tempfile
from collections.abc import Iterator

from timing import HERE, MOST_GROWTH, Command, Setup

SCRAPE_WORKERS = 4
MOST_TRAVEL_COST = 1.25
VALUES = ["lists", "objects", "texts"]


def race(setup: Setup, work: str, peer: str, commands: tuple[Command, Command], least: float) -> Iterator[str]:
    """The commands are the peer's and hag's, and `least` is the target for the ratio of their times."""
    rival, own = setup.medians(list(commands))
    print(f"{work}: {peer} {rival:.3f} s, hag {own:.3f} s, {rival / own:.2f} times as fast (at least {least})")
    if rival / own < least:
        yield f"{work}: not {least} times as fast as {peer}"


def race_tests(setup: Setup, suite: str, script: str, workers: int, least: float) -> Iterator[str]:
    commands = setup.playwright_test_command(suite, workers), setup.hag_command(script, jobs=workers)
    return race(setup, f"{script}, {workers} at a time", "Playwright Test", commands, least)


def python_command(workload: str) -> Command:
    return [sys.executable, str(HERE / "scripts" / f"{workload}.py")]


def time_runner(setup: Setup) -> Iterator[str]:
    yield from race_tests(setup, "orders", "runner", 1, 2.0)
    # The aim is 2; docs/internals/performance.md says what is in the way.
    yield from race_tests(setup, "orders", "runner", 2, 1.8)


# These three are held near what they reach. Their aims are 2.5, 2 and 2; docs/internals/performance.md says what is in the way.
def time_app(setup: Setup) -> Iterator[str]:
    return race_tests(setup, "app", "app", 1, 1.45)


def time_parallel_app(setup: Setup) -> Iterator[str]:
    return race_tests(setup, "app", "app", 2, 1.5)


def time_travel(setup: Setup) -> Iterator[str]:
    """Both record every test, and keep only those that fail. hag's cost takes in that of the report itself."""
    with tempfile.TemporaryDirectory() as folder:
        for suite, script in ("app", "app"), ("orders", "runner"):
            rival, own = setup.playwright_test_command(suite, 1), setup.hag_command(script)
            plain, traced, bare, recorded = setup.medians(
                [rival, [*rival, "--trace=retain-on-failure"], own, [*own, f"--html={folder}/report.html"]])
            print(f"{script}: Playwright Test {plain:.2f} s, with tracing {traced:.2f} s, {traced / plain - 1:+.0%}; "
                  f"hag {bare:.2f} s, with time travel {recorded:.2f} s, {recorded / bare - 1:+.0%}")
            if recorded / bare > MOST_TRAVEL_COST:
                yield f"travel: {script} takes over {MOST_TRAVEL_COST} times as long"
            if recorded / bare >= traced / plain:
                yield f"travel: {script} is slowed as much as by Playwright's tracing"


def time_rows(setup: Setup) -> Iterator[str]:
    return race(setup, "rows", "Playwright", (setup.peer_command("playwright", "rows"), setup.hag_command("rows")), 1.1)


def time_scrape(setup: Setup) -> Iterator[str]:
    commands = ([*setup.peer_command("playwright", "scrape"), str(SCRAPE_WORKERS)],
                setup.hag_command("scrape", f"workers={SCRAPE_WORKERS}"))
    return race(setup, f"scrape, {SCRAPE_WORKERS} at a time", "Playwright", commands, 2.0)


def time_calls(setup: Setup) -> Iterator[str]:
    return race(setup, "calls", "CPython", (python_command("calls"), setup.script_command("calls")), 0.5)


def time_values(setup: Setup) -> Iterator[str]:
    """The target is linear growth. CPython's time is a baseline."""
    for workload in VALUES:
        sized = [setup.script_command(workload, f"size={size}") for size in (10_000, 100_000)]
        python, own, small, large = setup.medians([python_command(workload), setup.script_command(workload), *sized])
        print(f"{workload}: CPython {python:.3f} s, hag {own:.3f} s; ten times the size takes {large / small:.1f} times as long")
        if large / small > MOST_GROWTH:
            yield f"{workload}: ten times the size costs over {MOST_GROWTH} times as much"
