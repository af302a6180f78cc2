"""Counts the tokens of one flow through `hag mcp` and through @playwright/mcp."""

import json
import subprocess
from collections.abc import Iterator

from timing import HERE, Setup

MOST_SHARE = 0.5


def count_tokens(setup: Setup) -> Iterator[str]:
    """Prints each server's count, and gives the target if it was missed."""
    totals: dict[str, int] = {}
    skills: dict[str, int] = {}
    for server in "playwright", "hag":
        command = ["node", str(HERE / "mcp.mjs"), server, setup.base, setup.browser, setup.hag]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{done.stderr[-2000:]}\nexit {done.returncode}: {' '.join(command)}")
        parts: dict[str, int] = json.loads(done.stdout)
        skills[server] = parts.pop("skill")
        totals[server] = sum(parts.values())
        print(f"mcp: {server} {totals[server]} tokens ({', '.join(f'{part} {count}' for part, count in parts.items())})")
    share = totals["hag"] / totals["playwright"]
    print(f"mcp: hag takes {share:.2f} of the tokens (at most {MOST_SHARE}); with its skill, of {skills['hag']} "
          f"tokens, {(totals['hag'] + skills['hag']) / totals['playwright']:.2f}")
    if share > MOST_SHARE:
        yield f"mcp: takes over {MOST_SHARE} of the tokens of @playwright/mcp"
