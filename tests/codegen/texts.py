"""Seeded random texts made of what breaks source code, and a recording that fills a field with each."""

import itertools
import json
import random
import sys
from pathlib import Path

PIECES = ['"', "'", '"""', "\\", "\\\\", "\\n", "\\u{41}", "${", "${base}", "$", "{", "}", "{0}", "*/", "/*", "//", "#",
          "??/", "??=", ')"', "%s", "\n", "\t", " ", "\x01", "7", "\x1b", "\x7f", "\u00a0", "\u2028", "\u202e",
          "\ufeff", "é", "日本", "🎉", "a", "<<"]


def texts():
    generator = random.Random(1)
    mixed = ["".join(generator.choices(PIECES, k=generator.randint(2, 8))) for _ in range(60)]
    return [*PIECES, *mixed]


def recording():
    steps = [{"actionType": "goToUrl", "arguments": ["http://127.0.0.1:18100/field.html"]}]
    # Changes to one path would be merged into the last.
    for text, path in zip(texts(), itertools.cycle(["/html[1]/body[1]/textarea[1]", "//textarea"])):
        steps.append({"actionType": "actElement", "method": "fill", "arguments": [text], "instruction": text,
                      "xpath": path})
    # Verbs that Page has no method for.
    for method, arguments in ("nextChunk", []), ("scrollToPercentage", ["50%"]):
        steps.append({"actionType": "actElement", "method": method, "arguments": arguments, "xpath": "/html[1]"})
    return {"steps": [*steps, {"actionType": "wait", "arguments": [1]}, {"actionType": "refreshPage"}]}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(recording()))
