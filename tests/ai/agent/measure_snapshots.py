"""Checks that the snapshots of a folder's pages are small, and lose no control, state or visible text."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from support import HAG, environment  # noqa: E402
from support.site import Site  # noqa: E402
from support.snapshot import Node, page_text, read_page  # noqa: E402
from support.standin import Call, Request, StandIn  # noqa: E402

SCRIPT = """
for url in read_json("urls.json") {
  open url
  print js read_text("inventory.js")
  # An instruction that is not a literal has a lock entry for each value, so every page goes to the model.
  let instruction = "look at ${url}"
  ai instruction
}
"""


def answer(request: Request) -> Call:
    """Asks for the page a second time, with the attributes that tell which line is which control."""
    if "# Step 1" in request.text:
        return Call("done", {"answer": ""})
    return Call("look", {"at": "tags", "query": "a button input select textarea summary div span li img"})


def essence(text: str) -> str:
    return re.sub(r"[\s\u200b\xad]", "", text).lower()


def losses(inventory: dict[str, Any], page: Node, tagged: Node) -> list[str]:
    said = essence("".join(node.name + node.details.get("text", "") for node in page))
    lost = [f"text {text!r}" for text, count in Counter(map(essence, inventory["texts"])).items()
            if said.count(text) < count]
    refs = {int(match[1]): node.ref for node in tagged
            if (match := re.search(r'data-control="(\d+)"', node.details.get("tag", "")))}
    lines = {node.ref: node for node in page if node.role}
    for number, control in enumerate(inventory["controls"]):
        line = lines.get(refs.get(number, "none"))
        chosen = [option.name for option in line or [] if "selected" in option.states]
        if line is None or any(control[state] and state not in line.states for state in ("checked", "disabled")) \
                or control["value"] not in ("", line.details.get("value"), *chosen):
            lost.append(f"control {control}")
    return lost


def measure(folder: Path) -> dict[str, tuple[int, list[str]]]:
    """The bytes of each page's snapshot, and what it lacks."""
    names = sorted(page.name for page in folder.glob("*.html"))
    with Site(folder) as site, StandIn("compatible", answer) as model, tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "urls.json").write_text(json.dumps([f"{site.url}/{name}" for name in names]))
        Path(scratch, "inventory.js").write_bytes((HERE / "inventory.js").read_bytes())
        Path(scratch, "measure.hag").write_text(SCRIPT)
        done = subprocess.run([HAG, "run", "measure.hag", "--quiet"], cwd=scratch, env=environment(**model.env()),
                              stdout=subprocess.PIPE, encoding="utf-8", check=True)
    prompts = [request.text for request in model.requests]
    return {name: (len(page_text(plain).encode()), losses(json.loads(inventory), read_page(plain), read_page(tagged)))
            for name, inventory, plain, tagged in zip(names, done.stdout.split("\n")[:-1], prompts[::2], prompts[1::2],
                                                      strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--max-bytes", type=int, required=True, help="for all of the snapshots together")
    options = parser.parse_args()
    results = measure(options.folder)
    for name, (size, lost) in results.items():
        print(f"{name:32} {size:6}", *(f"\n  lost {thing}" for thing in lost))
    total = sum(size for size, _ in results.values())
    print(f"{len(results)} pages, {total} bytes; the limit is {options.max_bytes}")
    sys.exit(not results or total > options.max_bytes or any(lost for _, lost in results.values()))


if __name__ == "__main__":
    main()
