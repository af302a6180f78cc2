"""How every syntax file must colour a script. In highlights.txt, «kind|text» marks what is coloured."""

import itertools
import re
from pathlib import Path

EXPECTED = Path(__file__).with_name("highlights.txt").read_text(encoding="utf-8")
SCRIPT = re.sub(r"«\w+\||»", "", EXPECTED)


def marked(kinds):
    """SCRIPT with marks, given for each line the kind of each character, or ""."""
    def runs(line, its_kinds):
        for kind, run in itertools.groupby(zip(line, its_kinds, strict=True), lambda pair: pair[1]):
            text = "".join(character for character, _ in run)
            yield f"«{kind}|{text}»" if kind else text

    return "".join("".join(runs(*pair)) + "\n" for pair in zip(SCRIPT.splitlines(), kinds, strict=True))
