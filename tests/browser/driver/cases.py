"""Runs the .hag tests in this folder in one browser."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.site import Site

# The longest first.
FILES = sorted((path for path in Path(__file__).parent.glob("*.hag") if path.name != "stage.hag"),
               key=lambda path: (path.stem not in ("paging", "effects"), path))
# Most of a case's time goes on its page's timers.
SIDE_BY_SIDE = 3


def run_file(test, path, browser):
    """In a folder of its own, since the cases write their pages there."""
    folder = test.folder / path.stem
    folder.mkdir()
    with Site(folder) as site:
        test.hag("run", path, "--base-url", site.url, "--browser", browser, "--quiet", "--jobs", "1",
                 env={"PWD": str(folder)}, cwd=folder, timeout=800)


def run_cases(test, browser):
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        runs = {path.name: pool.submit(run_file, test, path, browser) for path in FILES}
    for name, run in runs.items():
        with test.subTest(name):
            run.result()
