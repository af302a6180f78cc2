"""Scores a model on MiniWoB++ tasks: ./dev eval --model PROVIDER/NAME"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from ai.eval.solver import Solver  # noqa: E402
from support import HAG, ROOT, environment  # noqa: E402
from support.site import Site  # noqa: E402
from support.standin import StandIn  # noqa: E402

TASKS = """
    ascending-numbers choose-date choose-list click-button click-checkboxes-large click-collapsible-2 click-color
    click-dialog click-link click-menu click-option click-scroll-list click-tab-2 copy-paste drag-items
    email-inbox-delete enter-date enter-password enter-time find-word grid-coordinate guess-number login-user
    multi-orderings navigate-tree phone-book read-table scroll-text search-engine simple-arithmetic social-media
    use-autocomplete use-slider use-spinner
""".split()
SCRIPTED = "scripted"


@dataclass
class Score:
    task: str
    seed: int
    solved: bool
    calls: int
    tokens_in: int
    tokens_out: int
    remark: str


def install_pages() -> Path:
    target = ROOT / "build" / "miniwob"
    pages = target / "miniwob" / "html"
    if not pages.is_dir():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(target)]
        subprocess.run([*pip, "--requirement", str(HERE / "requirements.txt")], check=True)
    return pages


def play(task: str, seed: int, model: str, site: str) -> Score:
    with ExitStack() as stack:
        env = dict(os.environ, HAG_MODEL=model)
        if model == SCRIPTED:
            env = environment(**stack.enter_context(StandIn("compatible", Solver())).env())
        command = [HAG, "run", "episode.hag", "--update", "--param", f"url={site}/miniwob/{task}.html",
                   "--param", f"seed={seed}"]
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # A copy, so that nothing which one episode leaves beside the script helps the next.
        (folder / "episode.hag").write_bytes((HERE / "episode.hag").read_bytes())
        done = subprocess.run(command, env=env, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        sys.exit(f"{task} could not be run:\n{done.stderr}")
    *remarks, reward = done.stdout.splitlines()
    totals = re.search(r"(\d+) model calls?, (\d+) tokens in.*?, (\d+) out", done.stderr)
    calls, tokens_in, tokens_out = map(int, totals.groups()) if totals else (0, 0, 0)
    return Score(task, seed, float(reward) == 1, calls, tokens_in, tokens_out, " ".join(remarks))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev eval", description=__doc__)
    parser.add_argument("--model", required=True, help=f"PROVIDER/NAME, or `{SCRIPTED}` for fixed rules")
    parser.add_argument("--seeds", type=int, default=1, metavar="N", help="run each task with the seeds 1 to N")
    parser.add_argument("--jobs", type=int, default=2, metavar="N", help="episodes to run at once")
    parser.add_argument("tasks", nargs="*", default=TASKS, help="names of MiniWoB++ tasks")
    options = parser.parse_args()
    pages = install_pages()
    if unknown := [task for task in options.tasks if not (pages / "miniwob" / f"{task}.html").is_file()]:
        parser.error(f"no such task: {', '.join(unknown)}")

    episodes = [(task, seed) for task in options.tasks for seed in range(1, options.seeds + 1)]
    scores = []
    print(f"{'task':24} seed result  calls  tokens in  tokens out")
    with Site(pages) as site, ThreadPoolExecutor(options.jobs) as pool:
        for score in pool.map(lambda episode: play(episode[0], episode[1], options.model, site.url), episodes):
            scores.append(score)
            print(f"{score.task:24} {score.seed:4} {'solved' if score.solved else 'failed'} {score.calls:6}"
                  f" {score.tokens_in:10} {score.tokens_out:11}  {score.remark}".rstrip(), flush=True)
    print(f"{sum(score.solved for score in scores)} of {len(scores)} solved; {sum(score.calls for score in scores)} calls,"
          f" {sum(score.tokens_in for score in scores)} tokens in, {sum(score.tokens_out for score in scores)} out")


if __name__ == "__main__":
    main()
